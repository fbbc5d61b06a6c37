import { platform } from '#platform';
import { holdsAt, tableOf } from '../patterns.ts';
import type { Layer } from './layer.ts';
import { runsOf } from './runs.ts';

/** A way to write bytes as characters of `bits` bits each. */
interface Radix {
  readonly bits: number;
  /** The fewest characters that make whole bytes. */
  readonly group: number;
  /** By character code; -1 outside the alphabet. */
  readonly digits: Int8Array;
}

function radix(bits: number, group: number, ...alphabets: string[]): Radix {
  const digits = new Int8Array(256).fill(-1);
  for (const alphabet of alphabets) for (let at = 0; at < alphabet.length; at++) digits[alphabet.charCodeAt(at)] = at;
  return { bits, group, digits };
}

export const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const BASE64 = radix(6, 4, `${ALPHANUMERIC}+/`, `${ALPHANUMERIC}-_`);
const HEX = radix(4, 2, '0123456789abcdef', '0123456789ABCDEF');
const TEXTUAL = tableOf(/[\0\t\n\r\x1b -~]/);
const SAMPLE_BYTES = 12;
const SHORTEST = 20;
/** Room for a sample in hex, at any alignment. */
const TAIL = 28;
/** How gzip, zip and zlib data begin in base64, and gzip in hex. */
const PACKED = /H4sI|UEsDB|e[JN][w-z0-9p-r]|1f8b08/y;
const MAY_BE_PACKED = tableOf(/[4EJNf]/);

function decode(text: string, start: number, end: number, { bits, digits }: Radix): string {
  const bytes = new Uint8Array(Math.floor(((end - start) * bits) / 8));
  for (let at = start, held = 0, count = 0, filled = 0; at < end; at++) {
    held = (held << bits) | Math.max(0, digits[text.charCodeAt(at)] ?? 0);
    count += bits;
    if (count < 8) continue;
    count -= 8;
    bytes[filled++] = held >> count;
  }
  return platform.latin1(bytes);
}

/** Whether the characters at `start` decode to text. Random ones fail within a byte or two, so this is cheap. */
function readsAsText(bytes: Uint8Array, start: number, { bits, digits }: Radix): boolean {
  for (let at = start, held = 0, count = 0, read = 0; read < SAMPLE_BYTES; at++) {
    const digit = digits[bytes[at] ?? 0] ?? -1;
    if (digit < 0) return false;
    held = (held << bits) | digit;
    count += bits;
    if (count < 8) continue;
    count -= 8;
    if (TEXTUAL[(held >> count) & 0xff] === 0) return false;
    read++;
  }
  return true;
}

/** Where decoding must start for a long run to read as text, though it is glued to a prefix or cut by a window; else -1. */
function alignment(bytes: Uint8Array, start: number, end: number, radix: Radix): number {
  const stride = Math.max(SHORTEST, (end - start) >> 4);
  for (let probe = end - TAIL; probe >= start + SHORTEST; probe -= stride) {
    for (let at = probe; at < probe + radix.group; at++) {
      if (readsAsText(bytes, at, radix)) return start + ((at - start) % radix.group);
    }
  }
  return -1;
}

function layerOf(source: Layer, first: number, last: number, radix: Radix): Layer {
  const characters = (bytes: number) => (bytes * 8) / radix.bits;
  return {
    text: decode(source.text, first, last, radix),
    locate: ({ start, end }) =>
      source.locate({
        start: first + Math.floor(characters(start)),
        end: Math.min(last, first + Math.ceil(characters(end))),
      }),
  };
}

function payloadAt(source: Layer, bytes: Uint8Array, start: number, end: number): Layer | undefined {
  if (MAY_BE_PACKED[bytes[start + 1] ?? 0] === 1 && holdsAt(PACKED, source.text, start)) {
    return layerOf(source, start, end, source.text[start] === '1' ? HEX : BASE64);
  }
  for (let radix: Radix | undefined = HEX; radix; radix = radix === HEX ? BASE64 : undefined) {
    const first = readsAsText(bytes, start, radix) ? start : alignment(bytes, start, end, radix);
    if (first >= 0) return layerOf(source, first, end, radix);
  }
  return undefined;
}

/** What each run of base64 or hex says, if that is text or packed data. Dots part a run, as they do a JSON Web Token. */
export function payloadsOf(source: Layer): Layer[] {
  const { text } = source;
  const { bytes, bounds } = runsOf(text);
  const layers: Layer[] = [];
  for (let run = 0, dot = -1; run < bounds.length; run += 2) {
    const end = bounds[run + 1] ?? 0;
    for (let start = bounds[run] ?? 0; end - start >= SHORTEST; start = dot + 1) {
      if (dot < start) dot = text.indexOf('.', start);
      if (dot < 0) dot = text.length;
      const layer = Math.min(dot, end) - start >= SHORTEST && payloadAt(source, bytes, start, Math.min(dot, end));
      if (layer) layers.push(layer);
    }
  }
  return layers;
}

/** The bytes of a value in either base64 alphabet, if it is in one. */
export function fromAnyBase64(value: string): string | undefined {
  const digits = /^([\w+/-]{4,})={0,2}$/.exec(value)?.[1];
  return digits && decode(digits, 0, digits.length, BASE64);
}
