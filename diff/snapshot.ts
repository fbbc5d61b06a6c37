// What is kept of a run so that it can be set against another without reading either again.
import type { ConnectionOutcome } from '../evidence/proxy/log.ts';
import type { Run } from '../evidence/run.ts';
import { lookUp } from '../rubric/names.ts';
import type { VerdictRule } from '../schema/generated/rubric.ts';
import type { AuditReport, Level, Outcome } from '../schema/report.ts';
import { scrubDeep, scrubKeys } from '../secrets/scrub.ts';
import { rubricName, settlesBlocker } from './judgement.ts';
import { type Scoring, scoringOf } from './scoring.ts';

/** Plain JSON. `null` stands for what the run does not state. */
export interface Snapshot {
  readonly outcome: Outcome;
  readonly level: Level | null;
  readonly verdict: string | null;
  /** Each verdict of the run's rubric: -1 if it is worse than the run's own, 1 if better, else 0. */
  readonly verdictOrder: Readonly<Record<string, number>>;
  readonly blocker: string | null;
  /** Whether the run gives a blocker or says that it has none. */
  readonly blockerKnown: boolean;
  /** The recomputed score or, failing that, the published one. */
  readonly score: number | null;
  readonly band: string | null;
  readonly rungs: Readonly<Record<string, number>>;
  readonly bonuses: readonly string[];
  readonly findings: readonly string[];
  /** The sha256 that the run pins, and that rubric's name and version. */
  readonly rubric: string | null;
  readonly rubricTitle: string | null;
  /** How far each host's connections got. */
  readonly hosts: Readonly<Record<string, ConnectionOutcome>>;
  /** Whether the run's logs would show such a connection, had it been made. Some hold only refusals. */
  readonly logs: { readonly blocked: boolean; readonly others: boolean };
}

const sum = (bounds = {}) => Object.values<number>(bounds).reduce((total, bound) => total + bound, 0);
const UNBOUNDED = Number.MAX_SAFE_INTEGER;

/** What a verdict allows and demands, most telling first. A cap of unknown height is still lower than none. */
const rankOf = ({ task_passed, cap, at_least, at_most, needs_blocker }: VerdictRule): number[] => [
  Number(task_passed === true),
  cap === undefined ? UNBOUNDED : (cap ?? Number.NaN),
  Number(cap === undefined),
  sum(at_least),
  at_most ? sum(at_most) : UNBOUNDED,
  Number(needs_blocker !== true),
];

function verdictOrderOf({ rubric, judgement }: Scoring): Snapshot['verdictOrder'] {
  const own = lookUp(rubric?.verdicts, judgement.verdict);
  if (!own) return {};
  const ranks = rankOf(own);
  const orderOf = (rule: VerdictRule) =>
    Math.sign(rankOf(rule).reduce((order, rank, index) => order || rank - (ranks[index] ?? 0) || 0, 0));
  return Object.fromEntries(Object.entries(rubric?.verdicts ?? {}).map(([name, rule]) => [name, orderOf(rule)]));
}

/** A host counts as reached if any connection to it succeeded, whatever happened to the others. */
const FURTHEST_FIRST: readonly ConnectionOutcome[] = ['allowed', 'failed', 'blocked'];

function trafficOf({ egress }: Run): Pick<Snapshot, 'hosts' | 'logs'> {
  const sources = egress.periods.flatMap(({ sources }) =>
    sources.map(({ quote, session }) => ({ extent: quote?.extent ?? 'whole', session })),
  );
  return {
    hosts: Object.fromEntries(
      egress.hosts.map((tally) => [tally.host, FURTHEST_FIRST.find((outcome) => tally[outcome] > 0) ?? 'unknown']),
    ),
    logs: {
      blocked: sources.some(({ extent }) => extent !== 'part'),
      others: sources.some(({ extent, session }) => extent === 'whole' && session.showsAllowed),
    },
  };
}

/** With the run's secrets still in it. */
export function unscrubbedSnapshot(run: Run, { outcome, level }: AuditReport, scoring: Scoring): Snapshot {
  const { judgement, scorecard, total, rubricPin } = scoring;
  return {
    outcome,
    level,
    verdict: judgement.verdict ?? null,
    verdictOrder: verdictOrderOf(scoring),
    blocker: judgement.blocker ?? null,
    blockerKnown: settlesBlocker(scoring),
    score: total,
    band: scorecard?.band ?? null,
    rungs: Object.fromEntries(judgement.rungs),
    bonuses: judgement.bonuses,
    findings: judgement.findings,
    rubric: rubricPin ?? null,
    rubricTitle: rubricName(scoring) ?? null,
    ...trafficOf(run),
  };
}

export function snapshotOf(run: Run, report: AuditReport): Snapshot {
  const snapshot = scrubDeep(unscrubbedSnapshot(run, report, scoringOf(run)), run.scrub);
  return {
    ...snapshot,
    verdictOrder: scrubKeys(snapshot.verdictOrder, run.scrub),
    rungs: scrubKeys(snapshot.rungs, run.scrub),
    hosts: scrubKeys(snapshot.hosts, run.scrub),
  };
}
