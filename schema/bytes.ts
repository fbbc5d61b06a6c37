import { base64pad } from 'multiformats/bases/base64';

export { hexToBytes as fromHex } from '@noble/hashes/utils.js';

const encoder = new TextEncoder();
const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
const strictDecoder = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export const toUtf8 = (text: string): Uint8Array => encoder.encode(text);

/** Invalid bytes become U+FFFD. For a file that a person may have saved, use `TextFile`. */
export const fromUtf8 = (bytes: Uint8Array): string => decoder.decode(bytes);

/** Nothing if any byte is invalid. */
export function fromValidUtf8(bytes: Uint8Array): string | undefined {
  try {
    return strictDecoder.decode(bytes);
  } catch {
    return undefined;
  }
}

export const toBase64 = (bytes: Uint8Array): string => base64pad.baseEncode(bytes);

/** Accepts only the spelling that `toBase64` writes, so that one value has one encoding. */
export function fromBase64(text: string): Uint8Array | undefined {
  try {
    const bytes = base64pad.baseDecode(text);
    return toBase64(bytes) === text ? bytes : undefined;
  } catch {
    return undefined;
  }
}

export function concat(parts: readonly Uint8Array[]): Uint8Array {
  if (parts.length === 1 && parts[0]) return parts[0];
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}

export function equalBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  for (let at = 0; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

/** Bytes in pieces. A reader may keep a piece: nothing writes to it again. */
export type Chunks = Iterable<Uint8Array> | AsyncIterable<Uint8Array>;

/** Bytes that may be too many to hold, and that can be read any number of times. */
export interface Content {
  readonly size: number;
  chunks(): Chunks;
}

export const contentOf = (bytes: Uint8Array): Content => ({ size: bytes.length, chunks: () => [bytes] });

/** The caller must know that the bytes are few enough to hold. */
export async function collect(chunks: Chunks): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  for await (const chunk of chunks) parts.push(chunk);
  return concat(parts);
}
