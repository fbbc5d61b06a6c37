import { platform } from '#platform';
import type { Chunks, Content } from './bytes.ts';
import type { Hasher } from './platform/contract.ts';

/** The size and hash of some bytes. */
export interface Digest {
  readonly size: number;
  readonly sha256: string;
}

export const sameDigest = (a: Digest, b: Digest): boolean => a.size === b.size && a.sha256 === b.sha256;

/** Hashes and counts bytes as they pass. */
export class Digester {
  #size = 0;
  /** Most files come in one piece, and setting up a streaming hash costs more than hashing that. */
  #first: Uint8Array | undefined;
  #hasher: Hasher | undefined;

  push(chunk: Uint8Array): void {
    this.#size += chunk.length;
    if (this.#first && !this.#hasher) {
      this.#hasher = platform.createSha256();
      this.#hasher.update(this.#first);
    }
    this.#first ??= chunk;
    this.#hasher?.update(chunk);
  }

  finish(): Digest {
    return { size: this.#size, sha256: this.#hasher?.hex() ?? platform.sha256Hex(this.#first ?? new Uint8Array()) };
  }
}

export async function digestChunks(chunks: Chunks): Promise<Digest> {
  const digester = new Digester();
  for await (const chunk of chunks) digester.push(chunk);
  return digester.finish();
}

export const sha256Of = async (content: Content): Promise<string> => (await digestChunks(content.chunks())).sha256;

/** For use inside a transaction, which cannot wait. */
export function digestChunksSync(chunks: Iterable<Uint8Array>): Digest {
  const digester = new Digester();
  for (const chunk of chunks) digester.push(chunk);
  return digester.finish();
}
