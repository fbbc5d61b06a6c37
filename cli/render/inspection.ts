import type { BodyView, ExchangeView } from '../../operations/inspect/exchanges.ts';
import type { ClaimsView, FileKind, Inspection } from '../../operations/inspect/inspection.ts';
import { type Rubric, titleOf } from '../../rubric/read.ts';
import { excerpt, formatSize } from '../../schema/words.ts';
import { heads, line, type Piece, paint, table } from './text.ts';

const KINDS: Record<FileKind, string> = {
  bundle: 'a bundle',
  transcript: 'a transcript',
  entry: 'an entry',
  rubric: 'a rubric',
  'proxy-log': 'a proxy log',
  headers: 'response headers',
  trace: 'a curl trace',
  har: 'a HAR file',
  'agent-log': "an agent's log",
  'step-lines': 'step lines',
  response: 'a response',
  json: 'a JSON body',
  output: "a step's output",
  other: 'a file that no check reads',
};

type Fact = readonly [name: string, value: string | number | null | undefined];

const facts = (rows: readonly Fact[]): Piece[] =>
  table(rows.flatMap(([name, value]) => ((value ?? '') === '' ? [] : [[paint('dim', name), String(value)]])));

const claimFacts = (claims: ClaimsView): Fact[] => [
  ['target', claims.target],
  ['verdict', claims.verdict],
  ['blocker', claims.blocker],
  ['rungs', claims.rungs.map(({ dimension, points }) => `${dimension} ${points}`).join(', ')],
  ['bonuses', claims.bonuses.join(', ')],
  ['findings', claims.findings.join(', ')],
  ['score', claims.score],
  ['rubric', claims.rubric],
  ['start', claims.start],
  ['end', claims.end],
  ...claims.conditions.map((condition): Fact => ['pass when', condition]),
];

const priced = (rules: Readonly<Record<string, { points: number | null }>> = {}, sign = '+'): string =>
  Object.entries(rules)
    .map(([name, { points }]) => `${name} ${sign}${points ?? '?'}`)
    .join(', ');

const rubricFacts = (rubric: Rubric): Fact[] => [
  ['name', titleOf(rubric)],
  ['maximum', rubric.max],
  ...Object.entries(rubric.dimensions).map(
    ([name, { rungs }]): Fact => ['rungs', `${name}: ${rungs.map(({ points }) => points).join(', ')}`],
  ),
  ['bonuses', priced(rubric.bonuses)],
  ['findings', priced(rubric.findings, '-')],
  ['verdicts', Object.keys(rubric.verdicts ?? {}).join(', ')],
  ['blockers', Object.keys(rubric.blockers ?? {}).join(', ')],
];

const statusOf = ({ status, exit }: ExchangeView): string =>
  status !== null ? String(status).padStart(3, '0') : exit === null ? '' : `exit ${exit}`;

const timeOf = ({ durationMs }: ExchangeView): string => (durationMs === null ? '' : `${Math.round(durationMs)} ms`);

function formOf(body: BodyView | null): string {
  if (!body) return '';
  const form = { json: 'JSON', text: 'text', unread: 'binary or too large' }[body.form];
  return `${form}${body.elided ? ', elided' : ''}${body.cut ? ', cut short' : ''}${body.duplicates.length > 0 ? `, repeats ${body.duplicates[0]}` : ''}`;
}

const exchangeFacts = (exchange: ExchangeView): Fact[] => [
  ['step', exchange.step],
  ['request', exchange.command],
  ['url', exchange.url],
  ['status', statusOf(exchange)],
  ['took', timeOf(exchange)],
  ['at', exchange.at],
  ['body', formOf(exchange.body)],
];

const titled = (names: string[], rows: readonly (readonly Piece[])[]): Piece[] =>
  rows.length === 0 ? [] : ['', ...table([heads(...names), ...rows])];

function contents({ headers, body }: ExchangeView): Piece[] {
  const values = body?.values.map(({ path, value }) => [excerpt(path, 60), value]) ?? [];
  return [
    ...titled(
      ['HEADER', 'VALUE'],
      headers.map(({ name, value }) => [name, excerpt(value, 100)]),
    ),
    ...titled(['POINTER', 'VALUE'], body?.more ? [...values, ['…']] : values),
  ];
}

export function renderInspection(inspection: Inspection): Piece[] {
  const { file, kind, size, sha256, encoding, notes, run, claims, rubric, steps = [], hosts } = inspection;
  const single = steps.length === 1 && !claims ? steps[0] : undefined;
  const stepRows = steps.map((step) => [
    step.step ?? '-',
    statusOf(step),
    timeOf(step),
    formOf(step.body),
    excerpt(step.command ?? '', 60),
  ]);
  const hostRows = hosts?.map(({ host, allowed, blocked, failed, unknown }) => [
    host,
    allowed,
    blocked,
    failed,
    unknown,
  ]);
  return [
    line`${paint('bold', file)}: ${KINDS[kind]}, ${formatSize(size)}${encoding && encoding !== 'utf-8' ? `, ${encoding}` : ''}`,
    ...facts([
      ['sha256', sha256],
      ['run', run],
      ...(claims ? claimFacts(claims) : []),
      ...(rubric ? rubricFacts(rubric) : []),
      ...(single ? exchangeFacts(single) : []),
      ...notes.map((note): Fact => ['note', note]),
      ['note', hosts?.length === 0 ? 'it shows no connection' : null],
    ]),
    ...(single ? contents(single) : titled(['STEP', 'STATUS', 'TOOK', 'BODY', 'REQUEST'], stepRows)),
    ...titled(['HOST', 'ALLOWED', 'BLOCKED', 'FAILED', 'UNKNOWN'], hostRows ?? []),
  ];
}
