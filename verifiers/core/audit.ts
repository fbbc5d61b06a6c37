import { sumOfRungs } from '../../rubric/score.ts';
import { type AuditReport, type CheckId, type CheckReport, isBelow, type Level } from '../../schema/report.ts';
import { checkBasis } from './basis.ts';
import type { CheckResult } from './findings.ts';
import { checkIntegrity } from './integrity.ts';
import { levelOf } from './level.ts';
import { checkLog } from './log.ts';
import { checkNotary } from './notary.ts';
import { closingLine, outcomeOf } from './outcome.ts';
import { checkRubric } from './rubric.ts';
import type { CoreRun } from './run.ts';
import { checkSchema } from './schema.ts';
import { checkScore } from './score.ts';
import { checkSignature, signerOf } from './signature.ts';
import { checkTask } from './task.ts';
import { checkTime } from './time.ts';
import type { Trust } from './trust.ts';
import { checkVerdict } from './verdict.ts';

type Step = readonly [CheckId, (run: CoreRun, trust: Trust) => CheckResult | Promise<CheckResult>];

const CORE_CHECKS: readonly Step[] = [
  ['integrity', checkIntegrity],
  ['schema', checkSchema],
  ['rubric', checkRubric],
  ['score', checkScore],
  ['verdict', checkVerdict],
  ['task', checkTask],
  ['basis', checkBasis],
  ['signature', checkSignature],
  ['log', checkLog],
  ['time', checkTime],
  ['notary', checkNotary],
];

export interface AuditRules extends Trust {
  /** Any warning or unchecked check makes the outcome `incomplete`. */
  readonly strict?: boolean | undefined;
  /** A lower level makes the outcome `incomplete`. */
  readonly require?: Level | undefined;
}

type CoreReport = Omit<AuditReport, 'quotes' | 'versions'>;

/** Builds the report from the checks' results. `remarks` are sentences for the closing line. */
export function reportOf(
  run: CoreRun,
  checks: CheckReport[],
  rules: AuditRules,
  remarks: readonly string[],
): CoreReport {
  const { strict = false, require: wanted } = rules;
  const checked = outcomeOf(checks, strict);
  const isNotarised = checks.some(({ id, status }) => id === 'notary' && status === 'pass');
  const { level, meaning, ...grounds } = levelOf(run, isNotarised);
  const isVerified = checked === 'verified';
  const isShort = isVerified && wanted !== undefined && isBelow(level, wanted);
  const outcome = isShort ? 'incomplete' : checked;
  const onLevel = isVerified
    ? [isShort ? `The level is ${level}, and you require ${wanted}.` : `The level is ${level}.`]
    : [];
  const signer = signerOf(run) ?? null;
  const { target, judgement, rubricPin, scorecard, publishedScore } = run.assessment;
  return {
    run: run.id,
    outcome,
    level: isVerified ? level : null,
    grounds: { meaning: isVerified ? meaning : null, ...grounds },
    summary: closingLine(outcome, checks, signer, [...onLevel, ...remarks]),
    target: target ?? null,
    verdict: judgement.verdict ?? null,
    blocker: judgement.blocker ?? null,
    rubric: rubricPin ?? null,
    profile: run.profile?.sha256 ?? null,
    signer,
    score: { rungs: sumOfRungs(judgement), total: scorecard?.total ?? null, published: publishedScore ?? null },
    checks,
  };
}

/** Runs the core's checks alone, each whatever the others find. */
export async function auditCore(run: CoreRun, rules: AuditRules = {}): Promise<CoreReport> {
  const checks: CheckReport[] = [];
  for (const [id, check] of CORE_CHECKS) checks.push({ id, ...(await check(run, rules)) });
  return reportOf(run, checks, rules, ['Only the core ran: the transcript and secrets were not checked.']);
}
