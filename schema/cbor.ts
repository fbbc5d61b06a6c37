import { encode } from '@ipld/dag-cbor';
import { fromValidUtf8 } from './bytes.ts';
import { type CID, decodeCid } from './cid.ts';
import { LIMITS } from './limits.ts';
import { excerpt } from './words.ts';

/** A value, or why the bytes do not hold one. */
export type Decoded<T> = { readonly value: T } | { readonly fault: string };

export const encodeCbor = (value: unknown): Uint8Array => encode(value);

// The major types (RFC 8949, section 3.1), and the one tag that dag-cbor has.
const [UNSIGNED, BYTES, TEXT, ARRAY, MAP, TAG, SIMPLE] = [0, 2, 3, 4, 5, 6, 7];
const CID_TAG = 42;
const COST_OF_BYTES = 50;
const SIMPLE_VALUES = new Map([
  [0xf4, false],
  [0xf5, true],
  [0xf6, null],
]);

const NOT_AN_INTEGER = 'it holds a number that is not a safe integer';
const notCbor = (why: string) => new SyntaxError(`it is not dag-cbor (${why})`);
const notCanonical = (why: string) => new SyntaxError(`it is not in canonical dag-cbor form (${why})`);

/** Shorter keys come first, and then the bytes decide. */
function compareKeys(a: Uint8Array, b: Uint8Array): number {
  let order = a.length - b.length;
  for (let at = 0; order === 0 && at < a.length; at++) order = (a[at] ?? 0) - (b[at] ?? 0);
  return order;
}

class Reader {
  at = 0;
  readonly #bytes: Uint8Array;
  #room: number = LIMITS.recordValues;

  constructor(bytes: Uint8Array) {
    // A Buffer's `subarray` is slower, and its `slice` makes no copy.
    this.#bytes = new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
  }

  value(depth: number): unknown {
    if (depth > LIMITS.nesting) throw new SyntaxError(`it nests deeper than ${LIMITS.nesting}`);
    const initial = this.#byte();
    const type = initial >> 5;
    this.#room -= type === BYTES || type === TAG ? COST_OF_BYTES : 1;
    if (this.#room < 0) throw new SyntaxError('it holds too many values');
    if (type === SIMPLE) {
      if (SIMPLE_VALUES.has(initial)) return SIMPLE_VALUES.get(initial);
      throw initial >= 0xf9 && initial <= 0xfb ? new SyntaxError(NOT_AN_INTEGER) : notCbor('an unknown simple value');
    }
    const argument = this.#argument(initial);
    if (type === TEXT) return this.#text(this.#take(argument));
    if (type === BYTES) return this.#take(argument).slice();
    if (type === MAP) return this.#map(argument, depth);
    if (type === ARRAY) {
      const items: unknown[] = [];
      while (items.length < argument) items.push(this.value(depth + 1));
      return items;
    }
    if (type === TAG) return this.#link(argument);
    const number = type === UNSIGNED ? argument : -1 - argument;
    if (!Number.isSafeInteger(number)) throw new SyntaxError(NOT_AN_INTEGER);
    return number;
  }

  #map(size: number, depth: number): Record<string, unknown> {
    const members: [string, unknown][] = [];
    for (let previous: Uint8Array | undefined; members.length < size; ) {
      const key = this.#string(TEXT, 'a map key');
      const order = previous ? compareKeys(previous, key) : -1;
      if (order >= 0)
        throw notCanonical(
          order === 0
            ? `the map key ${JSON.stringify(excerpt(this.#text(key)))} is repeated`
            : 'its map keys are out of order',
        );
      members.push([this.#text(key), this.value(depth + 1)]);
      previous = key;
    }
    // An assignment would take `__proto__` for the prototype.
    return Object.fromEntries(members);
  }

  #link(tag: number): CID {
    if (tag !== CID_TAG) throw notCbor(`the unknown tag ${tag}`);
    const bytes = this.#string(BYTES, 'a link');
    const cid = bytes[0] === 0 ? decodeCid(bytes.subarray(1)) : undefined;
    if (!cid) throw new SyntaxError('it links to a CID that is not CIDv1 with sha2-256');
    return cid;
  }

  #string(type: number, what: string): Uint8Array {
    const initial = this.#byte();
    if (initial >> 5 !== type) throw notCbor(`${what} of the wrong type`);
    return this.#take(this.#argument(initial));
  }

  #text(bytes: Uint8Array): string {
    const text = fromValidUtf8(bytes);
    if (text === undefined) throw notCbor('text that is not UTF-8');
    return text;
  }

  /** A number, length or count: in the initial byte, or else in the fewest of 1, 2, 4 or 8 more. */
  #argument(initial: number): number {
    const info = initial & 31;
    if (info < 24) return info;
    if (info > 27) throw notCbor('an indefinite length');
    const width = 1 << (info - 24);
    let argument = 0;
    for (let left = width; left > 0; left--) argument = argument * 256 + this.#byte();
    if (argument < (width === 1 ? 24 : 2 ** (4 * width))) throw notCanonical('a number is longer than it need be');
    return argument;
  }

  #byte(): number {
    const byte = this.#bytes[this.at++];
    if (byte === undefined) throw notCbor('it ends early');
    return byte;
  }

  #take(length: number): Uint8Array {
    if (length > this.#bytes.length - this.at) throw notCbor('it ends early');
    this.at += length;
    return this.#bytes.subarray(this.at - length, this.at);
  }
}

/**
 * Decodes dag-cbor of our profile: safe integers, our CIDs and one encoding for each value. The library's decoder accepts
 * unsorted keys and invalid UTF-8, and encoding its result again to find that out takes several times as long as this.
 */
export function decodeCbor(bytes: Uint8Array): Decoded<unknown> {
  const reader = new Reader(bytes);
  try {
    const value = reader.value(0);
    if (reader.at < bytes.length) throw notCbor('bytes follow its end');
    return { value };
  } catch (error) {
    if (error instanceof SyntaxError) return { fault: error.message };
    throw error;
  }
}
