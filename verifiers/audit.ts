import type { Run } from '../evidence/run.ts';
import type { RunSource } from '../evidence/source.ts';
import { toUtf8 } from '../schema/bytes.ts';
import type { AuditReport, CheckId, CheckReport } from '../schema/report.ts';
import { VERSION } from '../schema/version.ts';
import { KnownSecrets } from '../secrets/known.ts';
import { remembering } from '../secrets/memo.ts';
import { SECRET_RULES_VERSION, SecretScanner, scanText } from '../secrets/scan.ts';
import { scrubDeep } from '../secrets/scrub.ts';
import { checkIgnoredConditions } from './basis/ignored.ts';
import { reportCaptures, withCaptureChecks } from './captures.ts';
import { type Check, extend } from './check.ts';
import { checkClaims } from './claims.ts';
import { type AuditRules, auditCore, reportOf } from './core/audit.ts';
import { checkBasis } from './core/basis.ts';
import type { AuditorFiles } from './core/documents.ts';
import { checkIntegrity } from './core/integrity.ts';
import { loadCoreRun } from './core/load.ts';
import { checkLog } from './core/log.ts';
import { checkNotary } from './core/notary.ts';
import { checkRubric } from './core/rubric.ts';
import type { CoreRun } from './core/run.ts';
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

const VERSIONS = { probeseal: VERSION, secretRules: SECRET_RULES_VERSION };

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

/** Cached, because most of a report's text is the same in every report. */
const isClean = remembering((text) => scanText('', text).length === 0);

/** Loads a run for the core alone. No file is searched for secrets, but whatever is printed of it is. */
export function loadForCore(source: RunSource, given: AuditorFiles): Promise<CoreRun> {
  const known = source.folder?.known ?? new KnownSecrets();
  return loadCoreRun(source, given, (text) => {
    if (!isClean(text)) {
      const scanner = new SecretScanner('', known);
      scanner.push(toUtf8(text));
      scanner.finish();
    }
    return known.scrub(text);
  });
}

/** The core's checks alone, in a report of the same shape. */
export const auditCoreRun = async (run: CoreRun, rules: AuditRules = {}): Promise<AuditReport> =>
  scrubDeep(
    { ...(await auditCore(run, rules)), quotes: { total: 0, found: 0, unsupported: [] }, versions: VERSIONS },
    run.scrub,
  );
