// Kept apart from run-index.ts, so that listing runs does not load the checks.
import { loadRun } from '../../evidence/load.ts';
import type { RunSource } from '../../evidence/source.ts';
import { auditRun } from '../../verifiers/audit.ts';
import { type IndexRow, indexedRunOf } from './run-index.ts';

/** A run's row of the index, from its bytes. */
export async function deriveIndexRow(source: RunSource): Promise<IndexRow> {
  const run = await loadRun(source);
  return indexedRunOf(run, await auditRun(run));
}
