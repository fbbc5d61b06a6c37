import { loadRun } from '../evidence/load.ts';
import type { Attachments, RunSource } from '../evidence/source.ts';
import { ProbesealError } from '../schema/errors.ts';
import { lacking } from '../schema/log-entry.ts';
import type { AuditReport } from '../schema/report.ts';
import { auditRun } from '../verifiers/audit.ts';
import { type AuditBrief, briefOf } from '../verifiers/brief.ts';
import { signerOf } from '../verifiers/signature.ts';
import type { Trust } from '../verifiers/trust.ts';
import { stageRun } from './admit.ts';
import { importedAttachments } from './attachments.ts';
import { openBundleFile } from './bundle/file.ts';
import { type Intake, type Prepared, takeIn } from './intake.ts';
import { kindOfPath, type RunOpener, type StoreLocation, withRuns } from './open.ts';
import { inParallel } from './parallel.ts';
import type { ProgressOption } from './progress.ts';
import { refuseDamage, refuseSecrets } from './refusals.ts';
import { indexedRunOf } from './run-index.ts';
import type { Task } from './task.ts';

export interface ImportedRun extends AuditBrief {
  readonly signer: string | null;
  readonly notes: readonly string[];
}

export type ImportResult = Intake<ImportedRun>;

function refuseForgery(report: AuditReport, name: string): void {
  const details = report.checks
    .filter(({ id }) => id === 'signature' || id === 'log')
    .flatMap(({ findings }) => findings.filter(({ severity }) => severity === 'error').map(({ message }) => message));
  if (details.length === 0) return;
  throw new ProbesealError('untrusted', `${name} has a signature or proof that does not hold`, {
    file: name,
    details,
    hint: 'Get the bundle from its publisher again.',
  });
}

/** Anyone can make a bundle of a run, so a later one may add to what the store holds, but never take from it. */
function whyNotReplace(
  held: Attachments,
  heldSigner: string | undefined,
  offered: Attachments,
  signer: string | null,
  trusted: boolean,
) {
  if (lacking(held.corrections, offered.corrections).length > 0) return 'it lacks a correction that the store has';
  if (held.signature && !trusted && heldSigner !== signer) return signer ? 'another key signed it' : 'it is unsigned';
  return undefined;
}

/** Verifies a bundle and readies it for `takeIn`. With `trust.keys`, it must be signed by one of them. */
export async function prepareBundle(
  source: RunSource,
  name: string,
  runs: RunOpener,
  trust: Trust = {},
): Promise<Prepared<ImportedRun>> {
  const existing = await runs.storeIfAny();
  const local = existing?.corrected(source) ?? source;
  const run = await loadRun(local);
  refuseDamage(run);
  refuseSecrets(run, name);
  const report = await auditRun(run, trust);
  refuseForgery(local === source ? report : await auditRun(await loadRun(source), trust), name);

  const held = existing ? importedAttachments(existing.database, run.id) : 'damaged';
  const objection =
    held !== 'damaged' &&
    whyNotReplace(
      held,
      signerOf({ ...run, source: { ...source, attachments: held } }),
      source.attachments,
      report.signer,
      !!trust.keys,
    );
  const store = await runs.store({ create: true });
  // The index describes the run as the store will show it, which is not always as this bundle does.
  const kept = objection ? await loadRun(store.corrected({ ...source, attachments: held })) : run;
  const staged = await stageRun(store, 'import', run, report);
  return {
    staged: objection
      ? { ...staged, indexed: indexedRunOf(kept, await auditRun(kept)) }
      : { ...staged, attachments: source.attachments },
    about: {
      ...briefOf(report),
      signer: report.signer,
      notes: objection
        ? [`kept the signature and corrections that the store had, and not this bundle's: ${objection}`]
        : [],
    },
  };
}

export const importTask: Task<undefined, Prepared<ImportedRun>> = {
  name: 'import',
  batch: 3,
  async run(path, runs) {
    if (kindOfPath(path) === 'folder') {
      throw new ProbesealError('usage', `${path} is not a bundle`, {
        file: path,
        hint: 'Name a .car file. To store a folder or a transcript, use "probeseal archive".',
      });
    }
    return prepareBundle(openBundleFile(path), path, runs);
  },
};

/** Verifies each bundle and stores its run, with the publisher's signature. A good bundle repairs a damaged run. */
export const importBundles = (
  paths: readonly string[],
  options: StoreLocation & ProgressOption = {},
): Promise<ImportResult> =>
  withRuns(options, (runs) => takeIn(inParallel(importTask, paths, runs, undefined, options.onProgress), runs));
