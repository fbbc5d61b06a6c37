// How a store packs an object: as an ordinary gzip file (RFC 1952), which `gunzip` reads whole. It is cut into short
// members, since Node can inflate synchronously only what it holds, and a transaction cannot wait.
import { constants, gzipSync, inflateRawSync } from 'node:zlib';
import type { Chunks } from '../../schema/bytes.ts';

const MEMBER_BYTES = 256 * 1024;
/** The most that a member can take, packed. */
const WINDOW_BYTES = MEMBER_BYTES + 1024;
const [HEADER_BYTES, TRAILER_BYTES] = [10, 8];
/** Higher levels take a fifth more time to save a thirtieth of the size. */
const LEVEL = 4;
/** A shorter object would save too little to pay for setting up zlib. */
const WORTH_DEFLATING = 512;

function* membersOf(bytes: Uint8Array): Generator<Uint8Array> {
  for (let at = 0; at < bytes.length; at += MEMBER_BYTES)
    yield gzipSync(bytes.subarray(at, at + MEMBER_BYTES), { level: LEVEL });
}

export async function* deflateChunks(chunks: Chunks): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) yield* membersOf(chunk);
}

/** What a row holds: the packed bytes if they are fewer, and else the plain ones. So its length tells which. */
export function deflateIfShorter(bytes: Uint8Array): Uint8Array {
  if (bytes.length < WORTH_DEFLATING) return bytes;
  const packed = Buffer.concat([...membersOf(bytes)]);
  return packed.length < bytes.length ? packed : bytes;
}

/** The member that starts `window`, unless it is broken or holds more than `most` bytes. */
function readMember(window: Uint8Array, most: number): { plain: Uint8Array; length: number } | undefined {
  const options = { maxOutputLength: most, chunkSize: Math.max(most + 1, constants.Z_MIN_CHUNK), info: true };
  try {
    // With `info`, the result is not the Buffer that the types say.
    const result: unknown = inflateRawSync(window.subarray(HEADER_BYTES), options);
    const { buffer, engine } = result as { buffer: Uint8Array; engine: { bytesWritten: number } };
    return { plain: buffer, length: HEADER_BYTES + engine.bytesWritten + TRAILER_BYTES };
  } catch {
    return undefined;
  }
}

interface Packed {
  readonly size: number;
  read(offset: number, length: number): Uint8Array;
}

/**
 * Never inflates more than `size` bytes, and yields that many only if `packed` holds exactly them. Whatever is broken,
 * or too long, comes out short, so that the caller's digest finds it as it finds any damage.
 */
export function* inflate(packed: Packed, size: number): Generator<Uint8Array> {
  for (let offset = 0, left = size; left > 0 && offset < packed.size; ) {
    const window = packed.read(offset, Math.min(WINDOW_BYTES, packed.size - offset));
    const member = readMember(window, Math.min(MEMBER_BYTES, left));
    if (!member?.plain.length) return;
    offset += member.length;
    left -= member.plain.length;
    if (left > 0 || offset === packed.size) yield member.plain;
  }
}

/** The plain bytes of a row, whose object has this size by its manifest. */
export const inflateIfShorter = (held: Uint8Array, size: number): Iterable<Uint8Array> =>
  held.length < size
    ? inflate({ size: held.length, read: (offset, length) => held.subarray(offset, offset + length) }, size)
    : [held];
