import { showHidden } from '../../evidence/hidden.ts';

const STYLES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33 } as const;

export type Style = keyof typeof STYLES;

/**
 * One line that is safe for a terminal. Only this file makes one, and it escapes every plain string on the way in,
 * so evidence cannot move the cursor, set a colour or fake a line.
 */
export interface Line {
  readonly plain: string;
  readonly coloured: string;
}

export type Piece = Line | string | number;

function asLine(piece: Piece): Line {
  if (typeof piece === 'object') return piece;
  const plain = showHidden(String(piece));
  return { plain, coloured: plain };
}

export function join(pieces: readonly Piece[], separator = ''): Line {
  const lines = pieces.map(asLine);
  return {
    plain: lines.map(({ plain }) => plain).join(separator),
    coloured: lines.map(({ coloured }) => coloured).join(separator),
  };
}

/** A template tag: line`stored ${path}`. */
export const line = (literals: TemplateStringsArray, ...pieces: Piece[]): Line =>
  join(literals.flatMap((literal, index) => [literal, pieces[index] ?? '']));

export function paint(style: Style, piece: Piece): Line {
  const { plain, coloured } = asLine(piece);
  return { plain, coloured: plain && `\x1b[${STYLES[style]}m${coloured}\x1b[0m` };
}

/** Aligns rows in columns. A column of numbers is aligned to the right. */
export function table(rows: readonly (readonly Piece[])[], indent = ''): Line[] {
  const widths: number[] = [];
  const numeric = new Set<number>();
  for (const row of rows) {
    row.forEach((cell, column) => {
      widths[column] = Math.max(widths[column] ?? 0, asLine(cell).plain.length);
      if (typeof cell === 'number') numeric.add(column);
    });
  }
  return rows.map((row) => {
    const last = row.findLastIndex((cell) => asLine(cell).plain !== '');
    const cells = row.slice(0, last + 1).map((cell, column) => {
      const padding = ' '.repeat((widths[column] ?? 0) - asLine(cell).plain.length);
      return join(numeric.has(column) ? [padding, cell] : [cell, column === last ? '' : padding]);
    });
    return join([indent, join(cells, '  ')]);
  });
}

/** Breaks at spaces. Only a word that is longer than `width` runs over. */
export const wrap = (text: string, width: number): string[] =>
  text.match(new RegExp(`\\S.{0,${width - 1}}(?= |$)|\\S+`, 'gs')) ?? [];

/** A table's first row. */
export const heads = (...names: string[]): Line[] => names.map((name) => paint('dim', name));

export const warning = (message: string): Line => line`${paint('yellow', 'warning')}: ${message}`;

/** Puts a blank line between paragraphs, and leaves out the empty ones. */
export const spaced = <T extends Piece>(paragraphs: readonly (readonly T[])[]): (T | '')[] =>
  paragraphs
    .filter((lines) => lines.length > 0)
    .flatMap<T | ''>((lines, index) => (index > 0 ? ['', ...lines] : lines));
