import * as dagCbor from '@ipld/dag-cbor';
import { equalBytes } from './bytes.ts';
import { CID, codecOf } from './cid.ts';
import { messageOf } from './errors.ts';
import { LIMITS } from './limits.ts';
import { isRecord } from './plain-data.ts';

/** A value, or why the bytes do not hold one. */
export type Decoded<T> = { readonly value: T } | { readonly fault: string };

export const encodeCbor = (value: unknown): Uint8Array => dagCbor.encode(value);

/** For bytes whose digest shows that `decodeCbor` has accepted them before. It costs a third as much. */
export function decodeCborUnchecked(bytes: Uint8Array): unknown {
  try {
    return dagCbor.decode(bytes);
  } catch {
    return undefined;
  }
}

function profileFault(value: unknown, depth: number): string | undefined {
  if (depth > LIMITS.nesting) return `it nests deeper than ${LIMITS.nesting}`;
  if (typeof value === 'bigint' || typeof value === 'number') {
    return Number.isSafeInteger(value) ? undefined : 'it holds a number that is not a safe integer';
  }
  if (value instanceof CID) return codecOf(value) ? undefined : 'it links to a CID that is not CIDv1 with sha2-256';
  for (const child of Array.isArray(value) ? value : isRecord(value) ? Object.values(value) : []) {
    const fault = profileFault(child, depth + 1);
    if (fault) return fault;
  }
  return undefined;
}

/**
 * Decodes dag-cbor of our profile: safe integers, our CIDs and one encoding for each value.
 * The library accepts unsorted keys and invalid UTF-8, so the value is encoded again and compared.
 */
export function decodeCbor(bytes: Uint8Array): Decoded<unknown> {
  try {
    const value = dagCbor.decode(bytes);
    const fault = profileFault(value, 0);
    if (fault) return { fault };
    return equalBytes(dagCbor.encode(value), bytes) ? { value } : { fault: 'it is not in canonical dag-cbor form' };
  } catch (error) {
    return { fault: `it is not dag-cbor (${messageOf(error)})` };
  }
}
