// The record that ties a signed run, and its corrections, to a checkpoint of the publisher's log.
import { equalBytes, toUtf8 } from './bytes.ts';
import { type Decoded, decodeCbor, encodeCbor } from './cbor.ts';
import { type Checkpoint, decodeCheckpoint } from './checkpoint.ts';
import {
  type Addition,
  type Correction,
  correctionsIn,
  decodeLeaf,
  encodeLeaf,
  isCorrection,
  type LogEntry,
  leafText,
} from './log-entry.ts';
import { HASH_BYTES, leafHash, type Tree, verifyInclusion } from './merkle.ts';
import { isRecord } from './plain-data.ts';

const PROOF_VERSION = 1;

export interface Inclusion<Entry extends LogEntry = LogEntry> {
  readonly entry: Entry;
  readonly index: number;
  readonly path: readonly Uint8Array[];
}

/** An earlier state of the log, and the proof that the checkpoint extends it. */
export interface Consistency extends Tree {
  readonly path: readonly Uint8Array[];
}

interface Proof {
  /** A signed note. Every path below leads to its root. */
  readonly checkpoint: string;
  readonly run: Inclusion<Addition>;
  /** The bundle's corrections that are in this log, in its order. */
  readonly corrections: readonly Inclusion<Correction>[];
  /** Its other corrections, such as those that came with an imported run. Only the signature covers them. */
  readonly relayed: readonly Correction[];
  readonly consistency?: Consistency | undefined;
}

export interface DecodedProof extends Proof {
  /** What `checkpoint` says. */
  readonly state: Checkpoint;
}

export const inclusionRecord = ({ entry, index, path }: Inclusion) => ({ leaf: leafText(entry), index, path });

export function encodeProof({ checkpoint, run, corrections, relayed, consistency }: Proof): Uint8Array {
  return encodeCbor({
    version: PROOF_VERSION,
    checkpoint,
    run: inclusionRecord(run),
    corrections: corrections.map(inclusionRecord),
    relayed: relayed.map(leafText),
    ...(consistency && { consistency: { size: consistency.size, root: consistency.root, path: consistency.path } }),
  });
}

const isHash = (value: unknown): value is Uint8Array => value instanceof Uint8Array && value.length === HASH_BYTES;
const isPath = (value: unknown): value is Uint8Array[] => Array.isArray(value) && value.every(isHash);
export const isAddition = (entry: LogEntry): entry is Addition => !isCorrection(entry);

const itemsIn = (list: unknown): unknown[] => (Array.isArray(list) ? list : []);

export function inclusionIn<Entry extends LogEntry>(
  record: unknown,
  isWanted: (entry: LogEntry) => entry is Entry,
): Inclusion<Entry> | undefined {
  if (!isRecord(record)) return undefined;
  const { leaf, index, path } = record;
  const entry = typeof leaf === 'string' ? decodeLeaf(toUtf8(leaf)) : undefined;
  return entry && isWanted(entry) && typeof index === 'number' && isPath(path) ? { entry, index, path } : undefined;
}

function consistencyIn(record: unknown): Consistency | undefined {
  if (!isRecord(record)) return undefined;
  const { size, root, path } = record;
  return typeof size === 'number' && isHash(root) && isPath(path) ? { size, root, path } : undefined;
}

/** Skips whatever it cannot read. The caller notices, because the result then encodes to other bytes. */
function proofIn(record: unknown): Proof | undefined {
  if (!isRecord(record) || typeof record.checkpoint !== 'string') return undefined;
  const run = inclusionIn(record.run, isAddition);
  if (!run) return undefined;
  return {
    checkpoint: record.checkpoint,
    run,
    corrections: itemsIn(record.corrections).flatMap((item) => inclusionIn(item, isCorrection) ?? []),
    relayed: correctionsIn(record.relayed),
    consistency: consistencyIn(record.consistency),
  };
}

/** Accepts only the bytes that `encodeProof` writes. It verifies nothing. */
export function decodeProof(bytes: Uint8Array): Decoded<DecodedProof> {
  const decoded = decodeCbor(bytes);
  if ('fault' in decoded) return decoded;
  const proof = proofIn(decoded.value);
  if (!proof || !equalBytes(encodeProof(proof), bytes)) {
    return { fault: `it is not a proof record of version ${PROOF_VERSION}` };
  }
  const state = decodeCheckpoint(proof.checkpoint);
  if ('fault' in state) return { fault: `its checkpoint is malformed (${state.fault})` };
  return { value: { ...proof, state: state.value } };
}

/** The decoded proof, or nothing if it is absent or malformed. */
export function proofIfAny(bytes: Uint8Array | undefined): DecodedProof | undefined {
  const decoded = bytes && decodeProof(bytes);
  return decoded && 'value' in decoded ? decoded.value : undefined;
}

export const isIncluded = ({ entry, index, path }: Inclusion, tree: Tree): boolean =>
  verifyInclusion(index, leafHash(encodeLeaf(entry)), path, tree);

/** Exactly the corrections that a bundle with this proof must carry. */
export const correctionsOf = ({ corrections, relayed }: Proof): Correction[] => [
  ...relayed,
  ...corrections.map(({ entry }) => entry),
];
