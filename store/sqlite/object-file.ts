// The file of a large object.
import { closeSync, fstatSync, fsyncSync, openSync, rmSync } from 'node:fs';
import { changedWhileRead } from '../../schema/errors.ts';
import { HUGE_BYTES, readAt, writeAll } from '../system/disk.ts';
import { naming } from '../system/errors.ts';
import { collectEarly } from '../system/memory.ts';
import { inflate } from './deflate.ts';

const PIECE_BYTES = 256 * 1024;

/**
 * The plain bytes of a file, which is deflated if its name says so, and then yields no more than `size`. It reads through
 * one descriptor, since another writer of the same object may rename its copy over this one at any time.
 */
export function* readObjectFile(path: string, size: number): Generator<Uint8Array> {
  if (size > HUGE_BYTES) collectEarly();
  const descriptor = naming(path, () => openSync(path, 'r'));
  try {
    const stats = fstatSync(descriptor);
    const read = (offset: number, length: number) => {
      const bytes = naming(path, () => readAt(descriptor, offset, Math.min(length, stats.size - offset)));
      // A purge, or compact, is overwriting it.
      if (fstatSync(descriptor).mtimeMs !== stats.mtimeMs) throw changedWhileRead(path);
      return bytes;
    };
    if (path.endsWith('.gz')) yield* inflate({ size: stats.size, read }, size);
    else for (let offset = 0; offset < stats.size; offset += PIECE_BYTES) yield read(offset, PIECE_BYTES);
  } finally {
    closeSync(descriptor);
  }
}

/** Overwrites a file before unlinking it. */
export function shred(path: string): void {
  const descriptor = openSync(path, 'r+');
  try {
    const zeros = new Uint8Array(PIECE_BYTES);
    for (let left = fstatSync(descriptor).size; left > 0; left -= zeros.length)
      writeAll(descriptor, zeros.subarray(0, left));
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
  rmSync(path);
}
