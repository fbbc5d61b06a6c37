import { platform } from '#platform';
import { holdsAt } from '../patterns.ts';
import { BASE64_DIGITS, HEX_DIGITS, STARTS_PACKED, TEXTUAL } from '../sieve/loops/layout.ts';
import { defineClass, definePairs, defineTable, sift } from '../sieve/sieve.ts';
import type { Layer } from './layer.ts';

/** A way to write bytes as characters of `bits` bits each. */
interface Radix {
  readonly bits: number;
  /** By character code; -1 outside the alphabet. */
  readonly digits: Int8Array;
}

function radix(bits: number, ...alphabets: string[]): Radix {
  const digits = new Int8Array(256).fill(-1);
  for (const alphabet of alphabets) for (let at = 0; at < alphabet.length; at++) digits[alphabet.charCodeAt(at)] = at;
  return { bits, digits };
}

const ALPHANUMERIC = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789';
const BASE64 = radix(6, `${ALPHANUMERIC}+/`, `${ALPHANUMERIC}-_`);
const HEX = radix(4, '0123456789abcdef', '0123456789ABCDEF');
/** How gzip, zip, zlib and zstd data begin in base64, and gzip in hex. */
const PACKED = /H4sI|UEsDB|e[JN][w-z0-9p-r]|KLUv\/|1f8b08/y;

defineTable(BASE64_DIGITS, (code) => BASE64.digits[code] ?? -1);
defineTable(HEX_DIGITS, (code) => HEX.digits[code] ?? -1);
defineClass(TEXTUAL, /[\0\t\n\r\x1b -~]/g);
definePairs(STARTS_PACKED, ['H4', 'UE', 'eJ', 'eN', 'KL', '1f']);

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

/** The bytes that one run stands for, whatever they are. */
export const payloadAt = (source: Layer, start: number, end: number): Layer =>
  layerOf(source, start, end, /^[\da-f]{16}/.test(source.text.slice(start, start + 16)) ? HEX : BASE64);

/** What each run of base64 or hex says, if that is text or packed data. */
export function payloadsOf(source: Layer): Layer[] {
  const found = sift(source.text, 'payloads');
  const layers: Layer[] = [];
  for (let next = 0; next < found.length; next += 4) {
    const [start = 0, end = 0, hex = -1, base64 = -1] = found.slice(next, next + 4);
    if (holdsAt(PACKED, source.text, start))
      layers.push(layerOf(source, start, end, source.text[start] === '1' ? HEX : BASE64));
    else if (hex >= 0) layers.push(layerOf(source, hex, end, HEX));
    else if (base64 >= 0) layers.push(layerOf(source, base64, end, BASE64));
  }
  return layers;
}

/** The bytes of a value in either base64 alphabet, if it is in one. */
export function fromAnyBase64(value: string): string | undefined {
  const digits = /^([\w+/-]{4,})={0,2}$/.exec(value)?.[1];
  return digits && decode(digits, 0, digits.length, BASE64);
}
