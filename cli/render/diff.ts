import type { Outline, Row, Section } from '../../evidence/diff/outline/outline.ts';
import { join, type Line, line, type Piece, paint, table } from './text.ts';

const WIDTH = 110;
/** Longer values go on lines of their own, one above the other. */
const SHORT_VALUES = 52;
const TONES = { better: 'green', worse: 'red' } as const;

const toned = ({ tone }: Row, piece: Piece): Piece => (tone ? paint(TONES[tone], piece) : piece);
const isLong = ({ from = '', to = '' }: Row) => from.length + to.length > SHORT_VALUES;

function values(row: Row): Piece {
  const { from, to } = row;
  return from === undefined || to === undefined ? (from ?? to ?? '') : line`${from} → ${toned(row, paint('bold', to))}`;
}

function linesBelow(row: Row, remark: string | undefined): Piece[] {
  const stacked = isLong(row)
    ? [row.from && line`${paint('red', '−')} ${row.from}`, row.to && line`${paint('green', '+')} ${row.to}`]
    : [];
  return [
    ...stacked.flatMap((piece) => piece || []),
    ...[remark ?? [], row.notes ?? []].flat().map((note) => paint('dim', note)),
  ];
}

/** A table without its empty columns. What does not fit beside a row goes below it. */
function renderRows(rows: readonly Row[], indent: string): Line[] {
  const signWidth = rows.reduce((widest, { sign = '' }) => Math.max(widest, sign.length), 0);
  const cells = rows.map((row): Piece[] => [
    toned(row, (row.sign ?? '').padStart(signWidth)),
    row.where ?? '',
    row.what ?? '',
    isLong(row) ? '' : values(row),
  ]);
  const used = [0, 1, 2, 3].filter((column) => cells.some((row) => join([row[column] ?? '']).plain !== ''));
  const filled = cells.map((row) => used.map((column) => row[column] ?? ''));
  const bare = table(filled, indent);
  const remarked = table(
    filled.map((row, index) => [...row, paint('dim', rows[index]?.remark ?? '')]),
    indent,
  );
  const deeper = indent + ' '.repeat(signWidth > 0 ? signWidth + 4 : 2);
  return rows.flatMap((row, index) => {
    const fits = used.length === 0 || (remarked[index]?.plain.length ?? 0) <= WIDTH;
    const below = linesBelow(row, fits ? undefined : row.remark).map((piece) => line`${deeper}${piece}`);
    return [(fits ? remarked : bare)[index] ?? line``, ...below];
  });
}

const renderSection = ({ title, rows, omitted }: Section): Piece[] => [
  paint('bold', title),
  ...renderRows(rows, '  '),
  ...(omitted > 0 ? [paint('dim', `  … and ${omitted} more (--all shows them)`)] : []),
];

/** `regressions` is given only when the exit status rests on them. */
export function renderDiff(outline: Outline, all: boolean, regressions?: readonly string[]): Piece[] {
  const { runs, alerts, headline, sections, uncompared, total, setAside } = outline;
  const aside = setAside && paint('dim', all ? ` ${setAside}` : ` ${setAside.slice(0, -1)} (--all shows them).`);
  const paragraphs: Piece[][] = [
    table(
      runs.map(([letter = '', target = '', ...rest]) => [
        letter,
        paint('bold', target),
        ...rest.map((cell) => paint('dim', cell)),
      ]),
    ),
    alerts.map((alert) => line`${paint('yellow', 'warning')}: ${alert}`),
    renderRows(headline, ''),
    ...sections.map(renderSection),
    uncompared.length > 0 ? [paint('bold', 'Not compared'), ...uncompared.map((gap) => paint('dim', `  ${gap}`))] : [],
    [
      line`${total}${aside ?? ''}`,
      ...(regressions?.length === 0 ? ['No regression.'] : []),
      ...(regressions ?? []).map((regression) => line`${paint('red', 'regression')}: ${regression}`),
    ],
  ];
  return paragraphs.filter((lines) => lines.length > 0).flatMap((lines, index) => (index > 0 ? ['', ...lines] : lines));
}
