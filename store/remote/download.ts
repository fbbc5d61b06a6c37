import { rmSync } from 'node:fs';
import type { RunSource } from '../../evidence/source.ts';
import { type Chunks, concat } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { LIMITS } from '../../schema/limits.ts';
import { openBundleFile } from '../bundle/file.ts';
import { readBundle, slicesOf } from '../bundle/read.ts';
import { writeNew } from '../system/disk.ts';
import { stagingPath } from '../system/staging.ts';
import { TELL_PUBLISHER } from './fetch-log.ts';
import { bundlePath } from './layout.ts';
import { bounded, placeIn, type Remote } from './remote.ts';

export interface Download {
  readonly version: string;
  /** Throws `damaged` if the bytes are no bundle: the log says that they should be one. */
  open(): RunSource;
}

const opener = (open: () => RunSource) => (): RunSource => {
  try {
    return open();
  } catch (error) {
    if (!(error instanceof ProbesealError) || !['invalid', 'damaged'].includes(error.code)) throw error;
    throw new ProbesealError('damaged', error.message, { hint: TELL_PUBLISHER });
  }
};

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
      if (done) return { version, open: opener(() => readBundle(slicesOf(concat(head)), place)) };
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
    return { version, open: opener(() => openBundleFile(path)) };
  }

  try {
    return await use(await remote.read(bundlePath(run), receive));
  } finally {
    if (file) rmSync(file, { force: true });
  }
}
