import type { Chunks } from '../schema/bytes.ts';
import type { Correction } from '../schema/log-entry.ts';
import type { SealedFile } from '../schema/manifest.ts';
import type { FolderFacts } from './seal.ts';

/** What travels with a run without being part of its id. None of it is verified yet. */
export interface Attachments {
  /** A Sigstore bundle, as JSON. */
  readonly signature?: Uint8Array;
  /** Evidence that the run is in its publisher's log, as dag-cbor. */
  readonly proof?: Uint8Array;
  /** Retractions of this run, and purges of its files. */
  readonly corrections: readonly Correction[];
}

/** All that an audit asks of a store, a bundle or a folder. */
export interface RunSource {
  readonly origin: 'store' | 'bundle' | 'folder';
  /** The id that the source files the run under. */
  readonly id: string;
  readonly manifestBytes: Uint8Array;
  readonly attachments: Attachments;
  /** Damage to the container, as opposed to a file in it; a sentence each. */
  readonly faults: readonly string[];
  /** What preparing a folder found, which a sealed run no longer shows. */
  readonly folder?: FolderFacts;
  /** The bytes kept for a file, or nothing if there are none. The caller must hash them. */
  readUnverified(file: SealedFile): Chunks | undefined;
}
