/** Content codings (RFC 9110, section 8.4). */
import { pipeline, type Transform } from 'node:stream';
import { createBrotliDecompress, createGunzip, createInflate, createInflateRaw } from 'node:zlib';
import { itemsOf, without } from './headers.ts';
import type { Field } from './message.ts';

/** Some servers send `deflate` without its zlib header, whose first byte names method 8. Clients take both. */
const DECODERS = new Map<string, (first: number) => Transform>([
  ['gzip', () => createGunzip()],
  ['x-gzip', () => createGunzip()],
  ['br', () => createBrotliDecompress()],
  ['deflate', (first) => ((first & 0x0f) === 8 ? createInflate() : createInflateRaw())],
]);

/** In the order in which they were applied. */
export const codingsOf = (headers: readonly Field[]): string[] =>
  itemsOf(headers, 'content-encoding').filter((coding) => coding !== 'identity');

export const canDecode = (codings: readonly string[]): boolean => codings.every((coding) => DECODERS.has(coding));

async function* undo(coding: string, chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const source = chunks[Symbol.asyncIterator]();
  const { done, value: first } = await source.next();
  // An answer to HEAD names a coding, and has no body.
  const decoder = done ? undefined : DECODERS.get(coding)?.(first.readUInt8());
  if (!decoder) return;
  decoder.write(first);
  yield* pipeline({ [Symbol.asyncIterator]: () => source }, decoder, () => {});
}

/** `canDecode` must hold of the codings. It throws if the bytes are not what they say. */
export const decode = (chunks: AsyncIterable<Buffer>, codings: readonly string[]): AsyncIterable<Buffer> =>
  codings.reduceRight((coded, coding) => undo(coding, coded), chunks);

/** A request's headers, asking only for codings that the proxy can undo. */
export function askingForDecodable(headers: readonly Field[]): readonly Field[] {
  const asked = itemsOf(headers, 'accept-encoding');
  const usable = asked.filter((item) => canDecode([item.replace(/\s*;.*/, '')]));
  if (usable.length === asked.length) return headers;
  return [...without(headers, 'accept-encoding'), { name: 'Accept-Encoding', value: usable.join(', ') || 'identity' }];
}
