import { rmSync } from 'node:fs';
import type { RunSource } from '../../evidence/source.ts';
import { type Chunks, concat } from '../../schema/bytes.ts';
import { LIMITS } from '../../schema/limits.ts';
import { openBundleFile } from '../bundle/file.ts';
import { readBundle, slicesOf } from '../bundle/read.ts';
import { writeNew } from '../disk.ts';
import { stagingPath } from '../staging.ts';
import { bundlePath } from './layout.ts';
import { bounded, placeIn, type Remote } from './remote.ts';

export interface Download {
  readonly version: string;
  /** Throws if the bytes are no bundle. */
  open(): RunSource;
}

/**
 * Fetches a run's bundle for the length of `use`. It has not been scanned for secrets yet, so it goes to a temporary
 * file in the store only if it is too large to hold.
 */
export async function withDownload<T>(
  remote: Remote,
  run: string,
  store: string,
  use: (download: Download | undefined) => Promise<T>,
): Promise<T> {
  const place = placeIn(remote, bundlePath(run));
  let file: string | undefined;

  async function receive(body: Chunks, version: string): Promise<Download> {
    const chunks = bounded(body, 'siteBundleBytes', place);
    const head: Uint8Array[] = [];
    for (let size = 0; size <= LIMITS.heldFileBytes; ) {
      const { done, value } = await chunks.next();
      if (done) return { version, open: () => readBundle(slicesOf(concat(head)), place) };
      head.push(value);
      size += value.length;
    }
    async function* whole() {
      yield* head.splice(0);
      yield* chunks;
    }
    const path = stagingPath(store);
    file = path;
    await writeNew(path, whole(), { volatile: true, mode: 0o600 });
    return { version, open: () => openBundleFile(path) };
  }

  try {
    return await use(await remote.read(bundlePath(run), receive));
  } finally {
    if (file) rmSync(file, { force: true });
  }
}
