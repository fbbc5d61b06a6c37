import { statSync } from 'node:fs';
import { loadRun } from '../evidence/load.ts';
import { writeBundle } from './bundle/write.ts';
import { writeAtomically } from './disk.ts';
import { type StoreLocation, withRuns } from './open.ts';
import { refuseDamage, refuseSecrets } from './refusals.ts';

export interface ExportOptions extends StoreLocation {}

export interface ExportResult {
  readonly run: string;
  readonly file: string;
  readonly size: number;
}

/** Writes a run as one bundle, whole or not at all. The run is rehashed and scanned for secrets first. */
export const exportBundle = (reference: string, file: string, options: ExportOptions = {}): Promise<ExportResult> =>
  withRuns(options, async (runs) => {
    const run = await loadRun(await runs.open(reference));
    refuseDamage(run);
    refuseSecrets(run);
    await writeAtomically(file, writeBundle(run.source), { replace: true });
    return { run: run.id, file, size: statSync(file).size };
  });
