// Reads a site's log, trusting nothing but the caller's keys and witnesses.

import { type Checkpoint, checkpointSigner, readCheckpoint } from '../../schema/checkpoint.ts';
import { cosignedAt } from '../../schema/cosignature.ts';
import { messageOf, ProbesealError } from '../../schema/errors.ts';
import { fingerprintOf } from '../../schema/keys.ts';
import { decodeEntryBundle, TILE_WIDTH, type Tile, tilePath, tilesAt } from '../../schema/tiles.ts';
import { listOf } from '../../schema/words.ts';
import type { Trust } from '../../verifiers/core/trust.ts';
import { CHECKPOINT } from './layout.ts';
import { overlapping } from './overlap.ts';
import { placeIn, type Remote, readWhole } from './remote.ts';
import { type LogStart, SiteLog } from './site-log.ts';

export interface FetchedLog {
  readonly log: SiteLog;
  /** The signed note. */
  readonly checkpoint: string;
  /** The key that signed it, and its fingerprint. */
  readonly key: Uint8Array;
  readonly signer: string;
}

export const TELL_PUBLISHER =
  'The site was altered, or only part of it was copied. Tell its publisher: "probeseal publish --all" restores it.';

const tampered = (message: string): ProbesealError =>
  new ProbesealError('untrusted', message, { hint: TELL_PUBLISHER });

async function fetchCheckpoint(remote: Remote): Promise<Checkpoint & { signed: string }> {
  const held = await readWhole(remote, CHECKPOINT, 'documentBytes');
  if (!held) {
    throw new ProbesealError('not-found', `there is no site at ${remote.name}: it has no "${CHECKPOINT}" file`, {
      hint: 'Name the folder that "probeseal publish" wrote to, or a URL with its https:// or s3://. A first publish may not have finished yet.',
    });
  }
  try {
    return readCheckpoint({ path: placeIn(remote, CHECKPOINT), bytes: held.bytes });
  } catch (error) {
    throw new ProbesealError('untrusted', messageOf(error), {
      hint: 'Check the address, and that the host serves files unchanged.',
    });
  }
}

/** A host may drop a partial tile once the full one is there. */
async function fetchLeaves(remote: Remote, tile: Tile): Promise<Uint8Array[]> {
  for (const width of new Set([tile.width, TILE_WIDTH])) {
    const path = tilePath({ ...tile, width });
    const held = await readWhole(remote, path, 'tileBytes');
    if (!held) continue;
    const leaves = decodeEntryBundle(held.bytes, width);
    if (leaves) return leaves.slice(0, tile.width);
    throw tampered(`${placeIn(remote, path)} does not hold the ${width} entries of the log that it should`);
  }
  throw tampered(`${placeIn(remote, tilePath(tile))} is missing, and the checkpoint needs it`);
}

function requireQuorum(
  remote: Remote,
  { note }: Checkpoint,
  { witnesses = [], quorum = witnesses.length }: Trust,
): void {
  const absent = witnesses.filter((witness) => cosignedAt(note.text, note.signatures, witness) === undefined);
  if (witnesses.length - absent.length >= quorum) return;
  const names = listOf(absent.map(({ name }) => name));
  throw new ProbesealError('untrusted', `the checkpoint of ${remote.name} is not cosigned by ${names}`, {
    hint: 'Others may be shown another log. Ask the publisher to publish again with --witness, or lower the quorum.',
  });
}

/** The log under a checkpoint whose signature has been verified. */
export async function fetchEntries(remote: Remote, checkpoint: Checkpoint, start?: LogStart): Promise<SiteLog> {
  const since = start?.size ?? 0;
  const leaves: Uint8Array[] = [];
  const tiles = tilesAt('entries', checkpoint.size, since);
  for await (const some of overlapping(tiles, (tile) => fetchLeaves(remote, tile))) leaves.push(...some);
  const log = new SiteLog(checkpoint.origin, leaves.slice(since % TILE_WIDTH), start);
  if (!log.extends(checkpoint)) throw tampered(`the log at ${remote.name} does not hash to its signed checkpoint`);
  if (log.unreadable !== undefined) {
    const message = `entry ${log.unreadable} of the log at ${remote.name} is of a kind that this probeseal cannot read`;
    throw new ProbesealError('unsupported-version', message, { hint: 'Upgrade probeseal.' });
  }
  return log;
}

/** Gives the log under a verified checkpoint with less work than `fetchEntries`, if it can. */
export type Shortcut = (
  remote: Remote,
  checkpoint: Checkpoint,
  keys: readonly Uint8Array[],
) => Promise<SiteLog | undefined>;

export async function fetchLog(
  remote: Remote,
  trust: Trust & { keys: readonly Uint8Array[] },
  shortcut?: Shortcut,
): Promise<FetchedLog> {
  const { keys } = trust;
  const checkpoint = await fetchCheckpoint(remote);
  const key = checkpointSigner(checkpoint, keys);
  if (!key) {
    const message = `the checkpoint of ${remote.name} is not signed by ${keys.map(fingerprintOf).join(' or ')}`;
    throw new ProbesealError('untrusted', message, {
      hint: 'Check --key. If the publisher has changed keys, get the new one from them, not from the site. Give the old one too, unless it has leaked.',
    });
  }
  requireQuorum(remote, checkpoint, trust);
  const log = (await shortcut?.(remote, checkpoint, keys)) ?? (await fetchEntries(remote, checkpoint));
  return { log, checkpoint: checkpoint.signed, key, signer: fingerprintOf(key) };
}
