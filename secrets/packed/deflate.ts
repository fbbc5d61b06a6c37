// node:zlib cannot inflate a stream synchronously, and what it writes differs between builds. So pako serves everywhere.
import * as pako from 'pako';
import { concat } from '../../schema/bytes.ts';
import { type Input, numberAt, type Reading } from './input.ts';

const PIECE_BYTES = 2 ** 16;
/** zlib's `windowBits` also says what is around the data. */
const WINDOW_BITS = { raw: -15, zlib: 15, gzip: 31 };

/** Reads one stream, and leaves what follows it. */
function* inflate(input: Input, wrapper: keyof typeof WINDOW_BITS): Reading {
  const stream = new pako.ZStream();
  pako.zlibInflateInit2(stream, WINDOW_BITS[wrapper]);
  const output = new Uint8Array(PIECE_BYTES);
  for (;;) {
    Object.assign(stream, { input: input.bytes, next_in: 0, avail_in: input.bytes.length });
    Object.assign(stream, { output, next_out: 0, avail_out: output.length });
    const status = pako.zlibInflate(stream, pako.Z_NO_FLUSH);
    input.take(stream.next_in);
    if (stream.next_out > 0) yield output.slice(0, stream.next_out);
    if (status !== pako.Z_OK && status !== pako.Z_BUF_ERROR) return status === pako.Z_STREAM_END;
    if (stream.avail_out > 0 && !(yield* input.has(1))) return false;
  }
}

export const readDeflate = (input: Input): Reading => inflate(input, 'raw');
export const readZlib = (input: Input): Reading => inflate(input, 'zlib');

/** Streams that follow one another are one file, as they are to gunzip. */
export function* readGzip(input: Input): Reading {
  do {
    if (!(yield* inflate(input, 'gzip'))) return false;
  } while ((yield* input.has(2)) && numberAt(input.bytes, 0, 2) === 0x8b1f);
  return true;
}

/** The bytes are part of a run's id, so a change of these settings, or of pako's output, changes ids. */
const SETTINGS = { level: 6, legacyHash: true };

export function writeDeflate(plain: Uint8Array): { data: Uint8Array; crc: Uint8Array; size: Uint8Array } {
  const packed = pako.gzip(plain, SETTINGS);
  return { data: packed.subarray(10, -8), crc: packed.subarray(-8, -4), size: packed.subarray(-4) };
}

export const writeZlib = (plain: Uint8Array): Uint8Array => pako.deflate(plain, SETTINGS);

const [HEADER_CRC, EXTRA, NAME, COMMENT] = [2, 4, 8, 16];

/** Keeps the name and time in the header of `original` (RFC 1952, 2.3). Extra fields may hold sizes, so they go. */
export function writeGzip(plain: Uint8Array, original: Uint8Array): Uint8Array {
  const flags = numberAt(original, 3, 1);
  const start = flags & EXTRA ? 12 + numberAt(original, 10, 2) : 10;
  let end = start;
  for (const field of [NAME, COMMENT]) if (flags & field) end = original.indexOf(0, end) + 1;
  const fixed = Uint8Array.from(original.subarray(0, 10)).fill(flags & ~(HEADER_CRC | EXTRA), 3, 4);
  const { data, crc, size } = writeDeflate(plain);
  return concat([fixed, original.subarray(start, end), data, crc, size]);
}
