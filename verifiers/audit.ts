import type { Run } from '../evidence/run.ts';
import { sumOfRungs } from '../rubric/score.ts';
import type { AuditReport, CheckId, CheckReport } from '../schema/report.ts';
import { VERSION } from '../schema/version.ts';
import { SECRET_RULES_VERSION } from '../secrets/scan.ts';
import { scrubDeep } from '../secrets/scrub.ts';
import type { Check } from './check.ts';
import { checkClaims } from './claims.ts';
import { checkEgress } from './egress.ts';
import { checkIntegrity } from './integrity.ts';
import { checkLog } from './log.ts';
import { closingLine, outcomeOf } from './outcome.ts';
import { checkRedaction } from './redaction.ts';
import { checkRubric } from './rubric.ts';
import { checkSafety } from './safety.ts';
import { checkSchema } from './schema.ts';
import { checkScore } from './score.ts';
import { checkSignature, signerOf } from './signature.ts';
import { checkSteps } from './steps.ts';
import { checkTask } from './task.ts';
import { checkTimeline } from './timeline.ts';
import type { Trust } from './trust.ts';
import { checkVerdict } from './verdict.ts';

const CHECKS: readonly (readonly [CheckId, Check])[] = [
  ['integrity', checkIntegrity],
  ['schema', checkSchema],
  ['rubric', checkRubric],
  ['claims', checkClaims],
  ['score', checkScore],
  ['verdict', checkVerdict],
  ['redaction', checkRedaction],
  ['egress', checkEgress],
  ['timeline', checkTimeline],
  ['steps', checkSteps],
  ['task', checkTask],
  ['safety', checkSafety],
  ['signature', checkSignature],
  ['log', checkLog],
];

export interface AuditRules extends Trust {
  /** Any warning or unchecked check makes the outcome `incomplete`. */
  readonly strict?: boolean | undefined;
}

/** Runs every check, whatever the others find. */
export async function auditRun(run: Run, rules: AuditRules = {}): Promise<AuditReport> {
  const checks: CheckReport[] = [];
  for (const [id, check] of CHECKS) checks.push({ id, ...(await check(run, rules)) });
  const outcome = outcomeOf(checks, rules.strict ?? false);
  const signer = signerOf(run) ?? null;
  const { target, judgement, rubricPin, scorecard, publishedScore } = run.assessment;

  const report: AuditReport = {
    run: run.id,
    outcome,
    summary: closingLine(outcome, checks, signer),
    target: target ?? null,
    verdict: judgement.verdict ?? null,
    blocker: judgement.blocker ?? null,
    rubric: rubricPin ?? null,
    signer,
    score: {
      rungs: sumOfRungs(judgement),
      total: scorecard?.total ?? null,
      published: publishedScore ?? null,
    },
    checks,
    versions: { probeseal: VERSION, secretRules: SECRET_RULES_VERSION },
  };
  return scrubDeep(report, run.scrub);
}
