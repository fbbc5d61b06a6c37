import { join } from 'node:path';
import type { LoadOptions } from '../evidence/load.ts';
import type { Content } from '../schema/bytes.ts';
import { parseRunId } from '../schema/cid.ts';
import { ProbesealError } from '../schema/errors.ts';
import type { AuditReport } from '../schema/report.ts';
import { listOf } from '../schema/words.ts';
import type { FolderOptions, SealedFolder } from '../store/folder/seal.ts';
import { kindOfPath, type StoreLocation, withRuns } from '../store/open.ts';
import { fileContent, requireFolder } from '../store/system/disk.ts';
import { auditCoreRun, loadForCore } from '../verifiers/audit-core.ts';
import type { AuditRules } from '../verifiers/core/audit.ts';
import { checkpointIfNamed, profileIfNamed, readIfNamed } from './common/named-files.ts';
import { readPublished, refuseNonEntry } from './common/published.ts';
import { loadReaders } from './common/readers.ts';
import { checkReason } from './common/reason.ts';
import { loadTrust, type TrustOptions } from './common/trust.ts';

/** Paths of what the auditor brings, for any run. */
export interface AuditorOptions extends StoreLocation, TrustOptions {
  /** The pinned rubric, for a run that does not hold it. */
  readonly rubric?: string | undefined;
  /** A rubric in our shape that restates the pinned one. */
  readonly restatement?: string | undefined;
  /** The auditor's own profile, which governs in place of a sealed one. */
  readonly profile?: string | undefined;
  /** An earlier checkpoint, which the publisher's log must extend. */
  readonly since?: string | undefined;
  /** Any warning or unchecked check makes the outcome `incomplete`. */
  readonly strict?: boolean | undefined;
  /** Runs only the exact checks, which read neither the transcript nor any secret. */
  readonly core?: boolean | undefined;
}

export interface AuditOptions extends AuditorOptions, FolderOptions {
  /** The entry as a site shows it today, or that site's index.json. */
  readonly published?: string | undefined;
  /** The id that the run must have. */
  readonly expect?: string | undefined;
  /** A folder of the raw files that the operator kept. */
  readonly originals?: string | undefined;
}

/** Reads the auditor's files into plain data. */
export function readAuditorFiles(options: AuditorOptions): { load: LoadOptions; rules: AuditRules } {
  const trusted = loadTrust(options);
  if (options.since !== undefined && !trusted.keys) {
    throw new ProbesealError(
      'usage',
      '--since needs --key: a checkpoint proves nothing without the key that signed it',
      {
        hint: "Add --key with the publisher's public key.",
      },
    );
  }

  const profile = profileIfNamed(options.profile);

  return {
    load: { profile, rubric: readIfNamed(options.rubric), restatement: readIfNamed(options.restatement) },
    rules: { ...trusted, since: checkpointIfNamed(options.since)?.signed, strict: options.strict },
  };
}

function expectedId(text: string | undefined): string | undefined {
  const id = text === undefined ? undefined : parseRunId(text.trim());
  if (text === undefined || id) return id;
  throw new ProbesealError('usage', `--expect needs a whole run id, and "${text}" is not one`, {
    hint: 'A run id has 59 characters and begins with "bafyrei". A prefix would be easy to forge.',
  });
}

async function readOriginals(folder: string): Promise<Map<string, Content>> {
  requireFolder(folder, "Give --originals the run's folder.");
  const { walk } = await import('../store/folder/walk.ts');
  const files = [...walk(folder)].filter(({ skipped }) => !skipped);
  return new Map(files.map(({ path }) => [path.normalize('NFC'), fileContent(join(folder, path))]));
}

/** An option that would have no effect is refused, so that the auditor does not think that it was applied. */
function refuseFolderOptions(reference: string, options: FolderOptions): void {
  const { transcript, target, exclude, secretEnv, waivers } = options;
  const flags = {
    '--transcript': transcript,
    '--target': target,
    '--exclude': exclude,
    '--secret-env': secretEnv,
    '--waive': waivers,
  };
  const given = Object.entries(flags).flatMap(([flag, value]) => (value?.length ? flag : []));
  if (given.length === 0) return;
  throw new ProbesealError('usage', `${listOf(given)} can be used only with a folder, and ${reference} is not one`, {
    hint: "Leave that out, or name the run's folder.",
  });
}

/**
 * Auditing a folder is a dry run of `archive`, so the report also says which files were skipped, brought in or masked.
 */
function withAssembly(report: AuditReport, folder: SealedFolder): AuditReport {
  const { source, skipped } = folder;
  const notes = [...folder.notes, ...folder.transcriptAdvice()];
  const passed = skipped.map(({ path, reason }) => `${path} (${reason})`);
  const lines = passed.length > 0 ? [`skipped ${listOf(passed)}`, ...notes] : notes;
  const checks = report.checks.map((check) =>
    check.id === 'integrity' && lines.length > 0 ? { ...check, details: [...(check.details ?? []), ...lines] } : check,
  );
  return { ...report, checks, ...(source.folder && { masking: source.folder.masking }) };
}

/** Audits a stored run, a bundle, a folder or a transcript. It writes nothing and opens no socket. */
export const audit = (reference: string, options: AuditOptions = {}): Promise<AuditReport> =>
  withRuns(options, async (runs) => {
    // For a folder, --entry and --rubric mean what they mean to `archive`; for a sealed run, they come from outside.
    const sealed = kindOfPath(reference) !== 'folder';
    if (sealed) refuseFolderOptions(reference, options);
    if (options.core && (options.published ?? options.originals) !== undefined) {
      throw new ProbesealError('usage', '--published and --originals are for checks that --core leaves out', {
        hint: 'Leave out --core.',
      });
    }
    for (const { reason } of options.waivers ?? []) checkReason(reason);
    const { load, rules } = readAuditorFiles({ ...options, rubric: sealed ? options.rubric : undefined });
    const expect = expectedId(options.expect);
    const entry = readIfNamed(sealed ? options.entry : undefined);
    const originals = options.originals === undefined ? undefined : await readOriginals(options.originals);
    const folder = sealed ? undefined : await (await import('../store/folder/seal.ts')).sealFolder(reference, options);
    const source = folder?.source ?? (await runs.open(reference));
    const given = { ...load, entry, ...(await readPublished(options.published)) };
    const auditInFull = async () => {
      const { auditRun, loadRun } = await loadReaders();
      const run = await loadRun(source, given);
      for (const file of [entry, given.published]) refuseNonEntry(run, file);
      return auditRun(run, { ...rules, expect, originals });
    };
    const report = options.core
      ? await auditCoreRun(await loadForCore(source, given), { ...rules, expect })
      : await auditInFull();
    return folder ? withAssembly(report, folder) : report;
  });
