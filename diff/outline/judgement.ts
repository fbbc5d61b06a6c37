import { repeatsWording } from '../../evidence/proof.ts';
import { isBelow } from '../../schema/report.ts';
import { shortDigest, signed } from '../../schema/words.ts';
import { type Change, PUBLISHED_SCORE, type RunDiff, type RunSummary, type ScorePart, type Sides } from '../model.ts';
import { type Row, type Section, sentence, toneOf } from './row.ts';

/** "a → b", or the one text if they are equal or only one is known. */
const arrow = (from?: string | null, to?: string | null) =>
  [...new Set([from, to])].filter(Boolean).join(' → ') || undefined;

function levelRows({ from, to }: Sides<RunSummary>): Row[] {
  if (!from.level && !to.level) return [];
  const [before, after] = [from.level ?? `none (${from.outcome})`, to.level ?? `none (${to.outcome})`];
  const row = { what: 'level', to: after, remark: to.meaning ?? undefined };
  return [before === after ? row : { ...row, from: before, tone: isBelow(to.level, from.level) ? 'worse' : 'better' }];
}

const profileName = ({ profile }: RunSummary): string => (profile ? shortDigest(profile) : 'none');

/** The verdict, the score and the level are always shown, moved or not. */
export function headlineRows({ from, to, changes, score }: RunDiff): Row[] {
  const changed = (kind: Change['kind']) => changes.find((change) => change.kind === kind);
  const row = (what: 'verdict' | 'blocker' | 'score' | 'published' | 'rungs', none: string): Row[] => {
    const [before, after] = [String(from[what] ?? none), String(to[what] ?? none)];
    if (before !== after) return [{ what, from: before, to: after }];
    return from[what] === null ? [] : [{ what, to: after }];
  };
  const moved = (rows: Row[], points: number | null, more?: string) =>
    rows.map((row) =>
      points ? { ...row, tone: toneOf(points), remark: more ? `${signed(points)}, ${more}` : signed(points) } : row,
    );
  const rungsMoved = from.rungs === null || to.rungs === null ? null : to.rungs - from.rungs;
  const rubric = changed('rubric');
  const [nameA, nameB] = [rubric?.wording?.from, rubric?.wording?.to];
  const name = (side: 'from' | 'to') =>
    nameA && nameB && nameA !== nameB ? rubric?.wording?.[side] : shortDigest(String(rubric?.[side]));
  return [
    ...row('verdict', 'unknown'),
    ...row('blocker', changed('blocker') ? 'none' : 'unknown'),
    ...moved(row('score', 'unknown'), score.points, from.band === to.band ? undefined : arrow(from.band, to.band)),
    ...(changes.some(({ kind, subject }) => kind === 'score' && subject === PUBLISHED_SCORE)
      ? row('published', 'unknown')
      : []),
    ...(score.points === null ? moved(row('rungs', 'unknown'), rungsMoved) : []),
    ...levelRows({ from, to }),
    ...(rubric ? [{ what: 'rubric', from: name('from') ?? '', to: name('to') ?? '' }] : []),
    ...(changed('profile') ? [{ what: 'profile', from: profileName(from), to: profileName(to) }] : []),
  ];
}

const ADJUSTMENTS = { bonus: ['withheld', 'awarded'], finding: ['not found', 'found'] } as const;

function reasonsOf({ reasons, wording }: Change, whole: boolean): string[] {
  return (['from', 'to'] as const).flatMap((side) => {
    const reason = reasons?.[side];
    if (!reason || repeatsWording(reason, wording?.[side])) return [];
    return `${side === 'from' ? 'A' : 'B'}: ${sentence(reason, whole)}`;
  });
}

const boundOf = (letter: string, { raw, score }: RunSummary): string[] =>
  raw === null || score === null || raw === score
    ? []
    : [`${letter} earned ${raw}, ${raw > score ? 'capped at' : 'raised to'} ${score}`];

function partRow(diff: RunDiff, { kind, subject, points }: ScorePart, whole: boolean): Row {
  const row = { sign: signed(points), tone: toneOf(points), what: subject };
  if (kind === 'bound') return { ...row, remark: [...boundOf('A', diff.from), ...boundOf('B', diff.to)].join('; ') };
  const change = diff.changes.find((change) => change.kind === kind && change.subject === subject);
  if (!change) return { ...row, remark: 'the rubric changed its worth' };
  const show = (value: Change['from']) =>
    kind === 'rung' ? String(value ?? 'none') : ADJUSTMENTS[kind][value ? 1 : 0];
  const wording = arrow(change.wording?.from, change.wording?.to);
  const repriced = kind === 'rung' && wording && change.wording?.from === change.wording?.to;
  const remark = repriced ? `${wording}: the rubric changed its worth` : wording;
  return { ...row, from: show(change.from), to: show(change.to), remark, notes: reasonsOf(change, whole), change };
}

function splitRows({ score: { split } }: RunDiff): Row[] {
  if (!split) return [];
  if ('impossible' in split) return [{ remark: `cannot be told apart: ${split.impossible}` }];
  const part = (what: string, points: number, remark: string) => ({
    sign: signed(points),
    tone: toneOf(points),
    what,
    remark,
  });
  return [
    part('the target', split.target, `both runs scored by ${split.under}`),
    part('the rubric', split.rubric, 'what the change of rubric did'),
  ];
}

export function scoreSections(diff: RunDiff, whole: boolean): Section[] {
  const { points, parts } = diff.score;
  const rows = parts.map((part) => partRow(diff, part, whole));
  const rest = parts.reduce((left, part) => left - (part.points ?? 0), points ?? 0);
  if (points !== null && rest !== 0)
    rows.push({ sign: signed(rest), what: 'other', remark: 'a score is as published, and could not be recomputed' });
  const title = points === null ? 'Rungs and bonuses' : points === 0 ? 'Why the score stayed' : 'Why the score moved';
  return [
    { title, rows, omitted: 0 },
    { title: 'Target or rubric', rows: splitRows(diff), omitted: 0 },
  ];
}
