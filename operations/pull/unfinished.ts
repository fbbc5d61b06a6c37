import { fromUtf8 } from '../../schema/bytes.ts';
import { checkpointSigner, decodeCheckpoint } from '../../schema/checkpoint.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { fetchEntries } from '../../store/remote/fetch-log.ts';
import { bundlePath, CLAIM } from '../../store/remote/layout.ts';
import { overlapping } from '../../store/remote/overlap.ts';
import { readWhole } from '../../store/remote/remote.ts';
import type { SiteLog } from '../../store/remote/site-log.ts';
import type { Site } from './site.ts';

interface Unfinished {
  /** How many entries it set out to publish. */
  readonly size: number;
  /** Its log, if the site has all the entries and a bundle of each new run. */
  readonly log?: SiteLog;
}

/** A publish that was cut off before its checkpoint. Witnesses and readers may have seen its longer log all the same. */
export async function unfinishedLog({ remote, keys, log: published }: Site): Promise<Unfinished | undefined> {
  const held = await readWhole(remote, CLAIM, 'documentBytes');
  const decoded = held && decodeCheckpoint(fromUtf8(held.bytes));
  const claim = decoded && 'value' in decoded ? decoded.value : undefined;
  if (!claim || claim.size <= published.size || !checkpointSigner(claim, keys)) return undefined;
  const { size } = claim;
  const log = await fetchEntries(remote, claim).catch((error) => {
    if (error instanceof ProbesealError && error.code === 'untrusted') return undefined;
    throw error;
  });
  if (!log?.extends(published)) return { size };
  const added = [...log.runs.keys()].filter((run) => !published.runs.has(run));
  for await (const isThere of overlapping(added, (run) => remote.has(bundlePath(run)))) if (!isThere) return { size };
  return { size, log };
}
