import type { JudgedStatus } from '../evidence/quotes/attempts.ts';
import type { JudgedQuote } from '../evidence/quotes/quotation.ts';
import { quotesOf } from '../evidence/quotes/quotes.ts';
import type { Run } from '../evidence/run.ts';
import { LIMITS } from '../schema/limits.ts';
import type { Place } from '../schema/text.ts';
import { listOf, plural } from '../schema/words.ts';
import { type Check, type FindingContext, Findings } from './check.ts';
import { countQuotes, quoteCounts, shownIn } from './quotes/counts.ts';
import { CORRECT_THE_QUOTE } from './steps/context.ts';

type Code = 'different' | 'masked' | 'not-stored' | 'not-compared' | 'status' | 'elision';

const CITE = 'If the quote is from elsewhere, name its source with from=, or write from=none for words of your own.';
const SEAL = "Seal the raw output with the run. Until then the quote rests on the transcript's word.";
const DENIAL = /\b(?:not|no|never|non|unless|except|without|cannot)\b|n['’]t\b/i;
const [MOST_LISTED, MOST_ELIDED_WORDS] = [20, 6];

/** What leaves the check undecided. */
type Doubt = (code: Code, message: string, context: FindingContext) => void;

function reportDifferences(run: Run, quote: JudgedQuote, findings: Findings<Code>, doubt: Doubt): void {
  if (quote.result !== 'different' && quote.result !== 'masked') return;
  const { tie, result, source, differences } = quote;
  // The `steps` check fails a quote that goes with a step line.
  if (tie === 'step' && differences.some(({ firm }) => firm)) return;
  for (const { at, quoted, stored, pointer, firm } of differences) {
    const where = `${stored?.place.file ?? source}${pointer ? ` at ${shownIn(run, pointer)}` : ''}`;
    const sides = { at, claimed: shownIn(run, quoted), computed: stored ? shownIn(run, stored.text) : 'absent' };
    const says = `${stored ? 'differs from' : 'is not in'} ${where}`;
    if (result === 'masked') {
      const hint = 'A value that was masked cannot be checked. Quote the mask, or write "…" in its place.';
      doubt('masked', `a quote shows a value that is masked in ${where}`, { ...sides, hint });
    } else if (firm) findings.error('different', `a cited quote ${says}`, { ...sides, hint: CORRECT_THE_QUOTE });
    else
      doubt('different', `a quote ${says}, which seems to be its source`, {
        ...sides,
        hint: `${CORRECT_THE_QUOTE} ${CITE}`,
      });
  }
}

function reportElisions(run: Run, quote: JudgedQuote, place: Place, findings: Findings<Code>): void {
  for (const words of (quote.result === 'found' && quote.leftOut) || []) {
    const computed = shownIn(run, words);
    if (DENIAL.test(words) && words.split(' ').length <= MOST_ELIDED_WORDS) {
      const hint = 'Read the source: without those words, the quote may say the opposite.';
      findings.warn('elision', 'an elision in a quote leaves out a denial', {
        at: place,
        claimed: '…',
        computed,
        hint,
      });
    } else findings.detail(`line ${place.line}: an elision leaves out "${computed}"`);
  }
}

function reportStatus({ result, named, kind, values, stored, place: at }: JudgedStatus, doubt: Doubt): void {
  const what = `${named.step?.label ?? named.name} is said to have ${kind === 'exit' ? 'exit status' : 'status'} ${values[0]}`;
  if (result === 'not-stored') doubt('not-stored', `${what}, and has no stored file`, { at, hint: SEAL });
  if (result !== 'different') return;
  const hint = 'Give the status that the stored file has. An attempt that was tried again needs a file of its own.';
  doubt('status', `${what}, but its stored files give ${stored.at(-1)}`, {
    at,
    claimed: values[0],
    computed: stored.at(-1),
    hint,
  });
}

/** Looks up what the transcript shows as the target's words. Only a quote whose source is certain can fail. */
export const checkQuotes: Check = (run) => {
  const findings = new Findings<Code>('quotes', { required: false });
  const { quotes, statuses, overwritten } = quotesOf(run);
  const file = run.transcript?.file;
  if (!file) return findings.notApplicable('there is no transcript');
  const keepsSteps = run.steps.some(({ response }) => response);
  let doubts = 0;
  const doubt: Doubt = (code, message, context) => {
    findings.warn(code, message, context);
    doubts++;
  };

  const confirmed = new Set(quotes.filter(({ result }) => result === 'found').map(({ line }) => line?.label));
  const unstored = run.steps.filter(({ label, quoted, response }) => quoted && !response && !confirmed.has(label));
  const labels = new Set(unstored.map(({ label }) => label));
  if (keepsSteps && unstored.length > 0) {
    doubt('not-stored', `other steps have stored files, but there is none for ${listOf([...labels])}`, {
      at: unstored[0]?.quoted?.place,
      hint: SEAL,
    });
  }
  for (const quote of quotes) {
    const at = () => file.place(quote.start);
    if (!overwritten.has(quote)) reportDifferences(run, quote, findings, doubt);
    if (quote.result === 'found' && quote.leftOut?.length) reportElisions(run, quote, at(), findings);
    if (quote.result !== 'not-stored' && quote.result !== 'unread') continue;
    const shouldBeStored = quote.tie === 'cited' || (keepsSteps && !labels.has(quote.line?.label ?? ''));
    if (quote.result === 'not-stored' && shouldBeStored)
      doubt('not-stored', `a quote was not looked up: ${quote.reason}`, { at: at(), hint: SEAL });
    else if (quote.result === 'unread' && (quote.tie === 'cited' || quote.isPastLimit)) {
      doubt('not-compared', `a quote was not looked up: ${quote.reason}`, {
        at: at(),
        hint: 'Compare the two by eye.',
      });
    }
  }
  if (keepsSteps) for (const status of statuses) if (!labels.has(status.named.name)) reportStatus(status, doubt);
  if (keepsSteps && statuses.length >= LIMITS.stepLines) {
    const hint = 'Keep long listings in files of their own, beside the transcript.';
    doubt('not-compared', `only the first ${LIMITS.stepLines} statuses in the transcript were compared`, { hint });
  }

  const counts = countQuotes(run);
  for (const { line, text } of counts.unsupported.slice(0, MOST_LISTED))
    findings.detail(`line ${line}: unsupported: ${text}`);
  const agreeing = statuses.filter(({ result }) => result === 'found').length;
  if (agreeing > 0)
    findings.detail(
      `${plural(agreeing, 'status', 'statuses')} outside step lines ${agreeing === 1 ? 'agrees' : 'agree'} with the files`,
    );
  const summary = counts.total > 0 || counts.own > 0 ? quoteCounts(counts) : 'the transcript quotes nothing';
  // The check is never required of a format 1 run, so such a run keeps its outcome.
  findings.required = run.manifest.version > 1 && (doubts > 0 || quotes.some(({ tie }) => tie === 'cited'));
  if (doubts > 0) return findings.unchecked(`${summary}; ${plural(doubts, 'claim is', 'claims are')} not borne out`);
  return counts.found + agreeing > 0 ? findings.pass(summary) : findings.notApplicable(summary);
};
