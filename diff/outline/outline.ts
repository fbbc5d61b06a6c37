// A diff in the words and the order in which a person reads it. The terminal, Markdown and HTML only lay this out.

import { append } from '../../evidence/groups.ts';
import { plural, shortId, signed } from '../../schema/words.ts';
import type { ChangeKind, Ignored, NoiseRule, RunDiff, RunSummary } from '../model.ts';
import { foldedRows, hostRow, stepRow, taskRow, valueRow } from './evidence.ts';
import { headlineRows, scoreSections } from './judgement.ts';
import type { Row, Section } from './row.ts';

export type { Row, Section } from './row.ts';

export interface Outline {
  /** For each run: its letter, target, start and short id. */
  readonly runs: readonly (readonly string[])[];
  /** Damage first. They go above everything else. */
  readonly alerts: readonly string[];
  readonly headline: readonly Row[];
  readonly sections: readonly Section[];
  readonly uncompared: readonly string[];
  /** Such as "3 changes" and "Set aside: 14 ids, 8 times". */
  readonly total: string;
  readonly setAside: string | undefined;
}

const LONGEST_PATH = 56;
const MOST_ROWS = 20;
const MOST_ROWS_OF_A_PLACE = 6;

const NOISE_NOUNS: Record<NoiseRule, [one: string, many?: string]> = {
  id: ['id'],
  time: ['time'],
  latency: ['latency', 'latencies'],
  counter: ['counter'],
  cookie: ['cookie'],
  mask: ['mask'],
  transport: ['transport detail'],
  option: ['by --ignore', 'by --ignore'],
};

/** A path says most at its end. */
const shortened = (path = ''): string =>
  path.length > LONGEST_PATH ? `${path.slice(0, 16)}…${path.slice(17 - LONGEST_PATH)}` : path;

/** One noisy body must not push every other step out of view. */
function shareOut(rows: readonly Row[]): Row[] {
  const places = new Map<string | Row, Row[]>();
  for (const row of rows) append(places, row.where || row, row);
  return [...places].flatMap(([where, own]) => {
    if (own.length <= MOST_ROWS_OF_A_PLACE + 1) return own;
    return [
      ...own.slice(0, MOST_ROWS_OF_A_PLACE),
      { where: String(where), what: `… and ${own.length - MOST_ROWS_OF_A_PLACE} more` },
    ];
  });
}

function capped({ title, rows }: Pick<Section, 'title' | 'rows'>): Section {
  const fair = rows.length > MOST_ROWS ? shareOut(rows) : rows;
  const shown = fair
    .slice(0, MOST_ROWS)
    .map((row) => ({ ...row, where: shortened(row.where), what: shortened(row.what) }));
  return { title, rows: shown, omitted: fair.length - shown.length };
}

function noiseSections(ignored: readonly Ignored[]): Section[] {
  const timings = ignored
    .filter(({ kind }) => kind === 'step')
    .map(({ steps, from, to }): Row => {
      const [before, after] = [Math.round(Number(from)), Math.round(Number(to))];
      return {
        where: steps?.[0] ?? '',
        from: `${before} ms`,
        to: `${after} ms`,
        remark: `${signed(after - before)} ms`,
      };
    });
  const rest = ignored.filter(({ kind }) => kind !== 'step');
  return [
    { title: 'Latency', rows: timings, omitted: 0 },
    {
      title: 'Set aside',
      rows: rest.map((one) => ({ ...valueRow(one, false), sign: one.rule })),
      listing: true,
      omitted: 0,
    },
  ];
}

function setAsideOf({ ignored, unlisted }: RunDiff): string | undefined {
  const counts = Object.entries(NOISE_NOUNS).flatMap(([rule, nouns]) => {
    const count = ignored.filter((one) => one.rule === rule).length + (unlisted[rule as NoiseRule] ?? 0);
    return count > 0 ? plural(count, ...nouns) : [];
  });
  return counts.length > 0 ? `Set aside: ${counts.join(', ')}` : undefined;
}

export const shortTime = (started: string | null): string => started?.slice(0, 16).replace('T', ' ') ?? 'undated';

const runRow = (letter: string, { target, started, run }: RunSummary) => [
  letter,
  target ?? 'unknown target',
  started ? `${shortTime(started)} UTC` : 'undated',
  shortId(run),
];

/** With `all`, nothing is cut or folded, and the noise is listed too. */
export function outlineOf(diff: RunDiff, all = false): Outline {
  const of = (...kinds: ChangeKind[]) => diff.changes.filter(({ kind }) => kinds.includes(kind));
  const values = (kind: ChangeKind) => (all ? of(kind).map((change) => valueRow(change, true)) : foldedRows(of(kind)));
  const evidence = [
    { title: 'Task', rows: of('task').map(taskRow) },
    { title: 'Steps', rows: of('step', 'status').map(stepRow) },
    { title: 'Headers', rows: values('header') },
    { title: 'Bodies', rows: values('body') },
    { title: 'Hosts', rows: of('egress').map(hostRow) },
  ].map((section) => (all ? { ...section, omitted: 0 } : capped(section)));
  const sections = [...scoreSections(diff, all), ...evidence, ...(all ? noiseSections(diff.ignored) : [])];
  const changes = diff.changes.length + (diff.unlisted.changes ?? 0);
  const count = changes === 0 ? 'No changes' : plural(changes, 'change');
  const scope =
    diff.damage.length > 0 ? ' in what is intact' : diff.uncompared.length > 0 ? ' in what could be compared' : '';
  return {
    runs: [runRow('A', diff.from), runRow('B', diff.to)],
    alerts: [...diff.damage, ...diff.warnings],
    headline: headlineRows(diff),
    sections: sections.filter(({ rows }) => rows.length > 0),
    uncompared: diff.uncompared,
    total: count + scope,
    setAside: setAsideOf(diff),
  };
}
