import { platform } from '#platform';
import type { RunSource } from '../evidence/source.ts';
import { ProbesealError } from '../schema/errors.ts';
import type { Purge } from '../schema/log-entry.ts';
import type { SealedFile } from '../schema/manifest.ts';
import { formatTime } from '../schema/words.ts';
import { type StoreLocation, withStore } from '../store/open.ts';
import { type Corrected, correct } from '../store/sqlite/corrections.ts';
import { resolveRun } from '../store/sqlite/resolve.ts';
import type { StoredRunFile } from '../store/sqlite/store.ts';
import { findFile } from './common/contents.ts';
import { checkReason } from './common/reason.ts';

export interface PurgeOptions extends StoreLocation {
  readonly reason: string;
  /** Finds what would be erased, and changes nothing. */
  readonly dryRun?: boolean | undefined;
}

export interface PurgeResult extends StoredRunFile {
  readonly sha256: string;
  /** Every other file, in any run, that has the same bytes and loses them too. */
  readonly shared: readonly StoredRunFile[];
  /** `null` in a dry run. */
  readonly tombstone: Corrected<Purge> | null;
}

function refuseEmpty({ path, size }: SealedFile): void {
  if (size > 0) return;
  throw new ProbesealError('usage', `${path} is empty, so there is nothing to erase`, {
    file: path,
    hint: 'Check the path. A purge of no bytes would spoil every run that has an empty file.',
  });
}

/** The secret rules missed this secret once, so they cannot be relied on to see it in the reason. */
async function refuseQuotation(reason: string, source: RunSource, file: SealedFile): Promise<void> {
  const words = (reason.match(/[\w+/-]{16,}/g) ?? []).filter((word) => /\d/.test(word) && !file.path.includes(word));
  let text = '';
  for await (const chunk of (words.length > 0 && source.readUnverified(file)) || []) {
    text = text.slice(-reason.length) + platform.latin1(chunk);
    if (!words.some((word) => text.includes(word))) continue;
    throw new ProbesealError('secret', `--reason quotes a long value from ${file.path}, so nothing was purged`, {
      file: file.path,
      hint: 'A reason is public and permanent. Describe the secret without quoting it.',
    });
  }
}

/** Erases a file's bytes from every run that shares them, and keeps them from being stored again. */
export const purgeFile = (reference: string, path: string, options: PurgeOptions): Promise<PurgeResult> =>
  withStore(options, async (store) => {
    const { reason, dryRun } = options;
    checkReason(reason);
    const run = resolveRun(store, reference);
    const source = store.source(run);
    const file = findFile(source, path);
    refuseEmpty(file);
    await refuseQuotation(reason, source, file);

    const { sha256 } = file;
    const entry: Purge = { kind: 'purge', run, time: formatTime(Date.now()), sha256, reason };
    const scope = {
      affected: () => [...new Set(store.holdersOf(sha256).map((holder) => holder.run))],
      earlier: () => store.log.purges().find((logged) => logged.entry.sha256 === sha256),
    };
    const tombstone = dryRun ? null : await correct(store, entry, scope);
    const shared = store.holdersOf(sha256).filter((holder) => holder.run !== run || holder.path !== file.path);
    return { run, path: file.path, sha256, shared, tombstone };
  });
