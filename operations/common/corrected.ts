// Finds the stored runs that a new one corrects: the same probe, with a transcript that was edited since.
import type { Run } from '../../evidence/run.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { decodeManifest, type Manifest } from '../../schema/manifest.ts';
import type { Store } from '../../store/sqlite/store.ts';

/** A correction follows its run closely, and archiving must not slow down as a store grows. */
const MOST_COMPARED = 16;

const keyOf = ({ path, sha256 }: { readonly path: string; readonly sha256?: string | undefined }): string =>
  `${sha256} ${path}`;

/** Damage to an earlier run must not stop a new one from being stored. */
function filesOf(store: Store, run: string): Manifest['files'] {
  try {
    return decodeManifest(store.source(run).manifestBytes).manifest.files;
  } catch (error) {
    if (error instanceof ProbesealError) return [];
    throw error;
  }
}

/**
 * The earlier runs of the target that are neither verified nor retracted, and have this run's step files with another
 * transcript; newest first. Until they are retracted, each counts as a probe of its own.
 */
export function runsCorrectedBy(store: Store, run: Run): string[] {
  const { target } = run.assessment;
  const own = [...run.files.filter(({ role }) => role === 'step'), ...run.steps.flatMap(({ files }) => files)];
  const steps = new Set(own.map(keyOf));
  if (!target || steps.size === 0) return [];
  const transcript = run.files.find(({ role }) => role === 'transcript')?.sha256 ?? null;
  return store.index
    .lastBefore(run.id, target, MOST_COMPARED)
    .filter((other) => {
      if (other.outcome === 'verified' || other.retracted) return false;
      // Two archives of one transcript count once already.
      if (transcript !== null && other.transcript === transcript) return false;
      const files = filesOf(store, other.run);
      const held = new Set(files.map(keyOf));
      const hasMore = files.some((file) => file.role === 'step' && !steps.has(keyOf(file)));
      return !hasMore && [...steps].every((key) => held.has(key));
    })
    .map((other) => other.run);
}
