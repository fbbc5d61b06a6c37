// GFM tables, in text whose fences and comments are already blanked out.

export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Grid extends Range {
  readonly head: readonly Range[];
  readonly rows: readonly (readonly Range[])[];
}

/** Stands for each character of a fence, so that no table runs through one. */
export const FENCED = '\0';
/** Stands for each character of a comment. It is white space, but a line of it does not end a table. */
export const COMMENTED = '\v';

/** A pipe, or something that holds pipes which part no cells: an escape, or a code span within one row. */
const PIPE = /\\[\\|`]|(?<!`)(`{1,3})(?![`\s])(?:(?!\|\s+\|)[^`\n]){1,300}\1(?!`)|\|/g;
const RULE = /^:?-+:?$/;
const BLOCK_MARK = /\0|\s#{2,6}\s|\s---\s/;

const textOf = (text: string, { start, end }: Range): string => text.slice(start, end);
const isBlank = (text: string, range: Range | undefined): boolean => !!range && textOf(text, range).trim() === '';

/** The pieces of `range` around its pipes, those before the first and after the last included. */
function splitAtPipes(text: string, range: Range): Range[] {
  const pieces: Range[] = [];
  let start = range.start;
  for (const { 0: token, index } of textOf(text, range).matchAll(PIPE)) {
    if (token !== '|') continue;
    pieces.push({ start, end: range.start + index });
    start = range.start + index + 1;
  }
  return [...pieces, { start, end: range.end }];
}

function lineAround(text: string, at: number): Range {
  const end = text.indexOf('\n', at);
  return { start: at === 0 ? 0 : text.lastIndexOf('\n', at - 1) + 1, end: end < 0 ? text.length : end };
}

/** Outer pipes are optional. A line with no pipe has no cells. */
function cellsOf(text: string, line: Range): Range[] {
  const pieces = splitAtPipes(text, line);
  const [first] = pieces;
  if (!first || pieces.length < 2) return [];
  return pieces.slice(/^[\s>]*$/.test(textOf(text, first)) ? 1 : 0, isBlank(text, pieces.at(-1)) ? -1 : undefined);
}

function* tablesByLine(text: string): Generator<Grid> {
  let from = 0;
  for (let pipe = text.indexOf('|'); pipe >= 0; pipe = text.indexOf('|', from)) {
    const top = lineAround(text, pipe);
    const rule = lineAround(text, top.end + 1);
    const dashes = cellsOf(text, rule);
    from = top.end;
    if (dashes.length === 0 || !dashes.every((cell) => RULE.test(textOf(text, cell).trim()))) continue;
    const rows: Range[][] = [];
    from = rule.end;
    for (let at = from; at < text.length; ) {
      const line = lineAround(text, at + 1);
      const cells = cellsOf(text, line);
      at = line.end;
      if (cells.length === 0 && isBlank(text, line) && textOf(text, line).includes(COMMENTED)) continue;
      if (cells.length === 0 || /^ {0,3}#{1,6}\s/.test(textOf(text, line))) break;
      rows.push(cells);
      from = line.end;
    }
    yield { start: top.start, end: from, head: cellsOf(text, top), rows };
  }
}

/** Where each flattened table's head starts among `pieces`, and how many columns its rule has. */
function findHeads(text: string, pieces: readonly Range[]): { at: number; width: number }[] {
  // A lone dash between spaces is more often an empty value than a rule.
  const rules = pieces.map((piece) => textOf(text, piece)).map((cell) => cell !== ' - ' && RULE.test(cell.trim()));
  const heads = [];
  let free = 1;
  for (let first = rules.indexOf(true); first >= 0; ) {
    let after = first;
    while (rules[after] && after < pieces.length - 1) after++;
    const width = after - first;
    if (width > 0 && first - 1 - width >= free && isBlank(text, pieces[first - 1])) {
      heads.push({ at: first - 1 - width, width });
      free = after + 1;
    }
    first = rules.indexOf(true, after + 1);
  }
  return heads;
}

/**
 * A former line break is a blank between two pipes, and so is an empty cell: the number of columns tells them apart.
 * `pieces` run from the end of the rule to the text that follows the table.
 */
function rowsByCount(text: string, pieces: readonly Range[], width: number): Range[][] {
  const rows: Range[][] = [];
  const last = pieces.length - 1;
  for (let gap = 0; gap < last && isBlank(text, pieces[gap]); ) {
    let end = Math.min(gap + 1 + width, last);
    if (end < last && !isBlank(text, pieces[end])) {
      // A row with too few or too many cells, unless it is the last and the pipes that follow belong to prose.
      const near = pieces.slice(gap + 2, Math.min(end + 4, last));
      const stop = near.findIndex((piece) => isBlank(text, piece) || BLOCK_MARK.test(textOf(text, piece)));
      if (isBlank(text, near[stop])) end = gap + 2 + stop;
    }
    if (end > gap + 1) rows.push(pieces.slice(gap + 1, end));
    gap = end;
  }
  return rows;
}

function* tablesByCount(text: string): Generator<Grid> {
  const pieces = splitAtPipes(text, { start: 0, end: text.length });
  const heads = findHeads(text, pieces);
  for (const [index, { at, width }] of heads.entries()) {
    const body = at + 2 * width + 1;
    const head = pieces.slice(at, at + width);
    const rows = rowsByCount(text, pieces.slice(body, heads[index + 1]?.at), width);
    const last = rows.at(-1)?.at(-1) ?? pieces[body - 1];
    if (head[0] && last) yield { start: head[0].start - 1, end: last.end + 1, head, rows };
  }
}

export const findTables = (text: string, flattened: boolean): Grid[] => [
  ...(flattened ? tablesByCount(text) : tablesByLine(text)),
];
