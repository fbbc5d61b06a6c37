import { LIMITS } from '../../schema/limits.ts';
import { eachMatch } from '../../secrets/patterns.ts';
import type { Range } from './blocks.ts';

/** A pipe, or something that holds pipes which part no cells: an escape, or a code span within one row. */
const PIPE = /\\[\\|`]|(?<!`)(`{1,3})(?![`\s])(?:(?!\|\s+\|)[^`\n]){1,300}\1(?!`)|\|/g;

/** The pieces of `text` around its pipes, those before the first and after the last included. */
export function splitAtPipes(text: string): Range[] {
  const pieces: Range[] = [];
  let start = 0;
  for (const { 0: token, index } of eachMatch(PIPE, text)) {
    if (token !== '|') continue;
    if (pieces.push({ start, end: index }) > 2 * LIMITS.transcriptMarks) break;
    start = index + 1;
  }
  pieces.push({ start, end: text.length });
  return pieces;
}

/** The cells of a table's row, with no padding. Outer pipes are optional, and a line with no pipe has no cells. */
export function cellsOf(line: string): Range[] {
  const pieces = splitAtPipes(line).map(({ start, end }) => {
    const padded = line.slice(start, end);
    const from = end - padded.trimStart().length;
    return { start: from, end: from + padded.trim().length };
  });
  if (pieces.length < 2) return [];
  return pieces.slice(/^[\s>]*\|/.test(line) ? 1 : 0, line.trimEnd().endsWith('|') ? -1 : undefined);
}
