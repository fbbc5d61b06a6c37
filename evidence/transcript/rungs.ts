// Where a transcript gives the rung of a dimension.

import { isPlaceholder } from '../../rubric/claim.ts';
import { foldName, lookUp } from '../../rubric/names.ts';
import type { Cell, Table } from './blocks.ts';
import { cellLabel, type Field, upright } from './fields.ts';
import { FIRM, HINT, INFERRED, isPlain, STRAY, type Statement } from './statement.ts';
import type { Setting } from './texts.ts';
import type { Vocabulary } from './vocabulary.ts';
import { firstSentence, inDigits, isHedged, isSupposed } from './wording.ts';

type Rung = Statement<'rung'>;

/** The number that opens a value, as in "20", "20 / 25" or "rung 20 (prepaid)"; none in "25 → 0", "20 or 25" or "0, 15, 25". */
export function leadingNumber(words: string): { value: number; rest: string } | undefined {
  const [opening = '', number] =
    /^(?:[^\w$€£§#+−-]|rung\b|score\b|points\b){0,20}([+−-]?\d{1,15}(?:\.\d{1,9})?)(?!\d|[.,]\d|\s*(?:[→+=]|->|[–-]\d|(?:or|to) \d|, \d+(?:,|$)|\/ ?\d+ ?\/))/i.exec(
      words,
    ) ?? [];
  return number ? { value: Number(number.replace('−', '-')), rest: words.slice(opening.length) } : undefined;
}

/** What follows a number of points, as opposed to a count of something. */
export const POINTS_END =
  /^`?(?:\s?(?:\/|of|out of)\s?\d+|\s?(?:pts?|points?)\b|\s*(?:[.;,:()—–|·\n]|-+\s|$|and\b|because\b))/i;

const ladderOf = ({ rubric }: Vocabulary, name: string) => lookUp(rubric?.dimensions, name)?.rungs ?? [];
const isOnLadder = (vocabulary: Vocabulary, name: string, value: number | undefined): boolean =>
  ladderOf(vocabulary, name).some(({ points }) => points === value);

export const isTop = (vocabulary: Vocabulary, name: string, value: number): boolean =>
  ladderOf(vocabulary, name).every(({ points }) => points <= value);

/** The dimension that a label is or, failing that, the only one whose name opens a word of it, as in "API documentation". */
export function dimensionIn(label: string, { rung }: Vocabulary): { name: string; exact: boolean } | undefined {
  const exact = rung.get(label);
  if (exact) return { name: exact, exact: true };
  const words = label.split(' ').length <= 4 ? `-${foldName(label)}` : '';
  const [name, other] = rung.all.filter((one) => words.includes(`-${foldName(one).replace(/(?<=...)s$/, '')}`));
  return name && !other ? { name, exact: false } : undefined;
}

const NAME_COLUMN = /^(?:dimensions?|dim|axis|criterion|category)$/;
const RUNG_COLUMN = /\b(?:rungs?|points|pts|scored?|awarded|earned|given|value|got)\b/;
/** Columns of what a dimension could have had, or once had. */
export const BOUND_COLUMN =
  /\b(?:max\w*|of|possible|available|worth|weight|ladder|before|was|lost|total so far|running)\b|^#$|^no\.$/;
const SUMMARY_ROW =
  /\b(?:(?:sub ?)?total|sum|raw|cap(?:ped)?|max\w*|bonus\w*|findings?|verdict|band|rungs|overall|score)\b|^[σ∑=]?$/;

interface Row {
  readonly name: string;
  readonly exact: boolean;
  readonly cells: readonly Cell[];
}

/** The columns that may hold the rungs. More than one is left only if nothing tells them apart. */
function rungColumns(heads: readonly string[], rows: readonly Row[], vocabulary: Vocabulary): number[] {
  const count = (column: number, test: (value: number, name: string) => boolean) =>
    rows.filter(({ name, cells }) => {
      const value = leadingNumber(cells[column]?.plain.slice(0, 200) ?? '')?.value;
      return value !== undefined && test(value, name);
    }).length;
  const merits = [
    (column: number) => Number(count(column, (value, name) => isOnLadder(vocabulary, name, value)) > rows.length / 2),
    (column: number) => Number(RUNG_COLUMN.test(heads[column] ?? '')),
    (column: number) => Number(count(column, (value, name) => isTop(vocabulary, name, value)) < rows.length),
    (column: number) => count(column, () => true),
  ];
  let columns = [...heads.keys()].filter((column) => {
    const head = heads[column] ?? '';
    const bound = isSupposed(head) || (BOUND_COLUMN.test(head) && !/^(?:rung|score|points) .*\d/.test(head));
    return !bound && (count(column, () => true) > 0 || /^rungs?$/.test(head));
  });
  for (const merit of merits) {
    const best = Math.max(...columns.map(merit));
    columns = columns.filter((column) => merit(column) === best);
  }
  return columns;
}

/** The number that opens a cell or, if that is no rung, one in brackets that is: "rung 3 (20 points)". */
function rungIn(
  cell: Cell | undefined,
  name: string,
  vocabulary: Vocabulary,
): [value: number | undefined, opens: boolean] {
  const words = cell?.plain.slice(0, 200) ?? '';
  const [first, other] = [words, words.replace(/^[^(=]*[(=]/, '')].map((part) => leadingNumber(part)?.value);
  return !isOnLadder(vocabulary, name, first) && isOnLadder(vocabulary, name, other)
    ? [other, false]
    : [first, first !== undefined];
}

const MOST_COLUMNS = 20;

/** A table with any columns, either way round. With no rubric to name the dimensions, its head must say which column does. */
export function* tabledRungs(table: Table, { aside }: Setting, vocabulary: Vocabulary): Generator<Rung> {
  const all = upright(table, (cell) => vocabulary.rung.get(cellLabel(cell)) !== undefined).map((row) =>
    row.slice(0, MOST_COLUMNS),
  );
  const isNamed = (cell: Cell | undefined) => cell && dimensionIn(cellLabel(cell), vocabulary);
  const headless = isNamed(all[0]?.[0])?.exact;
  const heads = all[0]?.map((cell) => (headless ? '' : cellLabel(cell))) ?? [];
  const titled = heads.findIndex((head) => NAME_COLUMN.test(head));
  const column = titled >= 0 ? titled : heads.findIndex((_, at) => all.some((row) => isNamed(row[at])?.exact));
  const isScoring = titled >= 0 && heads.some((head) => /^(?:dimension|rung)/.test(head));
  const isAdjustment = (label: string) => vocabulary.bonus.get(label) ?? vocabulary.finding.get(label);
  const isStray = (name: string) => vocabulary.rubric && !vocabulary.rubric.partial && !vocabulary.rung.get(name);
  const rows = all.slice(headless ? 0 : 1).flatMap((cells): Row[] => {
    const label = cells[column] ? cellLabel(cells[column]) : '';
    const unlisted = isScoring && !SUMMARY_ROW.test(label) && !isAdjustment(label);
    const named = isNamed(cells[column]) ?? (unlisted && { name: foldName(label), exact: true });
    return named ? [{ ...named, cells }] : [];
  });
  const columns = rows.length > 0 ? rungColumns(heads, rows, vocabulary) : [];
  // With several rows for each dimension, the table quotes the rubric's ladders.
  if (rows.length >= 2 * Math.max(2, new Set(rows.map(({ name }) => name)).size)) return;
  const why = heads.findIndex(
    (head, at) => !columns.includes(at) && /why|reason|rationale|justif|evidence|note/.test(head),
  );
  const isRungs =
    columns.length === 1 &&
    (heads.length <= 2 || /^$/.test(heads[columns[0] ?? 0] ?? '') || RUNG_COLUMN.test(heads[columns[0] ?? 0] ?? ''));
  // Numbers that are mostly on no ladder count something else, such as the rungs themselves.
  const misfits = rows.filter(
    ({ name, cells }) =>
      ladderOf(vocabulary, name).length > 0 &&
      !isOnLadder(vocabulary, name, rungIn(cells[columns[0] ?? 0], name, vocabulary)[0]),
  );
  const onLadders = misfits.length <= Math.ceil(rows.length / 2) || vocabulary.rubric?.partial;
  const mayFail = !aside && isRungs && (isScoring || rows.length > vocabulary.rung.all.length / 2);
  for (const { name, exact, cells } of rows) {
    for (const cell of columns.flatMap((at) => cells[at] ?? [])) {
      const [value, opens] = rungIn(cell, name, vocabulary);
      const stated = { topic: 'rung', name, value, at: cell.start, reason: cells[why]?.plain } as const;
      const fits = isOnLadder(vocabulary, name, value);
      if (isStray(name)) yield { ...stated, ...STRAY };
      else if (mayFail && exact && (isPlaceholder(cell.plain) || (opens && (fits || (isScoring && onLadders)))))
        yield stated;
      else if (fits || mayFail) yield { ...stated, ...INFERRED };
    }
    if (columns.length === 0)
      yield* byLabel(name, cells.map(({ plain }) => plain).join(' '), cells[0]?.start ?? 0, vocabulary);
  }
}

/** A rung may be given by the rubric's wording of it alone. */
function byLabel(name: string, words: string, at: number, vocabulary: Vocabulary): Rung[] {
  const folded = words.slice(0, 600).toLowerCase();
  const [longest] = ladderOf(vocabulary, name)
    .filter(({ label }) => label && folded.includes(label.toLowerCase()))
    .sort((a, b) => (b.label?.length ?? 0) - (a.label?.length ?? 0));
  return longest ? [{ topic: 'rung', name, value: longest.points, at, ...HINT }] : [];
}

/** A number on its own, which is no maximum, amount of money, section or version. */
const NUMBER = /(?<![\w$€£§#.:/-]|(?:\/|\bof|\bmax\w*|possible|step|section) ?)\d{1,9}(?![\w%-]|[.,:]\d)/gi;
/** "25 points for access" and "25 (access)". */
const NUMBER_BEFORE =
  /(?<![\d.])(\d{1,9})(?:\s?(?:\/|of|out of)\s?\d+)?(?: points| pts)?\s(\(|(?:for|on|in)\s(?:the\s)?)?`?$/;

/** "Rubric placement: phone verification → `access: 0`" needs no other rung beside it. */
export const isPlacement = ({ lead }: Field): boolean => /\brubric placement\b/i.test(lead) && !isSupposed(lead);

/** A line or a sentence that names a dimension. Its statement is firm only if the caller finds others beside it. */
export function* fieldRungs(field: Field, name: string, vocabulary: Vocabulary): Generator<Rung> {
  const { cell, lead, remark, opens } = field;
  const stated = { topic: 'rung', name, at: cell.start } as const;
  const fits = (value: number | undefined) => isOnLadder(vocabulary, name, value);
  // Several rungs under one name are the rubric's ladder.
  if (cell.shown.split('\n').filter((line) => fits(leadingNumber(line)?.value)).length > 1 && field.heads) return;
  const opening = leadingNumber(cell.shown) ?? leadingNumber(remark);
  const [, before, joined] = NUMBER_BEFORE.exec(lead) ?? [];
  const strength = isSupposed(lead) ? HINT : INFERRED;
  if (before && (joined || !opening) && fits(Number(before)))
    return yield { ...stated, value: Number(before), ...strength };
  if (before && joined) return;
  if (opening && (POINTS_END.test(opening.rest) || vocabulary.rung.get(opening.rest.trim().split(' ', 1)[0] ?? ''))) {
    const reason = opening.rest.replace(/^[^a-z]*(?:(?:out )?of \d+|pts|points)?[^a-z]*/i, '') || undefined;
    const placed = isPlacement(field) && !/\d`/.test(lead + firstSentence(opening.rest));
    const plain =
      (isPlain(field) || (placed && !field.aside)) && !isHedged('', opening.rest.replace(/^[^,a-z]*[—–:(].*/is, ''));
    if (fits(opening.value)) return yield { ...stated, value: opening.value, reason, ...(plain ? FIRM : strength) };
  }
  if (opens && isPlaceholder(cell.plain)) return yield { ...stated, value: undefined, ...INFERRED };

  const whole = inDigits(opens ? cell.shown : firstSentence(cell.shown));
  const next = [...vocabulary.rung.within(whole)].find((other) => other.name !== name && !opens)?.index;
  const words = whole.slice(0, next);
  for (const { 0: number, index } of words.matchAll(NUMBER)) {
    const [value, earlier, later] = [Number(number), words.slice(0, index), words.slice(index + number.length)];
    if (!fits(value) || /\b(?:not|than)\s+(?:the )?$/.test(earlier)) continue;
    const clear = POINTS_END.test(later) && !isHedged(earlier.slice(-40).replace(/\b(?:no|without)\b/gi, ''), later);
    yield { ...stated, value, ...(clear ? strength : HINT) };
    if (clear) return;
  }
  // A number of points that is on no ladder must not pass for silence.
  if (opening && isPlain(field) && /^\s?(?:\/|$)/.test(opening.rest))
    return yield { ...stated, value: undefined, ...INFERRED };
  const top = Math.max(...ladderOf(vocabulary, name).map(({ points }) => points));
  if (/\b(?:full|top|highest) (?:marks|points|rung)/i.test(words)) yield { ...stated, value: top, ...HINT };
  if (opens) yield* byLabel(name, words, cell.start, vocabulary);
}
