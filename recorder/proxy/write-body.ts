import { once } from 'node:events';
import type { Writable } from 'node:stream';
import type { Piece } from './message.ts';

/** Writes each piece as it comes, no faster than `sink` takes them. It leaves `sink` open, for the trailers. */
export async function writeBody(body: AsyncIterable<Piece>, sink: Writable, signal: AbortSignal): Promise<void> {
  for await (const { data } of body) if (!sink.write(data)) await once(sink, 'drain', { signal });
}
