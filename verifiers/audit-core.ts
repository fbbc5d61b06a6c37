// `audit --core`: the core's checks, and the masking of what they print. It loads none of the readers of prose.
import type { RunSource } from '../evidence/source.ts';
import { toUtf8 } from '../schema/bytes.ts';
import type { AuditReport } from '../schema/report.ts';
import { VERSION } from '../schema/version.ts';
import { KnownSecrets } from '../secrets/known.ts';
import { remembering } from '../secrets/memo.ts';
import { SECRET_RULES_VERSION, SecretScanner, scanText } from '../secrets/scan.ts';
import { scrubDeep } from '../secrets/scrub.ts';
import { type AuditRules, auditCore } from './core/audit.ts';
import type { AuditorFiles } from './core/documents.ts';
import { loadCoreRun } from './core/load.ts';
import type { CoreRun } from './core/run.ts';

export const VERSIONS = { probeseal: VERSION, secretRules: SECRET_RULES_VERSION };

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
