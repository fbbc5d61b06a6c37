// Two publishers whose logs differ would write different bytes under the same names. So each first claims the site.

import { fromUtf8, toUtf8 } from '../../schema/bytes.ts';
import { checkpointSigner, decodeCheckpoint } from '../../schema/checkpoint.ts';
import { distinctCosignatures, encodeCosignatures } from '../../schema/cosignature.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { NoteSignature } from '../../schema/note.ts';
import { plural } from '../../schema/words.ts';
import { CHECKPOINT, CLAIM } from './layout.ts';
import { placeIn, readWhole, type Version, type WritableRemote } from './remote.ts';
import type { SiteLog } from './site-log.ts';

/** One of the two files that hold a checkpoint, as it was found. */
interface Found {
  readonly path: string;
  readonly version: Version;
  readonly text?: string;
  readonly size: number;
}

const REMEDIES: Record<string, (place: string) => string> = {
  [CHECKPOINT]: () =>
    'Publish from the store that made the site, or to a new place. If that store is lost, or this is an older backup of it, rebuild it with "probeseal pull SITE --key PUB --restore".',
  [CLAIM]: (place) =>
    `Another store is publishing here, or was cut off. If it is lost, "probeseal pull --restore" may recover what it wrote. Else delete ${place} and publish with --all.`,
};

function faultIn(text: string, log: SiteLog): { fault: string } | { size: number } {
  const decoded = decodeCheckpoint(text);
  if ('fault' in decoded) return { fault: `is not a checkpoint: ${decoded.fault}` };
  const { origin, size } = decoded.value;
  if (log.extends(decoded.value)) return { size };
  if (origin !== log.origin) return { fault: `is of the log ${origin}, and this store's is ${log.origin}` };
  const entries = plural(size, 'entry', 'entries');
  if (size > log.size) return { fault: `is ahead of this store: it has ${entries}, and the store ${log.size}` };
  return { fault: `is of a fork of this store's log: they differ within ${entries}` };
}

async function find(remote: WritableRemote, path: string, log: SiteLog): Promise<Found> {
  const held = await readWhole(remote, path, 'documentBytes');
  if (!held) return { path, version: null, size: 0 };
  const text = fromUtf8(held.bytes);
  const result = faultIn(text, log);
  if ('size' in result) return { path, version: held.version, text, size: result.size };
  const place = placeIn(remote, path);
  throw new ProbesealError('conflict', `${place} ${result.fault}`, { hint: REMEDIES[path]?.(place) ?? '' });
}

/** The right to move a site to one checkpoint. A claim passes only to a log that extends it, so a site cannot fork. */
export class SiteClaim {
  readonly #remote: WritableRemote;
  readonly #note: string;
  readonly #checkpoint: Found;
  readonly #claim: Found;

  /** Writes nothing. Refuses a site whose checkpoint or claim is not a prefix of `log`, which `note` signs. */
  static async prepare(remote: WritableRemote, log: SiteLog, note: string): Promise<SiteClaim> {
    return new SiteClaim(remote, note, await find(remote, CHECKPOINT, log), await find(remote, CLAIM, log));
  }

  private constructor(remote: WritableRemote, note: string, checkpoint: Found, claim: Found) {
    this.#remote = remote;
    this.#note = note;
    this.#checkpoint = checkpoint;
    this.#claim = claim;
  }

  /** How many entries the site's checkpoint covers. */
  get published(): number {
    return this.#checkpoint.size;
  }

  /** How many entries an earlier publisher set out to publish. Its bundles may be on the site. */
  get claimed(): number {
    return this.#claim.size;
  }

  /** Whether the site has a checkpoint, and this key did not sign it. */
  hasOtherSigner(publicKey: Uint8Array): boolean {
    const found = decodeCheckpoint(this.#checkpoint.text ?? '');
    return 'value' in found && !checkpointSigner(found.value, [publicKey]);
  }

  isComplete(cosignatures: readonly NoteSignature[]): boolean {
    return this.#checkpoint.text === this.#cosigned(cosignatures);
  }

  /**
   * Adds cosignatures to our note. Those already on the site are kept, whoever added them, while its checkpoint is the
   * same.
   */
  #cosigned(cosignatures: readonly NoteSignature[]): string {
    const found = decodeCheckpoint(this.#checkpoint.text ?? '');
    const held = 'value' in found && this.#note.startsWith(found.value.note.text) ? found.value : undefined;
    const kept = held?.note.signatures.filter(({ name }) => name !== held.origin) ?? [];
    return this.#note + encodeCosignatures(distinctCosignatures([...kept, ...cosignatures]));
  }

  /** Takes the claim. Call it before every other write. Like `complete`, it returns the paths that it wrote. */
  take(): Promise<string[]> {
    return this.#swap(this.#claim, this.#note);
  }

  /** Throws if a publisher with a longer log has taken the claim over. */
  confirm(): Promise<void> {
    return this.#expectOurs(CLAIM);
  }

  /** Writes the checkpoint. Call it after every other write. */
  complete(cosignatures: readonly NoteSignature[]): Promise<string[]> {
    return this.#swap(this.#checkpoint, this.#cosigned(cosignatures));
  }

  /** Losing a race is not an error if the winner wrote the same checkpoint. */
  async #swap({ path, version, text }: Found, note: string): Promise<string[]> {
    if (text === note) return [];
    if (await this.#remote.write(path, () => [toUtf8(note)], version)) return [path];
    await this.#expectOurs(path);
    return [];
  }

  async #expectOurs(path: string): Promise<void> {
    const held = await readWhole(this.#remote, path, 'documentBytes');
    if (held && fromUtf8(held.bytes).startsWith(this.#note)) return;
    throw new ProbesealError('conflict', `another publisher got to ${this.#remote.name} first, so this one stopped`, {
      hint: 'Run the command again when the other has finished.',
    });
  }
}
