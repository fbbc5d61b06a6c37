import type { Chunks } from './bytes.ts';
import type { Digest } from './digest.ts';
import type { Correction } from './log-entry.ts';
import type { Mask, Original, Role, SealedFile } from './manifest.ts';

/** What travels with a run without being part of its id. None of it is verified yet. */
export interface Attachments {
  /** A Sigstore bundle, as JSON. */
  readonly signature?: Uint8Array;
  /** Evidence that the run is in its publisher's log, as dag-cbor. */
  readonly proof?: Uint8Array;
  /** One or more timestamp records, as dag-cbor. Like the cosignatures, they are in format 2 only, and are not signed. */
  readonly timestamps?: readonly Uint8Array[] | undefined;
  /** Witnesses' signature lines for the proof's checkpoint. */
  readonly cosignatures?: Uint8Array | undefined;
  /** Retractions of this run, and purges of its files. */
  readonly corrections: readonly Correction[];
}

/** The only fault of a bundle that loses no data, and its remedy. */
export const REORDERED =
  'the blocks of the bundle are in another order than probeseal writes, as after "ipfs dag export"';
export const PUT_IN_ORDER = '"probeseal import" takes it as it is, and "probeseal export" then writes it in order.';

/** All that an audit asks of a store, a bundle or a folder. */
export interface SealedRun {
  readonly origin: 'store' | 'bundle' | 'folder';
  /** The id that the source files the run under. */
  readonly id: string;
  readonly manifestBytes: Uint8Array;
  readonly attachments: Attachments;
  /** Damage to the container, as opposed to a file in it; a sentence each. */
  readonly faults: readonly string[];
  /** The bytes kept for a file, or nothing if there are none. The caller must hash them. */
  readUnverified(file: SealedFile): Chunks | undefined;
}

export type FileState = 'intact' | 'damaged' | 'missing' | 'purged' | 'withheld';

/** A file of a run, after its bytes have been hashed. */
export interface StoredFile {
  readonly path: string;
  readonly role: Role;
  readonly state: FileState;
  /** As the manifest states them. A withheld file has its original's size, and no digest. */
  readonly size: number;
  readonly sha256: string | undefined;
  /** The size and hash that a damaged file has instead. */
  readonly found?: Digest;
  /** If a notary masked the file before it was sealed, `original` and `masks` include the notary's masking. */
  readonly original?: Original | undefined;
  readonly masks: readonly Mask[];
  /** Only of an intact file, and only within `LIMITS.heldFileBytes` and `LIMITS.heldRunBytes`. */
  readonly bytes?: Uint8Array | undefined;
}

/** A file from outside a run, as when the auditor brings the rubric. `path` is only for messages. */
export interface OutsideFile {
  readonly path: string;
  readonly bytes: Uint8Array;
}
