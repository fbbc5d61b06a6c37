// When a bundle's signature and corrections may take the place of those that the store holds for its run.
import type { Run } from '../../evidence/run.ts';
import { equalBytes } from '../../schema/bytes.ts';
import { lacking } from '../../schema/log-entry.ts';
import { proofIfAny } from '../../schema/proof.ts';
import type { Attachments } from '../../schema/sealed-run.ts';
import { dropsCorrection, importedAttachments } from '../../store/sqlite/attachments.ts';
import type { Store } from '../../store/sqlite/store.ts';
import { signerOf } from '../../verifiers/core/signature.ts';

/**
 * What entitles a bundle to replace stored records: nothing, a key that the user gave, or a pulled log which shows that
 * the stored run is out of date.
 */
export type Warrant = 'none' | 'key' | 'log';

interface Precedence {
  readonly held: Attachments;
  /** Why the store keeps what it has, if it does. */
  readonly objection: string | undefined;
  /** The signer that the bundle's replaces, if it is another. */
  readonly replaces: string | undefined;
}

/** A new signature must carry on the log of the old one, or a change of keys could take a run back in time. */
function objectionToProof(held: Attachments, offered: Attachments): string | undefined {
  const [was, now] = [held, offered].map(({ proof }) => proofIfAny(proof)?.state);
  if (!was || !now) return undefined;
  if (now.origin !== was.origin) return `it is of another log, ${now.origin}`;
  if (now.size < was.size) return `its checkpoint is of size ${now.size}, and the stored one of ${was.size}`;
  return now.size === was.size && !equalBytes(now.root, was.root) ? 'it is of a fork of the log' : undefined;
}

/**
 * Anyone can make a bundle of a run. So a later one may add to what the store holds but never take from it, and only a
 * key that the user trusts may replace a signer or correct a run that was archived here. Returns nothing if the store's
 * own record is damaged: the bundle then replaces it.
 */
export function precedenceOf(store: Store, run: Run, offered: Attachments, warrant: Warrant): Precedence | undefined {
  const held = importedAttachments(store.database, run.id);
  if (held === 'damaged') return undefined;
  const signerWith = (attachments: Attachments) => signerOf({ ...run, source: { ...run.source, attachments } });
  const earlier = held.signature && signerWith(held);
  const isOtherSigner = held.signature !== undefined && earlier !== signerWith(offered);

  const findObjection = (): string | undefined => {
    if (dropsCorrection(store.log, held, offered)) return 'it lacks a correction that the store has';
    if (warrant === 'log') return undefined;
    if (warrant === 'key') {
      const objection = objectionToProof(held, offered);
      if (objection || isOtherSigner) return objection;
    }
    if (isOtherSigner) return offered.signature ? 'another key signed it, and no --key names that' : 'it is unsigned';
    if (held.cosignatures && !offered.cosignatures && lacking(offered.corrections, held.corrections).length === 0) {
      return 'no witness cosigned it';
    }
    const isOurs = warrant === 'none' && store.log.about(run.id).some(({ entry }) => entry.kind === 'archive');
    const corrects = isOurs && lacking(offered.corrections, store.source(run.id).attachments.corrections).length > 0;
    return corrects ? 'it corrects a run that was archived here' : undefined;
  };
  const objection = findObjection();
  return { held, objection, replaces: isOtherSigner && !objection ? earlier : undefined };
}
