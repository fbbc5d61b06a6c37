// Has a checkpoint timestamped and cosigned. The store keeps the answers, and every later signing carries them.

import { toUtf8 } from '../../schema/bytes.ts';
import { checkpointText, type LogState } from '../../schema/checkpoint.ts';
import { decodeCosignatures, distinctCosignatures, encodeCosignatures } from '../../schema/cosignature.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { NoteSignature } from '../../schema/note.ts';
import type { Attachments } from '../../schema/sealed-run.ts';
import { plural } from '../../schema/words.ts';
import { earliestEndorsements, keepEndorsement } from '../../store/sqlite/endorsements.ts';
import type { Store } from '../../store/sqlite/store.ts';
import { refuseQuorum } from '../../verifiers/trust-file.ts';

export interface EndorseOptions {
  /** The URL of an RFC 3161 timestamp authority. */
  readonly tsa?: string | undefined;
  /** The URLs of C2SP witnesses. */
  readonly witnesses?: readonly string[] | undefined;
  /** How many of the witnesses must cosign. Without it, one that is down is only noted. */
  readonly quorum?: number | undefined;
}

interface Signed {
  readonly state: LogState;
  /** A signed note. */
  readonly checkpoint: string;
  /** What a witness must be told before it cosigns this log. */
  readonly verifierKey: string;
}

export const asksForEndorsement = ({ tsa, witnesses, quorum }: EndorseOptions): boolean =>
  (tsa ?? witnesses ?? quorum) !== undefined;

/** The cosignatures that the store holds of its checkpoint at this size. */
export const cosignaturesAt = ({ database }: Store, size: number): NoteSignature[] =>
  distinctCosignatures(
    earliestEndorsements(database, 'cosignature', size, size).flatMap(({ answer }) => decodeCosignatures(answer) ?? []),
  );

/** The first TimeStampResp that the store holds of its checkpoint at this size. */
export const timestampAt = ({ database }: Store, size: number): Uint8Array | undefined =>
  earliestEndorsements(database, 'timestamp', size, size)[0]?.answer;

export const countEndorsements = ({ timestamps = [], cosignatures }: Partial<Attachments>) => ({
  timestamps: timestamps.length,
  cosignatures: (cosignatures && decodeCosignatures(cosignatures)?.length) ?? 0,
});

function urlOf(given: string, flag: string): URL {
  if (/^https?:\/\//i.test(given) && URL.canParse(given)) return new URL(given);
  throw new ProbesealError('usage', `${flag} needs an https:// or http:// URL here`, {
    hint: 'Give the address of the service. Keys and certificates are for "probeseal audit".',
  });
}

const loadClient = () => import('../../store/remote/endorsers.ts');

/**
 * Returns the reason if the witness did not cosign. A witness that has cosigned already is asked again, because it may
 * have seen a fork since then.
 */
async function askWitness(
  store: Store,
  { state: { size }, checkpoint }: Signed,
  url: URL,
): Promise<string | undefined> {
  const { fetchCosignatures, nameOfUrl } = await loadClient();
  const source = nameOfUrl(url);
  const answer = await fetchCosignatures(url, checkpoint, size, store.log.node).catch((error) => {
    if (error instanceof ProbesealError && error.code === 'network') return { failure: error.message };
    throw error;
  });
  const isHeld = earliestEndorsements(store.database, 'cosignature', size, size).some((held) => held.source === source);
  if ('lines' in answer) {
    const lines = toUtf8(encodeCosignatures(answer.lines));
    if (!isHeld) keepEndorsement(store.database, { kind: 'cosignature', size, source, answer: lines });
    return undefined;
  }
  if ('failure' in answer) return isHeld ? undefined : answer.failure;
  if (answer.conflict > size && answer.conflict <= store.log.size) {
    return isHeld ? undefined : `${source}: the witness has already cosigned a later checkpoint of this store`;
  }
  const seen = `has cosigned this log at ${plural(answer.conflict, 'entry', 'entries')}`;
  throw new ProbesealError(
    'untrusted',
    `the witness ${source} reports a fork: it ${seen}, and this store's log does not extend that`,
    {
      hint: 'Nothing was written. Sign from the copy of the store that the witness has seen. If there is none, someone else has your key.',
    },
  );
}

async function askAuthority({ database }: Store, { state }: Signed, url: URL): Promise<void> {
  const { fetchTimestamp, nameOfUrl } = await loadClient();
  const [source, { size }] = [nameOfUrl(url), state];
  if (earliestEndorsements(database, 'timestamp', size, size).some((held) => held.source === source)) return;
  keepEndorsement(database, {
    kind: 'timestamp',
    size,
    source,
    answer: await fetchTimestamp(url, checkpointText(state)),
  });
}

/** Gives a note for each witness that did not cosign. Throws on a fork, a missed quorum, or an authority that fails. */
export async function endorse(store: Store, signed: Signed, options: EndorseOptions): Promise<string[]> {
  if (!asksForEndorsement(options)) return [];
  const { nameOfUrl } = await loadClient();
  const { tsa, witnesses = [], quorum } = options;
  const authority = tsa === undefined ? undefined : urlOf(tsa, '--tsa');
  const urls = new Map(witnesses.map((given) => urlOf(given, '--witness')).map((url) => [nameOfUrl(url), url]));
  refuseQuorum(quorum, urls.size);

  // Wait for every request before throwing for a fork, because the caller then closes the store.
  const asked = [...urls.values()].map((url) => askWitness(store, signed, url));
  await Promise.allSettled(asked);
  const failures = (await Promise.all(asked)).filter((failure) => failure !== undefined);
  const introduce = `A witness must first be given this log's key, ${signed.verifierKey}`;
  const cosigned = urls.size - failures.length;
  if (cosigned < (quorum ?? 0)) {
    throw new ProbesealError(
      'network',
      `${plural(cosigned, 'witness', 'witnesses')} cosigned, and the quorum is ${quorum}`,
      {
        details: failures,
        hint: `Nothing was written. Run the command again when they answer. ${introduce}`,
      },
    );
  }
  if (authority) await askAuthority(store, signed, authority);
  return failures.map((failure) => `no cosignature from ${failure}`);
}
