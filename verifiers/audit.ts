import type { Run } from '../evidence/run.ts';
import type { AuditReport, CheckId, CheckReport } from '../schema/report.ts';
import { scrubDeep } from '../secrets/scrub.ts';
import { VERSIONS } from './audit-core.ts';
import { checkIgnoredConditions } from './basis/ignored.ts';
import { reportCaptures, withCaptureChecks } from './captures.ts';
import { type Check, extend } from './check.ts';
import { checkClaims } from './claims.ts';
import { type AuditRules, reportOf } from './core/audit.ts';
import { checkBasis } from './core/basis.ts';
import { checkIntegrity } from './core/integrity.ts';
import { checkLog } from './core/log.ts';
import { checkNotary } from './core/notary.ts';
import { checkRubric } from './core/rubric.ts';
import { checkSchema } from './core/schema.ts';
import { checkScore } from './core/score.ts';
import { checkSignature } from './core/signature.ts';
import { checkTask } from './core/task.ts';
import { checkTime } from './core/time.ts';
import { checkVerdict } from './core/verdict.ts';
import { checkEgress } from './egress.ts';
import { checkPackedLogs } from './integrity/packed-logs.ts';
import { countQuotes, quoteCounts } from './quotes/counts.ts';
import { checkQuotes } from './quotes.ts';
import { checkRedaction } from './redaction.ts';
import { checkTranscriptPins } from './rubric/transcript.ts';
import { checkSafety } from './safety.ts';
import { checkTranscriptForm } from './schema/transcript.ts';
import { checkUnusedNumbers, checkUnusedRequirements } from './score/unused.ts';
import { checkSteps } from './steps.ts';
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
  ['basis', extend(extend(checkBasis, checkIgnoredConditions), checkUnusedRequirements)],
  ['safety', checkSafety],
  ['signature', checkSignature],
  ['log', checkLog],
  ['time', checkTime],
  ['notary', checkNotary],
];

/** Runs every check, whatever the others find. */
export async function auditRun(run: Run, rules: AuditRules = {}): Promise<AuditReport> {
  const checks: CheckReport[] = [];
  for (const [id, check] of CHECKS) checks.push({ id, ...(await check(run, rules)) });
  const quotes = countQuotes(run);
  const remarks = quotes.total + quotes.own > 0 ? [`${quoteCounts(quotes)}.`] : [];
  return scrubDeep(
    { ...reportOf(run, checks, rules, remarks), quotes, ...reportCaptures(run), versions: VERSIONS },
    run.scrub,
  );
}

export interface Audited {
  readonly run: Run;
  readonly report: AuditReport;
}

/** A run with its audit under no trusted key. */
export const withAudit = async (run: Run): Promise<Audited> => ({ run, report: await auditRun(run) });
