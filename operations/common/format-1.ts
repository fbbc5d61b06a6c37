// A folder that was archived in format 1 would get another id in format 2, and so be stored twice.

import { loadRun } from '../../evidence/load.ts';
import type { Run } from '../../evidence/run.ts';
import type { RunSource } from '../../evidence/source.ts';
import { decodeManifest, isPinned, type Manifest } from '../../schema/manifest.ts';
import { earlierWaivers } from '../../secrets/earlier-waivers.ts';
import { KnownSecrets } from '../../secrets/known.ts';
import { type Scanned, scanContent, withCopies } from '../../secrets/scan-files.ts';
import type { Store } from '../../store/sqlite/store.ts';
import { damageOf } from '../../verifiers/core/damage.ts';
import { wasSealedFrom } from '../../verifiers/redaction/originals.ts';

const pinnedIn = ({ files }: Manifest): string =>
  JSON.stringify(files.filter(({ role }) => isPinned(role)).map(({ path, role }) => [path, role]));

/**
 * Whether the earlier run was sealed with the same pinned files and exclusions, and with every waiver that is given
 * now.
 */
const hasSameOptions = (earlier: Manifest, fresh: Manifest): boolean =>
  fresh.target === undefined &&
  pinnedIn(earlier) === pinnedIn(fresh) &&
  JSON.stringify(earlier.excludes) === JSON.stringify(fresh.excludes) &&
  fresh.waivers.every(({ fingerprint }) => earlier.waivers.some((waiver) => waiver.fingerprint === fingerprint));

/** The stored run, read from the folder wherever that has the same bytes, so that archiving again repairs it. */
function repairedFrom(store: Store, id: string, fresh: RunSource, { files }: Manifest): RunSource {
  const stored = store.source(id);
  const byDigest = new Map(files.map((file) => [file.sha256, file]));
  return store.corrected({
    ...stored,
    readUnverified(file) {
      const same = byDigest.get(file.sha256);
      return same ? fresh.readUnverified(same) : stored.readUnverified(file);
    },
  });
}

/** Whether the run holds a certain secret, or a value that the operator has now named. A new run would not. */
async function leaks(run: Run, known: KnownSecrets): Promise<boolean> {
  const waived = new Set(run.manifest.waivers.map(({ fingerprint }) => fingerprint));
  const files: Pick<Scanned, 'path' | 'found'>[] = [];
  for (const file of run.manifest.files) {
    if (run.source.readUnverified(file) === undefined) continue;
    const content = { size: file.size, chunks: () => run.source.readUnverified(file) ?? [] };
    const scanned = await scanContent({ path: file.path, content }, new KnownSecrets(), waived);
    const { found } = await withCopies(scanned, known, waived);
    files.push({ path: scanned.safePath, found });
  }
  const carried = earlierWaivers(run.manifest, files);
  return files
    .flatMap(({ found }) => found)
    .some(
      ({ tier, copyOf, fingerprint }) =>
        tier === 'certain' && !copyOf && !waived.has(carried.get(fingerprint) ?? fingerprint),
    );
}

/** The format 1 run of the store that was sealed from the same raw files as `fresh`, if there is one. */
export async function findInFormat1(store: Store, fresh: RunSource): Promise<Run | undefined> {
  const { manifest } = decodeManifest(fresh.manifestBytes);
  const transcript = manifest.files.find(({ role }) => role === 'transcript')?.sha256;
  if (!fresh.folder || store.has(fresh.id)) return undefined;
  // Masks differ between versions of the rules, so the index finds candidates by a file that is never masked.
  for (const id of store.index.withTranscript(transcript).filter((id) => store.has(id))) {
    const earlier = decodeManifest(store.source(id).manifestBytes).manifest;
    if (earlier.version !== 1 || !hasSameOptions(earlier, manifest)) continue;
    const run = await loadRun(repairedFrom(store, id, fresh, manifest));
    const isSame = damageOf(run).length === 0 && (await wasSealedFrom(run, fresh.folder.originals, manifest));
    if (isSame && !(await leaks(run, fresh.folder.known))) return run;
  }
  return undefined;
}
