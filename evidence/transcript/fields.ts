// Finds known labels, and the value beside each, however they are laid out.

import { remembering } from '../../secrets/memo.ts';
import { eachMatch, holdsAt } from '../../secrets/patterns.ts';
import type { Cell, Table } from './blocks.ts';
import { type Context, cellAt, type Document, indexOf, type Text, wordsBelow } from './texts.ts';
import { isDenied, isSupposed, lastClause, leadAt } from './wording.ts';

export interface Field extends Context {
  /** In lower case, with single spaces and no remark in brackets: "sandbox up" for "**Sandbox up** (first)". */
  readonly label: string;
  /** What the brackets held, in lower case: "first". */
  readonly remark: string;
  /** The value, and whatever follows it up to the next label. */
  readonly cell: Cell;
  /** Where the label is, as an index into the transcript's text. */
  readonly at: number;
  /** What joins the label to its value: a cell's edge or a mark such as a colon, "is" or "was", or only a space. */
  readonly link: 'mark' | 'is' | 'was' | 'space';
  /** The words of its sentence before the label. */
  readonly lead: string;
  /** The label opens its cell, line or sentence, or follows another field that does. Otherwise it may be a mere word. */
  readonly opens: boolean;
  /** The label is a whole heading, term or list item, such as "## Verdict", and the value is the text below it. */
  readonly valueIsBelow: boolean;
  /** Absent for a table's field. */
  readonly text: Text | undefined;
}

const REMARK = String.raw`\x60?(?:\s{0,4}\((?<remark>[^()]{0,60})\))?`;
const LINK = new RegExp(
  String.raw`^${REMARK}(?:[\s.]{0,40}(?<mark>[:=→—–|]|-{1,2}>?(?=\s)|\.\.)|\s{1,4}(?<verb>is|was)\b:?)?\s*`,
);
/** What may stand before a label that opens its line: a number, a symbol, or a word that adds nothing. */
const FILLER = /^(?:[^a-z]|\[x\]|\b(?:why|the|our|my|final|overall|published|bonus|finding)\b)*/i;
const SEPARATOR = /[;,·•|\n]\s*`?$|\s\s$/;
/** What stands on either side of a label that opens another field: "; Spend (USD): 3", " Spend: 3", or a new line. */
const NEXT_FIELD = [
  { before: /[;,·•|.\n]\s{0,4}`?$/, after: new RegExp(String.raw`^${REMARK}\s{0,4}[:=\d]`) },
  { before: /\n\s*$/, after: /^/ },
  { before: /\s$/, after: /^[:=]/ },
];
const LONGEST_VALUE = 1200;

/** A set of labels, given as the sources of patterns in which a space stands for any separator. */
export class Labels {
  readonly anywhere: RegExp;

  constructor(sources: readonly string[]) {
    const label = sources.join('|').replaceAll(' ', String.raw`[\s_-]`);
    this.anywhere = new RegExp(String.raw`(?<![\w/@-]|\w\.)(?:${label})(?![\w/@-]|\.\w)`, 'gi');
  }

  isIn(words: string): boolean {
    return holdsAt(this.anywhere, words, 0);
  }

  isFirstIn(words: string): boolean {
    return words.replace(FILLER, '').search(this.anywhere) === 0;
  }

  /** `words` up to the next field, or to the next line that has a label of any kind. */
  valueIn(words: string): string {
    const [line = ''] = words.split(/\n(?=[^\s:]\S*(?: \S+){0,3}: |\|)/, 1);
    for (const { 0: label, index } of eachMatch(this.anywhere, line)) {
      const before = line.slice(0, index);
      const after = line.slice(index + label.length);
      const form = NEXT_FIELD.find((each) => each.after.test(after) && each.before.test(before));
      if (form) return before.replace(form.before, '');
    }
    return line;
  }
}

/** A remark or a link's address, a footnote's mark, a row's number, a leading symbol and a final colon. */
const DECORATION = /\([^()]*\)|\[\^\w+\]|[[\]†‡]|^\d{1,2}[.)] |^[\u2190-\u2bff\ud800-\udfff]+|:\s*$/g;

const foldLabel = (words: string): string =>
  words
    .toLowerCase()
    .replace(/[\s_\u2010\u2011-]+/g, ' ')
    .trim();

