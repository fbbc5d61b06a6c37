// The record that ties a run to an RFC 3161 timestamp. It needs no signature, so it outlives a later signing.
import { equalBytes } from './bytes.ts';
import { type Decoded, decodeCbor, encodeCbor } from './cbor.ts';
import { decodeLogState, type LogState } from './checkpoint.ts';
import type { Addition } from './log-entry.ts';
import { isRecord } from './plain-data.ts';
import { type Inclusion, inclusionIn, inclusionRecord, isAddition } from './proof.ts';

const TIMESTAMP_VERSION = 1;

/** In one bundle. */
export const MOST_TIMESTAMPS = 8;

interface Timestamp {
  /** A checkpoint's text without its signatures. Its sha256 is the imprint. */
  readonly checkpoint: string;
  /** The run's place under that checkpoint. */
  readonly run: Inclusion<Addition>;
  /** The authority's TimeStampResp, in DER. */
  readonly response: Uint8Array;
}

export const encodeTimestamp = ({ checkpoint, run, response }: Timestamp): Uint8Array =>
  encodeCbor({ version: TIMESTAMP_VERSION, checkpoint, run: inclusionRecord(run), response });

/** Accepts only the bytes that `encodeTimestamp` writes. It verifies nothing. */
export function decodeTimestamp(bytes: Uint8Array): Decoded<Timestamp & { readonly state: LogState }> {
  const decoded = decodeCbor(bytes);
  if ('fault' in decoded) return decoded;
  const { checkpoint, run: record, response } = isRecord(decoded.value) ? decoded.value : {};
  const run = inclusionIn(record, isAddition);
  const timestamp = typeof checkpoint === 'string' &&
    run &&
    response instanceof Uint8Array && { checkpoint, run, response };
  if (!timestamp || !equalBytes(encodeTimestamp(timestamp), bytes)) {
    return { fault: `it is not a timestamp record of version ${TIMESTAMP_VERSION}` };
  }
  const state = decodeLogState(timestamp.checkpoint);
  if ('fault' in state) return { fault: `its checkpoint is malformed (${state.fault})` };
  return { value: { ...timestamp, state: state.value } };
}

/** Each record once, in the order given, and no more than a bundle takes. */
export const distinctTimestamps = (records: readonly Uint8Array[]): Uint8Array[] =>
  records
    .filter((record, at) => at === records.findIndex((other) => equalBytes(other, record)))
    .slice(0, MOST_TIMESTAMPS);
