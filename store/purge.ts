import { platform } from '#platform';
import type { RunSource } from '../evidence/source.ts';
import { toUtf8 } from '../schema/bytes.ts';
import { ProbesealError } from '../schema/errors.ts';
import { formatTime, type Purge } from '../schema/log-entry.ts';
import { decodeManifest, type SealedFile } from '../schema/manifest.ts';
import { findFile } from './contents.ts';
import { type Corrected, correct } from './corrections.ts';
import { checkReason } from './refusals.ts';
import { resolveRun } from './resolve.ts';
import type { Store } from './store.ts';

/** A file of a stored run. */
export interface Holder {
  readonly run: string;
  readonly path: string;
}

export interface Purged extends Corrected<Purge> {
  readonly file: Holder;
  /** Every other file, in any run, that had the same bytes and has lost them too. */
  readonly shared: readonly Holder[];
}

/** By the manifests themselves, since the index is no evidence. */
function holdersOf(store: Store, sha256: string): Holder[] {
  const sql = 'SELECT run FROM runs WHERE instr(manifest, ?) ORDER BY seq';
  return store.database.all<{ run: string }>(sql, toUtf8(sha256)).flatMap(({ run }) => {
    const { files } = decodeManifest(store.source(run).manifestBytes).manifest;
    return files.filter((file) => file.sha256 === sha256).map(({ path }) => ({ run, path }));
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
export async function purgeFile(store: Store, reference: string, path: string, reason: string): Promise<Purged> {
  checkReason(reason);
  const run = resolveRun(store, reference);
  const source = store.source(run);
  const file = findFile(source, path);
  await refuseQuotation(reason, source, file);

  const { sha256 } = file;
  const purge: Purge = { kind: 'purge', run, time: formatTime(Date.now()), sha256, reason };
  const corrected = await correct(store, purge, {
    affected: () => [...new Set(holdersOf(store, sha256).map((holder) => holder.run))],
    earlier: () => store.log.purges().find(({ entry }) => entry.sha256 === sha256),
  });
  const shared = holdersOf(store, sha256).filter((holder) => holder.run !== run || holder.path !== file.path);
  return { ...corrected, file: { run, path: file.path }, shared };
}
