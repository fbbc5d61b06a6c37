import { decodeManifest } from '../../schema/manifest.ts';
import type { SealedRun } from '../../schema/sealed-run.ts';
import { assessEntry } from './assessment.ts';
import { type AuditorFiles, readDocuments } from './documents.ts';
import { readStoredFiles } from './files.ts';
import type { CoreRun } from './run.ts';
import { readCaptures } from './steps/captures.ts';
import { joinCaptures } from './steps/join.ts';
import { readPlainSteps } from './steps/plain.ts';

/** Reads a run by the roles in its manifest. The transcript is hashed, and never read. */
export async function loadCoreRun(source: SealedRun, given: AuditorFiles, scrub: CoreRun['scrub']): Promise<CoreRun> {
  const { manifest, faults: manifestFaults } = decodeManifest(source.manifestBytes);
  const files = await readStoredFiles(source, manifest, () => ({ push() {}, finish: (file) => file }));
  const documents = readDocuments(files, given);
  const assessment = assessEntry(documents);
  const captures = readCaptures(files);
  return {
    id: source.id,
    source,
    manifest,
    manifestFaults,
    files,
    ...documents,
    assessment,
    captures,
    ...joinCaptures(readPlainSteps(files), captures.exchanges),
    scrub,
  };
}
