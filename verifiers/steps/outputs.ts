import type { JudgedQuote } from '../../evidence/quotes/quotation.ts';
import type { Step } from '../../evidence/steps/steps.ts';
import { ANOTHER_ATTEMPT, CORRECT_THE_QUOTE, type Context } from './context.ts';

const WHAT = { body: 'the quoted body', header: 'a quoted header', text: 'the quoted output' };

function reportDifferences(step: Step, quote: JudgedQuote, { findings, show, isOverwritten }: Context): void {
  if (quote.result !== 'different') return;
  // What a cited quote gets wrong beyond its JSON is for the `quotes` check alone.
  const differences = quote.differences.filter(({ kind }) => quote.tie !== 'cited' || kind === 'body');
  for (const { kind, pointer, at, quoted, stored, firm } of differences) {
    const where = `${stored?.place.file ?? quote.source}${pointer ? ` at ${show(pointer)}` : ''}`;
    const message = `${WHAT[kind]} of ${step.label} differs from ${where}`;
    const sides = {
      at,
      claimed: show(quoted),
      computed: stored ? show(stored.text) : 'absent',
      hint: CORRECT_THE_QUOTE,
    };
    if (isOverwritten(quote)) findings.warn(kind, `${message}; ${ANOTHER_ATTEMPT}`, sides);
    else if (firm) findings.error(kind, message, sides);
    else findings.warn(kind, `${message}; the quote may be a rewriting, or of something else`, sides);
  }
}

/** Reports on `quotes`, which are those that go with the step's lines. */
export function checkOutputs(step: Step, quotes: readonly JudgedQuote[], context: Context): void {
  for (const quote of quotes) {
    reportDifferences(step, quote, context);
    const isSkipped = quote.result === 'unread' || quote.result === 'not-stored';
    if (isSkipped && quote.line) context.skip(step, quote.line.quote, quote.reason);
  }

  const files = [...new Set(step.bodies.map(({ place }) => place.file))];
  if (files.length > step.quotes.length && step.bodies.some(({ text }) => text !== step.bodies[0]?.text)) {
    context.findings.warn(
      'several-bodies',
      `${files[0]} and ${files[1]} differ, and each could be the body of ${step.label}`,
      {
        at: { file: files[0] ?? '' },
        hint: 'A quote passes if it agrees with either. Give each attempt a number of its own, such as 05 and 05b, and name what was sent .request.',
      },
    );
  }
}
