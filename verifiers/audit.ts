import type { Run } from '../evidence/run.ts';
import { sumOfRungs } from '../rubric/score.ts';
import type { AuditReport, CheckId, CheckReport } from '../schema/report.ts';
import { VERSION } from '../schema/version.ts';
import { SECRET_RULES_VERSION } from '../secrets/scan.ts';
import { scrubDeep } from '../secrets/scrub.ts';
import { reportCaptures, withCaptureChecks } from './captures.ts';
import { type Check, extend } from './check.ts';
import { checkClaims } from './claims.ts';
import { checkIntegrity } from './core/integrity.ts';
import { checkLog } from './core/log.ts';
import { closingLine, outcomeOf } from './core/outcome.ts';
import { checkRubric } from './core/rubric.ts';
import { checkSchema } from './core/schema.ts';
import { checkScore } from './core/score.ts';
import { checkSignature, signerOf } from './core/signature.ts';
import type { Trust } from './core/trust.ts';
import { checkVerdict } from './core/verdict.ts';
import { checkEgress } from './egress.ts';
import { checkPackedLogs } from './integrity/packed-logs.ts';
import { countQuotes, quoteCounts } from './quotes/counts.ts';
import { checkQuotes } from './quotes.ts';
import { checkRedaction } from './redaction.ts';
import { checkTranscriptPins } from './rubric/transcript.ts';
import { checkSafety } from './safety.ts';
import { checkTranscriptForm } from './schema/transcript.ts';
import { checkUnusedNumbers } from './score/unused.ts';
import { checkSteps } from './steps.ts';
import { checkTask } from './task.ts';
import { checkTimeline } from './timeline.ts';

export const CHECKS: readonly (readonly [CheckId, Check])[] = [
  ['integrity', extend(checkIntegrity, checkPackedLogs)],
  ['schema', extend(checkSchema, checkTranscriptForm)],
  ['rubric', extend(checkRubric, checkTranscriptPins)],
  ['claims', checkClaims],
  ['score', extend(checkScore, checkUnusedNumbers)],
  ['verdict', checkVerdict],
  ['redaction', checkRedaction],
  ['egress', checkEgress],
  ['timeline', checkTimeline],
  ['steps', withCaptureChecks(checkSteps)],
  ['quotes', checkQuotes],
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
  const quotes = countQuotes(run);
  const signer = signerOf(run) ?? null;
  const { target, judgement, rubricPin, scorecard, publishedScore } = run.assessment;

  const report: AuditReport = {
    run: run.id,
    outcome,
    summary: closingLine(outcome, checks, signer, quotes.total + quotes.own > 0 ? [`${quoteCounts(quotes)}.`] : []),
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
    quotes,
    checks,
    ...reportCaptures(run),
    versions: { probeseal: VERSION, secretRules: SECRET_RULES_VERSION },
  };
  return scrubDeep(report, run.scrub);
}
