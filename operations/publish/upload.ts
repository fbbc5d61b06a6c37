import type { Run } from '../../evidence/run.ts';
import { type Chunks, toUtf8 } from '../../schema/bytes.ts';
import { digestChunks, sameDigest } from '../../schema/digest.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { SigningKey } from '../../schema/keys.ts';
import { leafText } from '../../schema/log-entry.ts';
import type { NoteSignature } from '../../schema/note.ts';
import { encodeTile, newTiles, TILE_WIDTH, type Tile, tilePath } from '../../schema/tiles.ts';
import { writeBundle } from '../../store/bundle/write.ts';
import { SiteClaim } from '../../store/remote/claim.ts';
import { type Download, withDownload } from '../../store/remote/download.ts';
import { bundlePath, timestampPath } from '../../store/remote/layout.ts';
import { forEach } from '../../store/remote/overlap.ts';
import { bounded, placeIn, type WritableRemote } from '../../store/remote/remote.ts';
import { SiteLog } from '../../store/remote/site-log.ts';
import { endorsedSizes } from '../../store/sqlite/endorsements.ts';
import { damagedLog } from '../../store/sqlite/log.ts';
import type { Store } from '../../store/sqlite/store.ts';
import { collectEarly } from '../../store/system/memory.ts';
import { cosignaturesAt, countEndorsements, type EndorseOptions, endorse, timestampAt } from '../common/endorse.ts';
import { loadOrRefuse, refuseForgery } from '../common/refusals.ts';
import { Signer } from '../common/signer.ts';

const MOST_TRIES = 3;
const LONG_LOG = 20_000;

interface Setting {
  readonly store: Store;
  readonly remote: WritableRemote;
  readonly key: SigningKey;
  /** Writes files even if the site has them. */
  readonly all: boolean;
}

/** Writes one checkpoint's files to a site. It skips what is there, so it can be cut off and begun again. */
export class Upload {
  readonly log: SiteLog;
  readonly claim: SiteClaim;
  /** The paths written so far. */
  readonly written: string[] = [];
  readonly #setting: Setting;
  readonly #signer: Signer;

  static async prepare(setting: Setting): Promise<Upload> {
    const { store, remote, key } = setting;
    const signer = new Signer(store, key);
    if (signer.state.size > LONG_LOG) collectEarly();
    // Small buffers share their memory, which arrays of bytes do not.
    const leaves = Array.from(store.log.range(0, signer.state.size), ({ entry }) => Buffer.from(leafText(entry)));
    const log = new SiteLog(signer.state.origin, leaves);
    if (!log.extends(signer.state)) throw damagedLog('its entries do not hash to its root');
    return new Upload(setting, signer, log, await SiteClaim.prepare(remote, log, signer.checkpoint));
  }

  private constructor(setting: Setting, signer: Signer, log: SiteLog, claim: SiteClaim) {
    this.#setting = setting;
    this.#signer = signer;
    this.log = log;
    this.claim = claim;
  }

