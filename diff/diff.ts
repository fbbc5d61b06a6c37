import type { Run } from '../evidence/run.ts';
import { ProbesealError } from '../schema/errors.ts';
import { scrubDeep } from '../secrets/scrub.ts';
import type { Audited } from '../verifiers/audit.ts';
import { damageOf } from '../verifiers/core/damage.ts';
import { outcomeAndLevelOf } from '../verifiers/levels.ts';
import { ChangeCollector } from './collector.ts';
import { compareOtherFiles } from './files.ts';
import { compareHosts } from './hosts.ts';
import { compareJudgements } from './judgement.ts';
import { compareLevels } from './level.ts';
import { MOST_LISTED } from './listing.ts';
import { CHANGE_KINDS, type Change, type DiffRules, type RunDiff, type Sides } from './model.ts';
import { Overrides } from './overrides.ts';
import { compareVerdicts, findRegressions, losesVerdict } from './regressions.ts';
import { explainMove } from './score.ts';
import { scoringOf, summaryOf } from './scoring.ts';
import { unscrubbedSnapshot } from './snapshot.ts';
import { compareSteps } from './steps.ts';
import { compareTasks } from './task.ts';
import { Comparer } from './values.ts';
import { warningsAbout } from './warnings.ts';

const MOST_DETAILS = 20;

const ofBoth = ({ from, to }: Sides<Run>, read: (run: Run) => string[]): string[] => [
  ...read(from).map((text) => `run A: ${text}`),
  ...read(to).map((text) => `run B: ${text}`),
];

const byKind = (one: Change, other: Change) => CHANGE_KINDS.indexOf(one.kind) - CHANGE_KINDS.indexOf(other.kind);

/** Says so if the runs are of different targets. */
function mismatchOf({ from, to }: Sides<Run>): string | undefined {
  const [a, b] = [from.assessment.target, to.assessment.target];
  return a && b && a !== b ? `the runs are of different targets, "${a}" and "${b}"` : undefined;
}

function refuse(damage: readonly string[], mismatch: string | undefined, scrub: (text: string) => string): void {
  if (damage.length > 0) {
    throw new ProbesealError('damaged', 'the evidence is damaged, so a diff of it could mislead', {
      details: damage.slice(0, MOST_DETAILS).map(scrub),
      hint: 'Get a good copy ("probeseal audit" says more), or compare what is intact with --force.',
    });
  }
  if (mismatch) throw new ProbesealError('usage', scrub(mismatch), { hint: 'To compare them anyway, add --force.' });
}

interface Options extends DiffRules {
  /** Leaves `ignored` empty. Listing the noise is much of the work of a diff. */
  readonly omitIgnored?: boolean;
}

/** What changed from one run to the next, and why the score moved. The result holds no secret that either run knows. */
export function diffRuns(earlier: Audited, later: Audited, options: Options = {}): RunDiff {
  const [a, b] = [earlier.run, later.run];
  const runs = { from: a, to: b };
  const scrub = (text: string) => a.scrub(b.scrub(text));
  const overrides = new Overrides(options);
  const [damage, mismatch] = [ofBoth(runs, damageOf), mismatchOf(runs)];
  if (!options.force) refuse(damage, mismatch, scrub);

  const scorings = { from: scoringOf(a, b), to: scoringOf(b, a) };
  const summaries = {
    from: summaryOf(a, scorings.from, outcomeAndLevelOf(earlier.report)),
    to: summaryOf(b, scorings.to, outcomeAndLevelOf(later.report)),
  };
  const snapshots = {
    from: unscrubbedSnapshot(a, earlier.report, scorings.from),
    to: unscrubbedSnapshot(b, later.report, scorings.to),
  };
  const comparer = new Comparer({ from: a.timeline.start, to: b.timeline.start }, overrides);
  const collector = new ChangeCollector(comparer, scrub, options.omitIgnored);
  compareJudgements(collector, scorings);
  compareLevels(collector, runs, summaries);
  compareTasks(collector, runs, compareSteps(collector, runs));
  compareOtherFiles(collector, runs);
  if (a.egress.periods.length + b.egress.periods.length === 0) collector.skip('the hosts', 'unknown in both runs');
  const hosts = compareHosts(snapshots);
  for (const change of hosts.changes) collector.add(change);
  for (const { host, where } of hosts.unsettled)
    collector.skip(host, `hosts that the logs can neither confirm nor rule out in ${where}`);
  const { changes, ignored, uncompared } = collector.close();

  const unordered = changes.some(({ kind }) => kind === 'verdict') && compareVerdicts(snapshots) === undefined;
  const warnings = [
    ...(mismatch ? [mismatch] : []),
    ...ofBoth(runs, warningsAbout),
    ...(losesVerdict(summaries) ? ['run B states no verdict, so a worse one cannot be ruled out'] : []),
    ...(unordered ? ['no rubric at hand knows both verdicts, so neither counts as the worse'] : []),
    ...(comparer.exhausted()
      ? ['the lists differ too much to pair every item by content; some were paired in order']
      : []),
    ...(comparer.unlisted.changes ? [`only the first ${MOST_LISTED} changes of a body are listed`] : []),
    ...overrides.unused(),
  ];
  const diff: RunDiff = {
    ...summaries,
    changes: changes.sort(byKind),
    score: explainMove(scorings),
    regressions: findRegressions(snapshots, changes),
    damage,
    warnings,
    uncompared,
    ignored,
    unlisted: comparer.unlisted,
  };
  return scrubDeep(diff, scrub);
}
