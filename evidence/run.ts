import type { EntryFile } from '../rubric/entry.ts';
import type { RubricFile } from '../rubric/read.ts';
import type { Digest } from '../schema/digest.ts';
import type { Manifest, Mask, Original, Role } from '../schema/manifest.ts';
import type { FileScan } from '../secrets/scan.ts';
import type { Assessment } from './assessment.ts';
import type { Egress } from './egress.ts';
import type { RunSource } from './source.ts';
import type { Step } from './steps/steps.ts';
import type { Timeline } from './timeline.ts';
import type { Transcript } from './transcript/transcript.ts';

export type FileState = 'intact' | 'damaged' | 'missing' | 'purged' | 'withheld';

export interface RunFile {
  readonly path: string;
  /** Derived from the evidence again; the manifest's word only settles a tie. */
  readonly role: Role;
  readonly state: FileState;
  /** As the manifest states them. A withheld file has its original's size, and no digest. */
  readonly size: number;
  readonly sha256: string | undefined;
  /** What a damaged file's bytes came to instead. */
  readonly found?: Digest;
  readonly original?: Original | undefined;
  readonly masks: readonly Mask[];
  /** Only of an intact file, and only within `LIMITS.heldFileBytes` and `LIMITS.heldRunBytes`. */
  readonly bytes?: Uint8Array | undefined;
  /** Of the name and the stored bytes. Absent if the run was loaded without scanning. */
  readonly scan?: FileScan | undefined;
}

/** Everything read from one run. Each file is parsed once, into this; the checks, the diff and the page read it. */
export interface Run {
  readonly id: string;
  readonly source: RunSource;
  readonly manifest: Manifest;
  /** Why the manifest is invalid, or its roles are not what the evidence says; a sentence each. */
  readonly manifestFaults: readonly string[];
  readonly roleNotes: readonly string[];
  /** Every file of the manifest, the withheld ones last. */
  readonly files: readonly RunFile[];
  readonly transcript: Transcript | undefined;
  /** The sealed entry or, if the run has none, the one that the auditor supplied. */
  readonly entry: EntryFile | undefined;
  /** Entries from outside that must agree with `entry`, such as the one that a site shows today. */
  readonly published: readonly EntryFile[];
  /** The sealed rubric, then the one that the auditor supplied. Each must match the pins. */
  readonly rubrics: readonly RubricFile[];
  readonly assessment: Assessment;
  readonly timeline: Timeline;
  readonly egress: Egress;
  readonly steps: readonly Step[];
  /** Masks every secret found in this run. Text from the evidence goes through it before anyone sees it. */
  scrub(text: string): string;
}

/** A file from outside a run, as when the auditor brings the rubric. `path` is only for messages. */
export interface OutsideFile {
  readonly path: string;
  readonly bytes: Uint8Array;
}
