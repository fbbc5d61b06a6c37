import { type Proof, repeatsWording, taskWording } from '../../evidence/proof.ts';
import type { RunExplanation } from '../../operations/explain.ts';
import { excerpt, listOf, shortDigest, shortId } from '../../schema/words.ts';
import type { Doubts } from '../../verifiers/doubts.ts';
import { headline } from './outcome.ts';
import { renderProfile, renderProof } from './proof.ts';
import { type Piece, paint, table, wrap } from './text.ts';

const WORDING_WIDTH = 78;

const BASES = {
  pinned: '',
  auditor: ', by your restatement',
  shipped: ", by probeseal's partial restatement",
  none: ", which is not at hand in probeseal's shape",
};

export const describeDoubts = ({ failed, purged, retracted }: Doubts): string[] => [
  ...(failed.length > 0 ? [`fails its audit on ${listOf(failed)}`] : []),
  ...(purged.length > 0 ? [`had ${listOf(purged, 3)} purged`] : []),
  ...(retracted ? ['was retracted'] : []),
];

const wording = (text: string): string[] => wrap(excerpt(text, 2000), WORDING_WIDTH);

/** A row of the sum, with the rubric's wording beside it and below that the transcript's reason and the evidence. */
function rows(
  name: Piece,
  points: string,
  note: string,
  label: string | null,
  reason: string | null = null,
  proof: readonly Proof[] | null = null,
): Piece[][] {
  const [first = '', ...rest] = [
    ...wording(label ?? ''),
    ...wording(reason && !repeatsWording(reason, label) ? `why: ${reason}` : '').map((text) => paint('dim', text)),
    ...renderProof(proof),
  ];
  return [[name, points.padStart(4), paint('dim', note), first], ...rest.map((text) => ['', '', '', text])];
}

function sumOf(run: RunExplanation): Piece[][] {
  const was = new Map(run.whatIf?.changes.filter(({ from, to }) => from !== to).map(({ name, from }) => [name, from]));
  const named = (name: string, shown = name) => (was.has(name) ? paint('yellow', `${shown} *`) : shown);
  const adjustments = (lines: RunExplanation['bonuses'], noun: string, sign: string, idle: string) =>
    lines.flatMap(({ id, points, counted, label, reason, proof }) =>
      rows(
        named(id, `${noun} ${id}`),
        counted ? `${sign}${points ?? '?'}` : '0',
        counted ? '' : idle,
        label,
        reason,
        counted || proof?.length ? proof : null,
      ),
    );
  const { raw, cap, max, total } = run;
  const bound = (name: string, limit: number | null, label: string) =>
    limit === null
      ? []
      : rows(name, String(limit), raw !== null && raw > limit && total === limit ? 'applies' : '', label);
  return [
    ...run.rungs.flatMap(({ dimension, points, ladder, label, reason, proof }) => {
      const top = run.max === null ? undefined : ladder.at(-1)?.points;
      return rows(named(dimension), String(points ?? '?'), top === undefined ? '' : `of ${top}`, label, reason, proof);
    }),
    ...rows(paint('bold', 'rungs'), String(run.rungTotal ?? '?'), '', null),
    ...adjustments(run.bonuses, 'bonus', '+', 'withheld'),
    ...adjustments(run.findings, 'finding', '−', 'not found'),
    ...bound('cap', cap, `The most that a ${run.verdict} run can score`),
    ...bound('maximum', cap === null || (max !== null && max < cap) ? max : null, 'The most that any run can score'),
    ...rows(paint('bold', 'score'), String(total ?? '?'), '', run.arithmetic),
    ...(run.band === null ? [] : rows('band', '', '', run.band)),
  ];
}

function verdictRows({ proof: { task, blocker }, blocker: kind }: RunExplanation): Piece[][] {
  return [
    ...(task ? rows('task', '', '', taskWording({ blocker }), null, task) : []),
    ...(blocker ? rows(kind ? `blocker ${kind}` : 'verdict', '', '', 'What stopped the task', null, blocker) : []),
  ];
}

function closing(run: RunExplanation): Piece[] {
  const { whatIf, published, total, rubric } = run;
  const notes: Piece[] = run.objections.map((objection) =>
    paint('yellow', `The rubric would not accept this: ${objection}.`),
  );
  if (whatIf)
    notes.push(`* Supposed. The run itself ${whatIf.actual === null ? 'has no total' : `scores ${whatIf.actual}`}.`);
  else if (published !== null) notes.push(`The published score is ${published === total ? 'the same' : published}.`);
  if (rubric.basis === 'none' || rubric.basis === 'shipped')
    notes.push(
      'For a total, pass the pinned rubric with --rubric FILE, or a restatement of it with --restatement FILE.',
    );
  notes.push(...renderProfile(run.profile));
  const doubts = describeDoubts(run);
  if (doubts.length > 0) notes.push(paint('red', `This run ${listOf(doubts)}. See "probeseal audit".`));
  return notes.length > 0 ? ['', ...notes] : [];
}

export function renderExplanation(run: RunExplanation): Piece[] {
  const { whatIf, rubric } = run;
  const pin =
    rubric.sha256 &&
    `${rubric.basis === 'pinned' && rubric.title ? `${rubric.title}, ` : ''}${shortDigest(rubric.sha256)}`;
  const changes = whatIf?.changes.map(({ name, from, to }) => `${name} ${from} → ${to}`);
  return [
    ...(changes ? [paint('yellow', `WHAT IF ${changes.join(', ')} (this is not the run's score)`)] : []),
    paint('bold', headline(run.target, run.verdict, run.total, run.blocker)),
    paint('dim', `run ${shortId(run.run)}; ${pin ? `rubric ${pin}${BASES[rubric.basis]}` : 'no rubric is pinned'}`),
    '',
    ...table([...sumOf(run), ...verdictRows(run)], '  '),
    ...closing(run),
  ];
}
