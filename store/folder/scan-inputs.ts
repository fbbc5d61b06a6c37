import { createReadStream, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { concat, contentOf } from '../../schema/bytes.ts';
import { LIMITS } from '../../schema/limits.ts';
import type { NamedContent } from '../../secrets/scan-files.ts';
import { fileContent } from '../system/disk.ts';
import { explainError, naming } from '../system/errors.ts';
import { walk } from './walk.ts';

export const STDIN = '-';

/** A file to search. `path` is the name that it would have in a run, which is the one that fingerprints hash. */
interface Input extends NamedContent {
  /** What the user put before `path` to name the file. */
  readonly folder: string;
  /** The folder that it was found in, as the user named it. */
  readonly within?: string;
  /** A pipe that was too long to hold, and so can be read only once. */
  readonly once?: boolean;
}

export interface Inputs {
  readonly files: Input[];
  readonly skipped: { readonly file: string; readonly reason: string }[];
}

async function pipeInput(path: string, stream: AsyncIterable<Uint8Array>): Promise<Input> {
  const reader = stream[Symbol.asyncIterator]();
  const held: Uint8Array[] = [];
  for (let size = 0; size <= LIMITS.heldFileBytes; ) {
    const { done, value } = await reader.next().catch((error: unknown) => Promise.reject(explainError(error, path)));
    if (done) return { path, folder: '', content: contentOf(concat(held)) };
    held.push(value);
    size += value.length;
  }
  async function* chunks() {
    yield* held.splice(0);
    yield* { [Symbol.asyncIterator]: () => reader };
  }
  return { path, folder: '', once: true, content: { size: Number.POSITIVE_INFINITY, chunks } };
}

/** One file, or what a pipe holds. */
export async function fileInput(location: string): Promise<Input> {
  if (location === STDIN) return pipeInput('(stdin)', process.stdin);
  const stats = naming(location, () => statSync(location));
  if (!stats.isFile()) return pipeInput(location, createReadStream(location));
  const name = basename(location);
  return {
    path: name.normalize('NFC'),
    folder: location.slice(0, -name.length),
    content: fileContent(location, stats),
  };
}

/** The files that paths name. A folder is walked as `archive` walks it. */
export async function inputsOf(locations: readonly string[], excludes: readonly string[] = []): Promise<Inputs> {
  const inputs: Inputs = { files: [], skipped: [] };
  for (const location of new Set(locations)) {
    if (location === STDIN || !naming(location, () => statSync(location)).isDirectory()) {
      inputs.files.push(await fileInput(location));
      continue;
    }
    const folder = join(location, '/').replace(/^\.[\\/]/, '');
    for (const { path, skipped } of walk(location, excludes)) {
      if (skipped) inputs.skipped.push({ file: folder + path, reason: skipped });
      else
        inputs.files.push({
          path: path.normalize('NFC'),
          folder,
          within: location,
          content: fileContent(join(location, path)),
        });
    }
  }
  return inputs;
}
