import type { Outline, Row, Section } from '../../diff/outline/outline.ts';
import { join, type Line, line, type Piece, paint, spaced, table, warning, wrap } from './text.ts';

const WIDTH = 100;
const INDENT = '  ';
/** Longer values go on lines of their own, one above the other. */
const SHORT_VALUES = 52;
const TONES = { better: 'green', worse: 'red' } as const;

const toned = ({ tone }: Row, piece: Piece): Piece => (tone ? paint(TONES[tone], piece) : piece);

function values(row: Row): Piece {
  const { from, to } = row;
  return from === undefined || to === undefined ? (from ?? to ?? '') : line`${from} → ${toned(row, paint('bold', to))}`;
}

/** Wraps a text, and indents every line but the first. */
const hanging = (text: string, width: number): string[] =>
  wrap(text, width - 2).map((part, at) => (at > 0 ? `   ${part}` : part));

function linesBelow(row: Row, long: boolean, remark: string | undefined, width: number): Piece[] {
  const stacked = [
    ...(row.from === undefined ? [] : [line`${paint('red', '−')} ${row.from}`]),
    ...(row.to === undefined ? [] : [line`${paint('green', '+')} ${row.to}`]),
  ];
  const notes = [remark ?? [], row.notes ?? []].flat().flatMap((note) => hanging(note, width));
  return [...(long ? stacked : []), ...notes.map((note) => paint('dim', note))];
}

/** A table without its empty columns. Whatever does not fit beside a row goes below it. */
function renderRows({ rows, listing }: Section): Line[] {
  const isLong = ({ from = '', to = '' }: Row) => !listing && from.length + to.length > SHORT_VALUES;
  const signWidth = rows.reduce((widest, { sign = '' }) => Math.max(widest, sign.length), 0);
  const cells = rows.map((row) =>
    [toned(row, (row.sign ?? '').padStart(signWidth)), row.where, row.what, isLong(row) ? '' : values(row)].map(
      (cell) => join([cell ?? '']),
    ),
  );
  const used = [0, 1, 2, 3].filter((column) => cells.some((row) => row[column]?.plain));
  const filled = cells.map((row) => used.map((column) => row[column] ?? ''));
  // If no row has both values and a remark, they share a column.
  const shared = used.includes(3) && rows.every(({ remark }, at) => !remark || !cells[at]?.[3]?.plain);
  const withRemark = (row: Piece[], { remark }: Row = {}) =>
    remark ? [...row.slice(0, shared ? -1 : undefined), paint('dim', remark)] : row;
  const [bare, remarked] = [filled, filled.map((row, at) => withRemark(row, rows[at]))].map((all) =>
    table(all, INDENT),
  );
  const deeper = INDENT + ' '.repeat(signWidth > 0 ? signWidth + 4 : 2);
  return rows.flatMap((row, at) => {
    const fits = !row.remark || (remarked?.[at]?.plain.length ?? 0) <= WIDTH;
    const own = (fits ? remarked : bare)?.[at];
    const below = linesBelow(row, isLong(row), fits ? undefined : row.remark, WIDTH - deeper.length);
    return [...(own?.plain.trim() ? [own] : []), ...below.map((piece) => line`${deeper}${piece}`)];
  });
}

const renderHeadline = (rows: readonly Row[]): Line[] =>
  table(rows.map((row) => [row.what ?? '', join([values(row), row.remark ? paint('dim', `  (${row.remark})`) : ''])]));

const renderSection = (section: Section): Piece[] => [
  paint('bold', section.title),
  ...renderRows(section),
  ...(section.omitted > 0 ? [paint('dim', `${INDENT}… and ${section.omitted} more (--all shows them)`)] : []),
];

/** `regressions` is given only when the exit status rests on them. With `ofLevel`, they concern only the level. */
export function renderDiff(outline: Outline, all: boolean, regressions?: readonly string[], ofLevel = false): Piece[] {
  const { runs, alerts, headline, sections, uncompared, total, setAside } = outline;
  const aside = setAside ? [paint('dim', `${setAside}${all ? '' : ' (--all shows them)'}.`)] : [];
  const allClear = uncompared.length > 0 ? 'No regression in what could be compared.' : 'No regression.';
  const paragraphs: Piece[][] = [
    table(
      runs.map(([letter = '', target = '', ...rest]) => [
        letter,
        paint('bold', target),
        ...rest.map((cell) => paint('dim', cell)),
      ]),
    ),
    alerts.map(warning),
    renderHeadline(headline),
    ...sections.map(renderSection),
    uncompared.length > 0 ? [paint('bold', 'Not compared'), ...uncompared.map((gap) => paint('dim', `  ${gap}`))] : [],
    [
      `${total}.`,
      ...aside,
      ...(regressions?.length === 0 ? [ofLevel ? 'The level did not fall.' : allClear] : []),
      ...(regressions ?? []).map((regression) => line`${paint('red', 'regression')}: ${regression}`),
    ],
  ];
  return spaced(paragraphs);
}
