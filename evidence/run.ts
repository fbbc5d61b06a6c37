import type { Exchange } from '../schema/exchange.ts';
import type { SiteRun } from '../schema/generated/site-index.ts';
import type { CoreRun } from '../verifiers/core/run.ts';
import type { Assessment } from './assessment.ts';
import type { Egress } from './egress.ts';
import type { RunFile } from './run-file.ts';
import type { RunSource } from './source.ts';
import type { Step } from './steps/steps.ts';
import type { Timeline } from './timeline.ts';
import type { Transcript } from './transcript/transcript.ts';

/** The rows of a site's index.json that the auditor brought. */
export interface SiteListing {
  readonly path: string;
  readonly runs: readonly SiteRun[];
}

/** Everything read from one run. Each file is parsed once, into this; the checks, the diff and the page read it. */
export interface Run extends CoreRun {
  readonly source: RunSource;
  /** Where the manifest's roles are not what the evidence says; a sentence each. */
  readonly roleNotes: readonly string[];
  readonly files: readonly RunFile[];
  readonly transcript: Transcript | undefined;
  readonly assessment: Assessment;
  readonly site?: SiteListing | undefined;
  readonly timeline: Timeline;
  readonly egress: Egress;
  readonly steps: readonly Step[];
  /** Those of the steps, and then those that belong to none. */
  readonly exchanges: readonly Exchange[];
}
