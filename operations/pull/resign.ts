// A stored run whose publisher has changed keys, or whose signature the store never had.
import type { RunSource } from '../../evidence/source.ts';
import { equalBytes } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { keyIdOf } from '../../schema/note.ts';
import { proofIfAny } from '../../schema/proof.ts';
import type { RunOpener } from '../../store/open.ts';
import { discard } from '../../store/sqlite/admit.ts';
import type { Store } from '../../store/sqlite/store.ts';
import type { Prepared } from '../bulk/intake.ts';
import { type ImportedRun, prepareBundle } from '../import.ts';
import { type Site, withBundle } from './site.ts';

const ASK_FOR_ALL = 'Ask the publisher to run "probeseal publish --all" with the new key.';

/**
 * Whether a run has a proof of this log that names none of the keys. It verifies nothing, because it only decides what
 * to fetch.
 */
function namesNoneOf(keys: readonly Uint8Array[], { attachments }: RunSource, origin: string): boolean {
  const state = proofIfAny(attachments.proof)?.state;
  if (state?.origin !== origin) return false;
  const ids = keys.map((key) => keyIdOf(origin, key));
  return !state.note.signatures.some(({ keyId }) => ids.some((id) => equalBytes(id, keyId)));
}

/** Whether the site may have a better signature of a run. With `onlyNew`, any key that the user gave will do. */
export function wantsSignature(held: RunSource, store: Store, { log, key, keys }: Site, onlyNew: boolean): boolean {
  if (held.attachments.signature) return namesNoneOf(onlyNew ? keys : [key], held, log.origin);
  return store.log.additionOf(held.id)?.entry.kind === 'import' && store.log.origin !== log.origin;
}

/** Gives nothing if the store keeps its signature, and throws if that leaves the run under a key that was dropped. */
export async function fetchSignature(
  held: RunSource,
  runs: RunOpener,
  site: Site,
): Promise<Prepared<ImportedRun> | undefined> {
  const { keys, trust, log } = site;
  return withBundle(site, held.id, await runs.store(), async (bundle, place) => {
    const keep = (cause: string) => {
      if (!namesNoneOf(keys, held, log.origin)) return undefined;
      throw new ProbesealError('untrusted', `${place}: the stored run is signed by a key that you did not give`, {
        details: [cause],
        hint: ASK_FOR_ALL,
      });
    };
    const [ours, theirs] = [held.attachments.signature, bundle.attachments.signature];
    if (ours && theirs && equalBytes(ours, theirs)) return keep('the site has the same signature');
    const prepared = await prepareBundle(bundle, place, runs, { trust, demanded: { keys }, warrant: 'key' });
    if (prepared.staged.attachments) return prepared;
    discard(prepared.staged.objects);
    return keep(prepared.about.notes.join('; '));
  });
}
