// What a transcript says that the run spent, and the cap that it puts on that.

import { type Claim, isPlaceholder } from '../../rubric/claim.ts';
import { eachMatch } from '../../secrets/patterns.ts';
import { type Amount, amountsIn, PLAY_MONEY, readAmount } from './amounts.ts';
import { rowsAbout } from './header.ts';
import { withoutMarks } from './rendered.ts';
import { indexOf } from './texts.ts';
import type { Transcript } from './transcript.ts';
import { firstSentence, isDenied, isSupposed, lastClause, leadAt } from './wording.ts';

export interface Spent {
  /** Absent if none can be read. */
  readonly amount: Amount | undefined;
  /** It opens a value whose label can mean nothing but the run's spending, so it may fail the run. */
  readonly firm: boolean;
}

interface Spending {
  readonly spent: readonly Claim<Spent>[];
  readonly caps: readonly Amount[];
}

/** A setting such as `…SPEND_CAP_USD=5`, or "spend cap: $5". */
const SPEND_CAP = /spend(?:ing)?[\s_-](?:cap|limit)(?:[ _-](?<currency>(?!was|for|set)[a-z]{3})\b)?/gi;
/** Targets have spend caps too. The run's own opens its sentence, is a setting, or follows a word for the run. */
const OWN_CAP = /(?:^|\b(?:the|our) |_)$|\b(?:run|ran|probe)\b[^.;]{0,40}$/i;
const OTHER_CAP = /\b(?:default|per|keys?|accounts?|plans?|their|its)\b/i;
const SPENDS = /\b(?:spent|spend(?! cap| limit)|(?:run|probe) cost|cost (?:us|me)|(?:we|I) paid)\b/gi;
const MOST_SENTENCES = 100;

/** The amount that follows a setting or a label. */
const capAfter = (words: string, currency?: string): Amount[] =>
  [readAmount(words.replace(/^\s?(?:[=:]|of|is|was)?\s?/, ''), currency)].filter((cap) => cap !== undefined);

/** In a sentence about spending, the amounts beside a word such as "cap": "$1 of a $2 budget", "$1 (cap was $2)". */
const capsBeside = (words: string): Amount[] =>
  (/cap|budget|limit/i.test(words) ? amountsIn(words) : []).flatMap(({ amount, before, after }) =>
    /\b(?:cap|capped|budget|limit)\W{0,3}(?:(?:of|is|was|at) )?$/i.test(before) ||
    /^ (?:spend(?:ing)? )?(?:cap|budget|limit)\b/i.test(after)
      ? amount
      : [],
  );

function inHeader({ file, header }: Transcript): Spending {
  const rows = rowsAbout('money spent', header).filter(({ remark }) => !PLAY_MONEY.test(remark));
  const settings = header.flatMap(({ cell: { plain } }) =>
    [...eachMatch(SPEND_CAP, plain.slice(0, 1200))].flatMap(({ 0: name, index, groups }) =>
      capAfter(plain.slice(index + name.length), groups?.currency),
    ),
  );
  const spent = rows.flatMap(({ cell: { plain, start }, unambiguous, aside, label, valueIsBelow, link }) => {
    const words = plain.slice(0, 400);
    const opening = readAmount(words, label.endsWith('usd') ? 'USD' : undefined);
    const amount = opening ?? (isPlaceholder(words) ? undefined : amountsIn(firstSentence(words))[0]?.amount);
    if (!amount && /\bnothing\b|\bno (?:real )?money\b/i.test(firstSentence(words))) return [];
    if (amount?.number && aside && PLAY_MONEY.test(firstSentence(words))) return [];
    const value = { amount, firm: unambiguous && !aside && opening !== undefined };
    return amount || (unambiguous && !valueIsBelow && link === 'mark') ? [{ value, place: file.place(start) }] : [];
  });
  const caps = rowsAbout('spend cap', header).flatMap(({ cell }) => capAfter(cell.plain.slice(0, 400)));
  return { spent, caps: [...caps, ...settings, ...rows.flatMap(({ cell }) => capsBeside(cell.plain.slice(0, 400)))] };
}

/** Of several caps in prose the highest counts, since a cap may have been raised. */
function inProse(transcript: Transcript): Spending {
  const spent: Claim<Spent>[] = [];
  const caps: Amount[] = [];
  for (const text of transcript.texts) {
    if (text.aside || text.kind === 'cell') continue;
    for (const pattern of [SPEND_CAP, SPENDS]) {
      for (const { 0: word, index, groups } of eachMatch(pattern, text.shown)) {
        if (spent.length + caps.length > MOST_SENTENCES) break;
        const lead = withoutMarks(`${leadAt(text.shown, index)}.`).slice(0, -1);
        const rest = withoutMarks(firstSentence(text.shown.slice(index + word.length, index + 200)));
        if (isSupposed(`${lead} ${rest}`)) continue;
        if (pattern === SPEND_CAP) {
          if (OWN_CAP.test(lead) && !OTHER_CAP.test(`${lead} ${rest}`)) caps.push(...capAfter(rest, groups?.currency));
          continue;
        }
        const before = amountsIn(lead).find(({ after }) => /^ (?:was |were )?$/.test(after));
        const after = amountsIn(rest).find((one) => one.before.length < 24 && !/cap|budget|limit/i.test(one.before));
        const amount = /^\W*nothing/.test(rest) ? undefined : (before ?? after)?.amount;
        if (!amount || isDenied(lastClause(lead)) || PLAY_MONEY.test(`${lead} ${rest}`)) continue;
        spent.push({ value: { amount, firm: false }, place: transcript.file.place(indexOf(transcript, text, index)) });
        caps.push(...capsBeside(`${lead} ${word} ${rest}`));
      }
    }
  }
  return { spent, caps: caps.sort((a, b) => b.number - a.number).slice(0, 1) };
}

/** Every amount that is said to be spent, the header's first, and every cap in the header or, failing any, the one in the prose. */
export function readSpending(transcript: Transcript): Spending {
  const header = inHeader(transcript);
  const prose = inProse(transcript);
  const given = new Set(header.spent.map(({ value }) => value.amount?.written));
  const others = prose.spent.filter(({ value }) => !given.has(value.amount?.written));
  return { spent: [...header.spent, ...others], caps: header.caps.length > 0 ? header.caps : prose.caps };
}
