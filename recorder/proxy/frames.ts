/** WebSocket framing, with no extension (RFC 6455, section 5). */
import { randomBytes } from 'node:crypto';
import type { Frame } from './message.ts';

export const OPCODE = { continuation: 0, text: 1, binary: 2, close: 8 } as const;

/** A message is passed on whole, so that a credential cannot hide across its fragments. */
const LARGEST_MESSAGE = 64 * 2 ** 20;

const [FINAL, MASKED] = [0x80, 0x80];

function applyMask(data: Buffer, key: Buffer): Buffer {
  const masked = Buffer.allocUnsafe(data.length);
  for (let at = 0; at < data.length; at++) masked[at] = (data[at] ?? 0) ^ (key[at & 3] ?? 0);
  return masked;
}

/** Returns a function that gives the next `size` bytes, or nothing if they never come. */
function byteReader(chunks: AsyncIterable<Buffer>): (size: number) => Promise<Buffer | undefined> {
  const source = chunks[Symbol.asyncIterator]();
  let rest: Buffer = Buffer.alloc(0);
  return async (size) => {
    const parts = [rest];
    for (let held = rest.length; held < size; ) {
      const { done, value } = await source.next();
      if (done) return undefined;
      parts.push(value);
      held += value.length;
    }
    const all = parts.length > 1 ? Buffer.concat(parts) : rest;
    rest = all.subarray(size);
    return all.subarray(0, size);
  };
}

/** Each whole message and control frame. It throws if the connection ends within one. */
export async function* readFrames(chunks: AsyncIterable<Buffer>): AsyncGenerator<Frame> {
  const next = byteReader(chunks);
  const take = async (size: number): Promise<Buffer> => {
    const bytes = await next(size);
    if (!bytes) throw new Error('the WebSocket ended within a message');
    return bytes;
  };
  let message: { opcode: number; parts: Buffer[]; size: number } | undefined;
  for (;;) {
    const first = (await (message ? take(1) : next(1)))?.readUInt8();
    if (first === undefined) return;
    if (first & 0x70) throw new Error('a WebSocket frame uses an extension that was not agreed');
    const second = (await take(1)).readUInt8();
    let size = second & 0x7f;
    if (size === 126) size = (await take(2)).readUInt16BE();
    else if (size === 127) size = Number((await take(8)).readBigUInt64BE());
    if (size + (message?.size ?? 0) > LARGEST_MESSAGE) throw new Error('a WebSocket message is over 64 MiB');
    const key = second & MASKED ? await take(4) : undefined;
    const data = key ? applyMask(await take(size), key) : await take(size);
    const opcode = first & 0x0f;
    if (opcode >= OPCODE.close) {
      yield { opcode, data };
      continue;
    }
    message ??= { opcode, parts: [], size: 0 };
    if (size > 0) message.parts.push(data);
    message.size += size;
    if (!(first & FINAL)) continue;
    yield { opcode: message.opcode, data: Buffer.concat(message.parts) };
    message = undefined;
  }
}

function encodeSize(size: number): Buffer {
  if (size < 126) return Buffer.of(size);
  if (size < 2 ** 16) return Buffer.of(126, size >> 8, size & 0xff);
  const wide = Buffer.alloc(9, 127);
  wide.writeBigUInt64BE(BigInt(size), 1);
  return wide;
}

/** A client must mask its frames, and a server must not. */
export async function* writeFrames(frames: AsyncIterable<Frame>, as: 'client' | 'server'): AsyncGenerator<Buffer> {
  for await (const { opcode, data } of frames) {
    const [size, key] = [encodeSize(data.length), as === 'client' ? randomBytes(4) : undefined];
    if (key) size.writeUInt8(size.readUInt8() | MASKED);
    yield Buffer.concat([Buffer.of(FINAL | opcode), size, ...(key ? [key, applyMask(data, key)] : [data])]);
  }
}
