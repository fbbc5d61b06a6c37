import { decode, decodeOptions, encode } from '@ipld/dag-cbor';
import { Tokenizer, Type } from 'cborg';
import { equalBytes } from './bytes.ts';
import { CID, codecOf } from './cid.ts';
import { messageOf } from './errors.ts';
import { LIMITS } from './limits.ts';
import { excerpt } from './words.ts';

/** A value, or why the bytes do not hold one. */
export type Decoded<T> = { readonly value: T } | { readonly fault: string };

export const encodeCbor = (value: unknown): Uint8Array => encode(value);

/** A byte string takes as much memory as this many other values. */
const COST_OF_BYTES = 50;
const TOO_DEEP = `it nests deeper than ${LIMITS.nesting}`;

/**
 * One byte of CBOR can decode to an object that takes 200 bytes of memory, so the values are counted before any is
 * built.
 */
function holdsTooMany(bytes: Uint8Array): boolean {
  if (bytes.length * COST_OF_BYTES <= LIMITS.recordValues) return false;
  const tokens = new Tokenizer(bytes, decodeOptions);
  let count = 0;
  while (!tokens.done() && count <= LIMITS.recordValues) count += tokens.next().type === Type.bytes ? COST_OF_BYTES : 1;
  return count > LIMITS.recordValues;
}

/** Finds anything in a value that dag-cbor allows but our records do not. */
function profileFault(value: unknown, depth = 0): string | undefined {
  if (depth > LIMITS.nesting) return TOO_DEEP;
  if (typeof value === 'number' || typeof value === 'bigint')
    return Number.isSafeInteger(value) ? undefined : 'it holds a number that is not a safe integer';
  if (value instanceof CID) return codecOf(value) ? undefined : 'it links to a CID that is not CIDv1 with sha2-256';
  if (typeof value !== 'object' || value === null || value instanceof Uint8Array) return undefined;
  for (const member of Object.values(value)) {
    const fault = profileFault(member, depth + 1);
    if (fault) return fault;
  }
  return undefined;
}

/** Whether an error is a stack overflow. Firefox has a class of its own for that. */
const isOverflow = (error: unknown): boolean => /call stack|too much recursion/i.test(messageOf(error));

/**
 * Decodes dag-cbor of our profile: safe integers, our CIDs and one encoding for each value. The library's decoder accepts
 * unsorted keys and invalid UTF-8, so its result is encoded again and compared. The caller bounds the size of `bytes`.
 */
export function decodeCbor(bytes: Uint8Array): Decoded<unknown> {
  try {
    if (holdsTooMany(bytes)) return { fault: 'it holds too many values' };
    const value: unknown = decode(bytes);
    const fault = profileFault(value);
    if (fault) return { fault };
    return equalBytes(encode(value), bytes) ? { value } : { fault: 'it is not in canonical dag-cbor form' };
  } catch (error) {
    if (isOverflow(error)) return { fault: TOO_DEEP };
    return { fault: `it is not dag-cbor (${excerpt(messageOf(error).replace('CBOR decode error: ', ''))})` };
  }
}
