import type { Outline, Row } from '../../diff/outline/outline.ts';
import { codeSpan, escapeMarkdown, markdownTable } from './markdown.ts';
import { spaced } from './text.ts';

/** A column's head and its cell. */
const COLUMNS: readonly (readonly [string, (row: Row) => string])[] = [
  ['±', ({ sign = '' }) => escapeMarkdown(sign)],
  ['Where', ({ where = '' }) => escapeMarkdown(where)],
  ['What', ({ what = '' }) => escapeMarkdown(what)],
  ['A', ({ from = '' }) => codeSpan(from)],
  ['B', ({ to = '' }) => codeSpan(to)],
  ['Notes', ({ remark, notes = [] }) => [remark ?? [], notes].flat().map(escapeMarkdown).join('<br>')],
];

function tableOf(rows: readonly Row[]): string[] {
  const used = COLUMNS.filter(([, cell]) => rows.some((row) => cell(row) !== ''));
  if (used.length === 0) return [];
  return markdownTable(
    used.map(([head]) => head),
    rows.map((row) => used.map(([, cell]) => cell(row))),
  );
}

const bullets = (items: readonly string[], label = '') => items.map((item) => `- ${label}${escapeMarkdown(item)}`);

/** For a pull request. `regressions` is given only when the exit status rests on them. */
export function renderDiffMarkdown(outline: Outline, regressions: readonly string[] = []): string[] {
  const { runs, alerts, headline, sections, uncompared, total, setAside } = outline;
  const targets = [...new Set(runs.map(([, target = '']) => escapeMarkdown(target)))].join(' → ');
  const paragraphs = [
    [`### ${targets}: ${total.toLowerCase()}`],
    runs.map(([letter, , started, id = '']) => `- ${letter}: ${started}, ${codeSpan(id)}`),
    [...bullets(alerts, '**Warning:** '), ...bullets(regressions, '**Regression:** ')].map((item) => `> ${item}`),
    tableOf(headline.map((row) => ({ ...row, from: row.from ?? row.to }))),
    ...sections.flatMap(({ title, rows, omitted }) => [
      [`#### ${title}`],
      tableOf(rows),
      omitted > 0 ? [`… and ${omitted} more.`] : [],
    ]),
    uncompared.length > 0 ? ['#### Not compared', '', ...bullets(uncompared)] : [],
    setAside ? [`${setAside}.`] : [],
  ];
  return spaced(paragraphs);
}
