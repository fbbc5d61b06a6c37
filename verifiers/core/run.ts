import type { EntryFile } from '../../rubric/entry.ts';
import type { ProfileFile } from '../../rubric/profile/profile.ts';
import type { RubricFile } from '../../rubric/read.ts';
import type { Traffic } from '../../schema/exchange.ts';
import type { Manifest } from '../../schema/manifest.ts';
import type { SealedRun, StoredFile } from '../../schema/sealed-run.ts';
import type { Assessment } from './assessment.ts';
import type { CheckResult } from './findings.ts';
import type { Captures } from './steps/captures.ts';
import type { Trust } from './trust.ts';

/** What the core knows of a run: its bytes, and what the entry and rubric say. Nothing here is a guess. */
export interface CoreRun extends Traffic {
  readonly id: string;
  readonly source: SealedRun;
  readonly manifest: Manifest;
  /** Why the manifest is invalid; a sentence each. */
  readonly manifestFaults: readonly string[];
  /** Every file of the manifest, the withheld ones last. */
  readonly files: readonly StoredFile[];
  /** The auditor's profile, or else the sealed one. */
  readonly profile: (ProfileFile & { readonly sealed: boolean }) | undefined;
  /** The sealed entry or, if the run has none, the one that the auditor supplied. */
  readonly entry: EntryFile | undefined;
  /** The file of `because` and `pass_when` that stands beside the entry. */
  readonly conditions: EntryFile | undefined;
  /** Entries from outside that must agree with `entry`, such as the one that a site shows today. */
  readonly published: readonly EntryFile[];
  /** The sealed rubric, then the one that the auditor supplied. Each must match the pins. */
  readonly rubrics: readonly RubricFile[];
  readonly assessment: Assessment;
  readonly captures: Captures;
  /** What the full audit read in the transcript. The core audit has none. */
  readonly fromTranscript?: {
    readonly interventions: number | undefined;
    readonly mode: string | undefined;
    /** The HTTP status that it gives each step, by label. This can only count against a run. */
    readonly statuses?: ReadonlyMap<string, number | undefined>;
  };
  /** Masks the secrets that the caller knows of. Text from the evidence goes through it before anyone sees it. */
  scrub(text: string): string;
}

/** A core check does no I/O, reads no prose, and never throws on bad evidence. */
export type CoreCheck = (run: CoreRun, trust: Trust) => CheckResult;
