import type { StoredFile } from '../schema/sealed-run.ts';
import type { FileScan } from '../secrets/scan.ts';

/** Its role is derived from the evidence again. The role in the manifest only breaks a tie. */
export interface RunFile extends StoredFile {
  /** Of the name and the stored bytes. Absent if the run was loaded without scanning. */
  readonly scan?: FileScan | undefined;
}
