import { randomBytes } from 'node:crypto';
import {
  closeSync,
  fstatSync,
  fsyncSync,
  linkSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  type Stats,
  statSync,
  writeSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { type Chunks, concat } from '../../schema/bytes.ts';
import { changedWhileRead, ProbesealError } from '../../schema/errors.ts';
import { enforceSize, LIMITS, type SizeLimit } from '../../schema/limits.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { explainError, naming } from './errors.ts';
import { collectEarly } from './memory.ts';

/** A file up to this size is read whole, which spares joining its pieces. */
export const WHOLE_BYTES = 2 ** 20;
const CHUNK_BYTES = 256 * 1024;
/** Work that reads more than this asks V8 to collect garbage early. */
export const HUGE_BYTES = 128 * 2 ** 20;

/** Up to `length` bytes: fewer only at the end of the file. A `null` position reads on, as a pipe requires. */
export function readAt(descriptor: number, position: number | null, length: number): Uint8Array {
  const buffer = Buffer.allocUnsafe(length);
  let filled = 0;
  while (filled < length) {
    const count = readSync(descriptor, buffer, filled, length - filled, position === null ? null : position + filled);
    if (count === 0) break;
    filled += count;
  }
  return buffer.subarray(0, filled);
}

function* readRange(path: string, stats: Stats, start: number, size: number): Generator<Uint8Array> {
  const piece = size <= WHOLE_BYTES ? size : CHUNK_BYTES;
  const descriptor = naming(path, () => openSync(path, 'r'));
  try {
    for (let done = 0; done < size; ) {
      const chunk = naming(path, () => readAt(descriptor, start + done, Math.min(piece, size - done)));
      const now = fstatSync(descriptor);
      const same = now.size === stats.size && now.mtimeMs === stats.mtimeMs && now.ino === stats.ino;
      if (!same || chunk.length === 0) throw changedWhileRead(path);
      done += chunk.length;
      yield chunk;
    }
  } finally {
    closeSync(descriptor);
  }
}

/** A range of a regular file. Reading throws, before it yields any byte of the new version, if the file has changed. */
export function fileContent(
  path: string,
  stats: Stats = naming(path, () => statSync(path)),
  start = 0,
  size = stats.size,
): { readonly size: number; chunks(): Iterable<Uint8Array> } {
  if (size > HUGE_BYTES) collectEarly();
  return { size, chunks: () => readRange(path, stats, start, size) };
}

/** Reads a small file that the user named, such as a rubric or a key. A pipe will do. */
export function readNamedFile(path: string, limit: SizeLimit = 'documentBytes'): OutsideFile {
  return naming(path, () => {
    const descriptor = openSync(path, 'r');
    try {
      const parts: Uint8Array[] = [];
      let size = 0;
      for (let part = readAt(descriptor, null, 65536); part.length > 0; part = readAt(descriptor, null, 65536)) {
        parts.push(part);
        size += part.length;
        if (size > LIMITS[limit]) break;
      }
      enforceSize(limit, Math.max(size, fstatSync(descriptor).size), path, 'Check that this is the right file.');
      return { path, bytes: concat(parts) };
    } finally {
      closeSync(descriptor);
    }
  });
}

export function requireFolder(path: string, hint: string): void {
  if (naming(path, () => statSync(path)).isDirectory()) return;
  throw new ProbesealError('usage', `${path} is not a folder`, { file: path, hint });
}

/** `writeSync` may write less than it is given. */
export function writeAll(descriptor: number, bytes: Uint8Array): void {
  for (let done = 0; done < bytes.length; ) done += writeSync(descriptor, bytes, done);
}

/** Makes a folder's entries durable. Windows cannot open a folder, and has no need to. */
export function syncFolder(path: string): void {
  if (process.platform === 'win32') return;
  const descriptor = openSync(path, 'r');
  try {
    fsyncSync(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

interface WriteOptions {
  /** Whether an existing file is replaced. Without it, one is an `exists` error. */
  readonly replace?: boolean | undefined;
  readonly mode?: number;
  /** Skips the syncs, for files that can be made again. */
  readonly volatile?: boolean;
}

/** Writes a new file and syncs it. If anything fails, the file is removed. */
export async function writeNew(path: string, chunks: Chunks, { mode, volatile }: WriteOptions = {}): Promise<void> {
  const descriptor = openSync(path, 'wx', mode);
  try {
    for await (const chunk of chunks) writeAll(descriptor, chunk);
    if (!volatile) fsyncSync(descriptor);
  } catch (error) {
    rmSync(path, { force: true });
    throw error;
  } finally {
    closeSync(descriptor);
  }
}

/** A link fails if the name is taken, where a rename would replace it. Some file systems have no links. */
function renameUnlessTaken(from: string, to: string): void {
  try {
    linkSync(from, to);
  } catch (error) {
    if (statSync(to, { throwIfNoEntry: false }) || (error as NodeJS.ErrnoException).code === 'EEXIST') throw error;
    renameSync(from, to);
  }
}

/** An earlier output may be replaced. A folder, a device, a private key or a database never is. */
function refuseToReplace(path: string, { replace }: WriteOptions): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && !replace)) return;
  const [head] = stats.isFile() ? fileContent(path, stats, 0, Math.min(stats.size, 64)).chunks() : [];
  const precious =
    head && /^(?:-----BEGIN [A-Z ]*PRIVATE KEY|SQLite format 3\0)/.test(Buffer.from(head).toString('latin1'));
  if (stats.isFile() && !precious) return;
  const what = precious ? 'a private key or a database' : 'a folder or a device';
  throw new ProbesealError('exists', `${path} is ${what}, and is never replaced`, {
    file: path,
    hint: 'Name another file to write.',
  });
}

/** Writes a file whole or not at all. */
export async function writeAtomically(path: string, chunks: Chunks, options: WriteOptions = {}): Promise<void> {
  const temporary = join(dirname(path), `.${basename(path).slice(0, 50)}.${randomBytes(6).toString('hex')}.tmp`);
  try {
    refuseToReplace(path, options);
    await writeNew(temporary, chunks, options);
    try {
      (options.replace ? renameSync : renameUnlessTaken)(temporary, path);
    } finally {
      rmSync(temporary, { force: true });
    }
    if (!options.volatile) syncFolder(dirname(path));
  } catch (error) {
    throw explainError(error, path);
  }
}
