import type { RunSource } from '../evidence/source.ts';
import { runIdOf } from '../schema/cid.ts';
import { Digester, sameDigest } from '../schema/digest.ts';
import { changedWhileRead, ProbesealError } from '../schema/errors.ts';
import { decodeManifest, type Manifest, type SealedFile } from '../schema/manifest.ts';
import { PUT_IN_ORDER, REORDERED } from '../schema/sealed-run.ts';
import { shortId } from '../schema/words.ts';

const DAMAGE_HINTS = {
  store: 'Run "probeseal fsck" to see all that is affected. Importing a good bundle of the run repairs it.',
  bundle: 'Get another copy of the bundle. "probeseal audit" shows all that is wrong with this one.',
  folder: 'Make sure that nothing is writing to the folder, and run the command again.',
};

export function damagedRun({ id, origin }: RunSource, details: readonly string[]): ProbesealError {
  const [first, ...rest] = details.filter((detail) => detail !== REORDERED);
  if (first === undefined)
    return new ProbesealError('damaged', `run ${shortId(id)}: ${REORDERED}`, { hint: PUT_IN_ORDER });
  return new ProbesealError('damaged', `run ${shortId(id)} is damaged: ${first}`, {
    details: rest,
    hint: DAMAGE_HINTS[origin],
  });
}

export function manifestOf(source: RunSource): Manifest {
  if (runIdOf(source.manifestBytes) !== source.id) throw damagedRun(source, ['its manifest does not hash to its id']);
  const { manifest, faults } = decodeManifest(source.manifestBytes);
  if (faults.length > 0) throw damagedRun(source, [`its manifest is invalid: ${faults[0]}`, ...faults.slice(1)]);
  return manifest;
}

/** A file's bytes. The last piece is held back until the whole has hashed right, so a small file is never seen damaged. */
export async function* readVerified(source: RunSource, file: SealedFile): AsyncGenerator<Uint8Array> {
  const chunks = source.readUnverified(file);
  if (!chunks) throw damagedRun(source, [`${file.path} is missing`]);
  const digester = new Digester();
  let pending: Uint8Array | undefined;
  for await (const chunk of chunks) {
    if (pending) yield pending;
    digester.push(chunk);
    pending = chunk;
  }
  if (!sameDigest(digester.finish(), file)) {
    throw source.folder ? changedWhileRead(file.path) : damagedRun(source, [`${file.path} does not match its digest`]);
  }
  if (pending) yield pending;
}