/** Cached, because every reader of a table asks for the label of each cell. */
const labelIn = remembering((plain) => foldLabel(plain.replace(DECORATION, '')));

export const cellLabel = ({ plain }: Cell): string => labelIn(plain.slice(0, 200));

/** A table's rows, head first. If its labels run across the head, it is transposed, so that they run down the first column. */
export function orientedRows({ head, rows }: Table, isLabel: (cell: Cell) => boolean): (readonly Cell[])[] {
  const across = head.filter(isLabel).length;
  if (across < 2 || across <= rows.filter(([first]) => first && isLabel(first)).length) return [head, ...rows];
  return head.map((cell, column) => [cell, ...rows.flatMap((row) => row[column] ?? [])]);
}

function fieldOf(name: Cell, cell: Cell, { headings, group, aside }: Context): Field {
  const remark = /\(([^()]*)\)/.exec(name.plain.slice(0, 200))?.[1]?.toLowerCase() ?? '';
  const label = cellLabel(name);
  const at = name.start;
  return {
    headings,
    group,
    aside,
    label,
    remark,
    cell,
    at,
    link: 'mark',
    lead: '',
    valueIsBelow: false,
    opens: true,
    text: undefined,
  };
}

/** The first cell of each row, and each later one that is a label, with the cell that follows it. */
export function* tableFields(table: Table, context: Context, has: (label: string) => boolean): Generator<Field> {
  const isLabel = (cell: Cell) => has(cellLabel(cell));
  const rows = orientedRows(table, isLabel);
  // With several rows under its labels, the table lists something other than the run.
  if (rows[0] !== table.head && table.rows.length > 1) return;
  for (const [index, row] of rows.entries()) {
    for (let column = 0; column < row.length - 1; column++) {
      const name = row[column];
      const cell = row[column + 1];
      // A table must have a head, so some authors put the first row there.
      const wanted = index === 0 ? column === 0 || rows[0]?.length === 4 : true;
      if (!name || !cell || !wanted || !(isLabel(name) || (index > 0 && column === 0 && !isLabel(cell)))) continue;
      yield fieldOf(name, cell, context);
      column++;
    }
  }
}

/** Every place where a text has one of the labels. */
export function* textFields(document: Document, text: Text, labels: Labels): Generator<Field> {
  const { shown, headings, group, aside } = text;
  for (const { 0: name, index } of eachMatch(labels.anywhere, shown)) {
    const after = shown.slice(index + name.length, index + name.length + LONGEST_VALUE);
    const { 0: separator = '', groups: { remark = '', mark, verb } = {} } = LINK.exec(after) ?? {};
    const lead = leadAt(shown, index);
    const rest = after.slice(separator.length);
    const stands = (isSupposed(lead) ? lead : lead.replace(/^[\s\S]*(?:;|\((?=why))/, '')).replace(FILLER, '') === '';
    const valueIsBelow = stands && rest === '' && !verb;
    // With no line breaks, only its capital and its colon show that a label opened a line.
    const follows =
      (SEPARATOR.test(lead) && (labels.isFirstIn(lead) || (mark === ':' && /[·•|] $/.test(lead)))) ||
      (document.flattened && mark === ':' && /^[A-Z]/.test(name) && !/\b[A-Z][a-z]+ $/.test(lead));
    const near = lastClause(lead).slice(-24);
    // In YAML, what is indented under a key is its value.
    const nested = mark && separator.includes('\n ') ? /^.*(?:\n[ \t]+.*)*/.exec(rest)?.[0] : undefined;
    const valueAt = indexOf(document, text, index + name.length + separator.length);
    yield {
      headings,
      group,
      aside,
      label: foldLabel(name),
      remark: remark.toLowerCase(),
      cell: cellAt(document, valueAt, valueIsBelow ? wordsBelow(document, text) : (nested ?? labels.valueIn(rest))),
      at: indexOf(document, text, index),
      link: mark || valueIsBelow ? 'mark' : verb === 'is' || verb === 'was' ? verb : 'space',
      lead,
      valueIsBelow,
      opens: stands || (follows && !isSupposed(near) && !isDenied(near)),
      text,
    };
  }
}
