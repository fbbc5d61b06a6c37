import type { EntryFile } from '../rubric/entry.ts';
import type { RubricFile } from '../rubric/read.ts';
import type { Manifest } from '../schema/manifest.ts';
import type { Assessment } from './assessment.ts';
import type { Egress } from './egress.ts';
import type { RunFile } from './run-file.ts';
import type { RunSource } from './source.ts';
import type { Step } from './steps/steps.ts';
import type { Timeline } from './timeline.ts';
import type { Transcript } from './transcript/transcript.ts';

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
