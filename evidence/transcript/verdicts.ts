// Where a transcript names its verdict or its blocker.

import { isPlaceholder } from '../../rubric/claim.ts';
import { foldName } from '../../rubric/names.ts';
import type { Field } from './fields.ts';
import { FIRM, HINT, INFERRED, isElsewhere, isPlain, STRAY, type Statement } from './statement.ts';
import { type Document, indexOf, type Text } from './texts.ts';
import type { RubricNames, Vocabulary } from './vocabulary.ts';
import { firstSentence, isDenied, isHedged, isSupposed, isTestRun, lastClause, leadAt } from './wording.ts';

export const VERDICT_LABELS = ['(?:final |overall )?(?:verdict|outcome|result)', 'status', 'conclusion'];
export const BLOCKER_LABELS = ['blockers?(?: kind| type)?', 'blocked (?:by|on)'];

/** What may come before the name that a value opens with. */
const OPENING = /^(?:[^a-z\d]|kind\b)*/i;
const STOP = /^[`"”}\s]*(?:[.;,:()—–|·\n]|-+\s|$|(?:because|since)\b)/i;
const NO_BLOCKER =
  /^(?:(?:none|null|nil|n\/a)(?![\w-])(?! (?:but|except|other|until|before|in|for)\b)|(?:no(?: blockers?)?|[-–—]?)\.?$)/i;
/** It opens its sentence, or follows a mark or a symbol and not a word. */
const isSetOff = (lead: string): boolean => lead.replace(OPENING, '') === '' || /[^\w\s,] $/.test(lead);
const isCode = (before: string): boolean => /`(?:\{? ?kind: ?)?$/.test(before);

/** "The sandbox completed" or "completed (sandbox only)", but not "blocked (the sandbox passed)". */
const isAboutTestRun = (before: string, after: string): boolean =>
  isTestRun(lastClause(before)) ||
  isTestRun(/^\W*(?:in (?:the )?)?[\w -]{1,12}?(?=\W*$|[),;]| only| but)/.exec(firstSentence(after))?.[0] ?? '');

/** The names that a field's value gives, less those that it denies or supposes. */
function namesIn({ cell }: Field, names: RubricNames) {
  return [...names.within(firstSentence(cell.shown).slice(0, 400))]
    .map((one) => ({ ...one, opens: one.before.replace(OPENING, '') === '' }))
    .filter(
      ({ before, after, opens }) =>
        (opens && /^(?:`\s*\(|`?\s*[.;—–])/.test(after)) || !(isHedged(before, after) || isAboutTestRun(before, after)),
    );
}

/** With no name of the rubric's in it, a value can still give one in a code span, after `kind:` or as its only word. */
function otherName({ cell: { shown }, link }: Field, names: RubricNames): string | undefined {
  const [opening = '', code, kind, word] =
    /^[^a-z\d`]*(?:`([\w -]{1,80})`|`?\{? ?kind: ?([\w-]{1,80})|([a-z][\w-]{0,79})(?=\s*(?:[.;,(—–]|$)))/i.exec(
      shown,
    ) ?? [];
  const name = code ?? kind ?? (names.all.length === 0 && link !== 'space' ? word : undefined);
  return name && !isHedged('', shown.slice(opening.length)) ? foldName(name) : undefined;
}

/** `inHeader` says that the field is among the facts of the run, where even a common label such as "Result" means the run's. */
export function* fieldStatements(
  topic: 'verdict' | 'blocker',
  field: Field,
  vocabulary: Vocabulary,
  inHeader: boolean,
): Generator<Statement> {
  const { label, cell, link, lead, opens } = field;
  const stated = { topic, name: '', at: cell.start };
  const unambiguous = /verdict|blocker/.test(label);
  // "It asks for a phone, so the blocker is `sms`." is plain, though its label does not open the sentence.
  const closes = topic === 'blocker' && /^`[^`]+`\s*(?:\.|$)/.test(cell.shown) && !lead.includes('(');
  const plain = isPlain({ ...field, opens: opens || closes }) && (unambiguous || inHeader);
  if (cell.plain === '' && field.text) return;
  if (!inHeader && (isSupposed(lead) || isDenied(lastClause(lead)))) return;
  const opening = cell.plain.replace(OPENING, '');
  if (plain && isPlaceholder(opening)) return yield { ...stated, value: undefined };
  if (topic === 'blocker' && plain && link === 'mark' && NO_BLOCKER.test(cell.plain))
    return yield { ...stated, topic, value: null };

  const found = namesIn(field, vocabulary[topic]);
  const first = found.find((one) => one.opens && STOP.test(one.after));
  const inCode = found.filter(({ before }) => isCode(before));
  const meant = first ? [first] : inCode.length > 0 ? inCode : found;
  const sole = new Set(meant.map(({ name }) => name)).size === 1;
  for (const { name, before, opens: atStart } of meant) {
    const clear = first || (sole && (isCode(before) ? atStart || link === 'mark' : atStart && !field.text));
    yield {
      ...stated,
      value: name,
      ...(plain && clear ? FIRM : (unambiguous || inHeader) && !isElsewhere(field) ? INFERRED : HINT),
    };
  }
  if (found.length > 0 || !(unambiguous || inHeader) || isElsewhere(field)) return;

  const other = otherName(field, vocabulary[topic]);
  // A target may have a verdict of its own, so a name that the rubric lacks is firm only where it must be the run's.
  const mustBeOurs = topic === 'blocker' ? /kind/.test(cell.shown) : vocabulary.verdict.all.length === 0;
  const clear = plain && /`|kind/.test(cell.shown.slice(0, 8)) && (mustBeOurs || inHeader);
  if (other && (clear || mustBeOurs || inHeader)) yield { ...stated, value: other, ...(clear ? FIRM : INFERRED) };
  else if (other && plain) yield { ...stated, value: other, ...STRAY };
  else if (opens && inHeader && unambiguous) yield { ...stated, value: undefined, ...INFERRED };
}

const WALL = /\b(?:walls?\b(?![ -](?:clock|time))|blockers?\b|blocked\b)/i;

/** A sentence that ends on a code span, after a dash, a colon or an arrow, has that for its conclusion. */
const concludes = (before: string, after: string): boolean =>
  /[—–→:>-]\s*`(?:kind: ?)?$/.test(before) && /^`\s*(?:\.|$)/.test(after);

/** The rubric's verdicts and blockers wherever else they occur. Most are common words, so they seldom do more than hint. */
export function* mentionStatements(document: Document, text: Text, vocabulary: Vocabulary): Generator<Statement> {
  for (const topic of ['verdict', 'blocker'] as const) {
    for (const { name, index, before, after } of vocabulary[topic].within(text.shown)) {
      const lead = leadAt(text.shown, index);
      const rest = firstSentence(after);
      if (isHedged(lead, rest) || (topic === 'verdict' && isAboutTestRun(lead, rest))) continue;
      const stated = { topic, name: '', value: name, at: indexOf(document, text, index) };
      const aboutWall = WALL.test(text.headings.at(-1) ?? '');
      const code = isCode(before);
      const sentence = `${lead} ${rest}`;
      if (topic === 'verdict') {
        const stands = code || text.kind === 'heading' || (isSetOff(lead) && STOP.test(after));
        if (stands || /\b(?:task|run|probe|verdict)\b/i.test(lastClause(lead))) yield { ...stated, ...HINT };
      } else if (aboutWall && concludes(before, after) && !text.aside && !isSupposed(lead)) yield stated;
      else yield { ...stated, ...(WALL.test(sentence) || (code && aboutWall) ? INFERRED : HINT) };
    }
  }
}
