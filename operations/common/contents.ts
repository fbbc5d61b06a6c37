// Reads a run's files as they are. A stored run opens even if it holds a secret. A folder that holds one is refused.
import { loadRun } from '../../evidence/load.ts';
import type { RunSource } from '../../evidence/source.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { purgedDigests } from '../../schema/log-entry.ts';
import type { SealedFile } from '../../schema/manifest.ts';
import { baseName, foldPath } from '../../schema/paths.ts';
import { shortId } from '../../schema/words.ts';
import type { RunOpener } from '../../store/open.ts';
import { damagedRun, manifestOf, readVerified } from '../../store/verified.ts';
import { refuseSecrets } from './refusals.ts';

export async function openContents(runs: RunOpener, reference: string): Promise<RunSource> {
  const source = await runs.open(reference);
  if (source.faults.length > 0) throw damagedRun(source, source.faults);
  if (source.folder) refuseSecrets(await loadRun(source), reference);
  return source;
}

/** Whether a file's bytes were erased by a logged purge. */
export const isPurged = (source: RunSource, file: SealedFile): boolean =>
  purgedDigests(source.attachments.corrections).has(file.sha256) && source.readUnverified(file) === undefined;

/** The manifest's record of the file at `path`. */
export function findFile(source: RunSource, path: string): SealedFile {
  const wanted = path.normalize('NFC').replace(/^\.\//, '');
  const { files, withheld } = manifestOf(source);
  const file = files.find((file) => file.path === wanted);
  if (file) return file;
  const cause = withheld.some((file) => file.path === wanted)
    ? `${wanted} was withheld from`
    : `there is no file ${wanted} in`;
  const namesake = files.find((file) => foldPath(baseName(file.path)) === foldPath(baseName(wanted)));
  throw new ProbesealError('not-found', `${cause} run ${shortId(source.id)}`, {
    hint: `${namesake ? `It has ${namesake.path}. ` : ''}"probeseal show RUN" lists its files.`,
  });
}

/** Hashes the whole file before yielding any of it, for a reader that cannot take bytes back. */
export async function* readWholeOrNothing(source: RunSource, file: SealedFile): AsyncGenerator<Uint8Array> {
  if (isPurged(source, file)) {
    throw new ProbesealError('not-found', `${file.path} was purged`, {
      hint: '"probeseal show RUN" gives the reason.',
    });
  }
  for await (const _ of readVerified(source, file));
  yield* readVerified(source, file);
}
