import type { Content } from '../schema/bytes.ts';
import type { MaskingReport } from '../schema/report.ts';
import type { SealedRun } from '../schema/sealed-run.ts';
import type { KnownSecrets } from '../secrets/known.ts';
import type { HiddenValue } from '../secrets/masking/hidden.ts';
import type { FileScan } from '../secrets/scan.ts';
import type { Transcript } from './transcript/transcript.ts';

/** What sealing a folder learned, so that auditing it need not learn it again. */
interface FolderFacts {
  /** By stored path: the scan of each file as it would be stored. */
  readonly scans: ReadonlyMap<string, FileScan>;
  readonly known: KnownSecrets;
  /** The stored paths of the files whose originals, in the folder, still hold live secrets. */
  readonly live: readonly string[];
  readonly masking: MaskingReport;
  /** The files as the operator left them, by their own paths. */
  readonly originals: ReadonlyMap<string, Content>;
  /** By the same paths: the values that only the transcript's own masks give away. */
  readonly hidden: ReadonlyMap<string, readonly HiddenValue[]>;
  readonly transcript: Transcript | undefined;
}

export interface RunSource extends SealedRun {
  /** What preparing a folder found, which a sealed run no longer shows. */
  readonly folder?: FolderFacts;
}