  /** The runs whose bundles are changed by the entries from position `since` on: purged, then corrected, then new. */
  runsChanged(since: number): string[] {
    const isNew = ({ position }: { position: number }) => position >= since;
    const purged = this.log.purges.filter(isNew).flatMap(({ entry }) => this.#setting.store.holdersOf(entry.sha256));
    const named = [...this.log.runs].filter(([, entries]) => entries.some(isNew)).map(([run]) => run);
    return [...new Set([...purged.map(({ run }) => run), ...named])].filter((run) => this.log.runs.has(run));
  }

  async file(path: string, content: string | Uint8Array | (() => Chunks)): Promise<void> {
    const { remote, all } = this.#setting;
    const given = typeof content === 'string' ? toUtf8(content) : content;
    const chunks = typeof given === 'function' ? given : () => [given];
    const digest = (held: Chunks) => digestChunks(bounded(held, 'siteFileBytes', placeIn(remote, path)));
    const held = all ? undefined : await remote.read(path, digest);
    if (held && sameDigest(held, await digestChunks(chunks()))) return;
    await remote.write(path, chunks);
    this.written.push(path);
  }

  /** Gives a note for each witness that did not cosign. */
  endorse(options: EndorseOptions): Promise<string[]> {
    return endorse(this.#setting.store, this.#signer, options);
  }

  get cosignatures(): NoteSignature[] {
    return cosignaturesAt(this.#setting.store, this.log.size);
  }

  /** Whether signing a run anew would give its bundle more timestamps or cosignatures than these. */
  wouldEndorse(id: string, held: { timestamps?: number; cosignatures?: number }): boolean {
    const offered = countEndorsements(this.#signer.endorsementsOf(this.#setting.store.source(id)));
    return offered.timestamps > (held.timestamps ?? 0) || offered.cosignatures > (held.cosignatures ?? 0);
  }

  async timestamp(): Promise<void> {
    const response = timestampAt(this.#setting.store, this.log.size);
    if (response) await this.file(timestampPath(this.log.size), response);
  }

  /**
   * The tiles of this checkpoint, and of each since `since` that others may hold: one that was timestamped or cosigned,
   * that the site shows, or that a publisher claimed before it was cut off. A full tile stands in for its partial ones.
   */
  tiles(since: number): Promise<void> {
    const { size, leaves, node } = this.log;
    const earlier = [...endorsedSizes(this.#setting.store.database, since), this.claim.published, this.claim.claimed];
    const tiles = [...newTiles(size, since)];
    const isOpen = (tile: Tile) =>
      tiles.some(({ level, index, width }) => level === tile.level && index === tile.index && width < TILE_WIDTH);
    const partial = earlier
      .filter((at) => at > since && at < size)
      .flatMap((at) => [...newTiles(at, since)].filter(isOpen));
    const byPath = new Map([...tiles, ...partial].map((tile) => [tilePath(tile), tile]));
    return forEach(byPath, ([path, tile]) => this.file(path, encodeTile(tile, leaves, node)));
  }

  /** Makes sure that the site has a good bundle of a run, and gives the run as that bundle shows it. */
  async bundle(id: string): Promise<Run> {
    const { remote, store, all } = this.#setting;
    const settle = async (held?: Download) =>
      (held && !all && (await this.#ifGood(id, held))) || this.#replace(id, held);
    for (let tries = 0; tries < MOST_TRIES; tries++) {
      const run = await withDownload(remote, id, store.folder, settle);
      if (run) return run;
    }
    throw new ProbesealError('conflict', `${placeIn(remote, bundlePath(id))} keeps changing while it is written`, {
      hint: 'Run the command again when no other publisher is at work.',
    });
  }

  /** A bundle stays valid under the checkpoint that it was signed with. */
  async #ifGood(id: string, held: Download): Promise<Run | undefined> {
    try {
      const bundle = held.open();
      if (this.log.objectionTo(id, bundle, { mayBeAhead: false })) return undefined;
      if (this.wouldEndorse(id, countEndorsements(bundle.attachments))) return undefined;
      const run = await loadOrRefuse(bundle);
      await refuseForgery(run, id, { keys: [this.#setting.key.publicKey] });
      return run;
    } catch (error) {
      if (error instanceof ProbesealError) return undefined;
      throw error;
    }
  }

  /**
   * Gives nothing if another publisher wrote the bundle meanwhile. A later claimant's bundle is never replaced, so a
   * slow publisher cannot bring purged bytes back.
   */
  async #replace(id: string, held: Download | undefined): Promise<Run | undefined> {
    const { source, run } = await this.#signer.sign(id, { force: true });
    if (held) await this.claim.confirm();
    const path = bundlePath(id);
    if (!(await this.#setting.remote.write(path, () => writeBundle(source), held?.version ?? null))) return undefined;
    this.written.push(path);
    return { ...run, source: { ...source, origin: 'bundle' } };
  }
}
