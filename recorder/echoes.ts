import { join } from 'node:path';
import { KnownSecrets } from '../secrets/known.ts';
import { scanContent, withCopies } from '../secrets/scan-files.ts';
import { walk } from '../store/folder/walk.ts';
import { fileContent } from '../store/system/disk.ts';

const NO_WAIVERS = new Set<string>();

/**
 * The names of those secrets whose values stand in a file of the folder, as when a target repeats what it was sent.
 * It searches as `archive` does, so an encoded copy counts too.
 */
export async function findEchoes(folder: string, secrets: Readonly<Record<string, string>>): Promise<string[]> {
  const unseen = new Map(Object.entries(secrets).map(([name, value]) => [name, new KnownSecrets([value])]));
  for (const { path, skipped } of walk(folder)) {
    if (skipped || unseen.size === 0) continue;
    const file = await scanContent({ path, content: fileContent(join(folder, path)) }, new KnownSecrets(), NO_WAIVERS);
    for (const [name, known] of unseen) {
      const copies = await withCopies({ ...file, found: [] }, known, NO_WAIVERS);
      if (copies.found.length > 0) unseen.delete(name);
    }
  }
  return Object.keys(secrets).filter((name) => !unseen.has(name));
}
