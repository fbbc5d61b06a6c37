import { concat } from '../../schema/bytes.ts';
import { Digester, sameDigest } from '../../schema/digest.ts';
import { LIMITS } from '../../schema/limits.ts';
import { purgedDigests } from '../../schema/log-entry.ts';
import { isPinned, type Manifest, type SealedFile } from '../../schema/manifest.ts';
import type { SealedRun, StoredFile } from '../../schema/sealed-run.ts';
import { withNotaryMasks } from './notary/masks.ts';

/** Sees a file's bytes as they are hashed, so that nothing has to be read twice. */
export interface Observer<File extends StoredFile> {
  push(chunk: Uint8Array): void;
  finish(file: StoredFile): File;
}

async function readFile<File extends StoredFile>(
  source: SealedRun,
  file: SealedFile,
  hold: boolean,
  observe: (file: SealedFile) => Observer<File>,
): Promise<File | StoredFile> {
  const listed = { ...file, masks: file.masks ?? [] };
  const chunks = source.readUnverified(file);
  if (!chunks) {
    const purged = purgedDigests(source.attachments.corrections).has(file.sha256);
    return { ...listed, state: purged ? 'purged' : 'missing' };
  }

  const [digester, observer] = [new Digester(), observe(file)];
  const held: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    digester.push(chunk);
    observer.push(chunk);
    if (hold && size <= file.size) held.push(chunk);
  }
  const found = digester.finish();
  if (!sameDigest(found, file)) return observer.finish({ ...listed, state: 'damaged', found });
  return observer.finish({ ...listed, state: 'intact', bytes: hold ? concat(held) : undefined });
}

/** The pinned files are held first and then the smallest, so that padding a run cannot crowd out what the checks read. */
function filesToHold(files: readonly SealedFile[]): Set<SealedFile> {
  const rank = (file: SealedFile) => (isPinned(file.role) ? -1 : file.size);
  const held = new Set<SealedFile>();
  let room = LIMITS.heldRunBytes;
  for (const file of files.toSorted((a, b) => rank(a) - rank(b))) {
    if (file.size > Math.min(room, LIMITS.heldFileBytes)) continue;
    room -= file.size;
    held.add(file);
  }
  return held;
}

/** Reads and hashes each file of the manifest, once. */
export async function readStoredFiles<File extends StoredFile>(
  source: SealedRun,
  manifest: Manifest,
  observe: (file: SealedFile) => Observer<File>,
): Promise<(File | StoredFile)[]> {
  const held = filesToHold(manifest.files);
  const files: (File | StoredFile)[] = [];
  for (const file of manifest.files) files.push(await readFile(source, file, held.has(file), observe));
  for (const { path, role, original } of manifest.withheld) {
    files.push({ path, role, original, state: 'withheld', size: original.size, sha256: undefined, masks: [] });
  }
  return withNotaryMasks(files);
}
