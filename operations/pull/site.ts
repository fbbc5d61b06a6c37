// What `pull` and `pull --restore` both ask of a site.
import type { RunSource } from '../../evidence/source.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { StoreLocation } from '../../store/open.ts';
import type { ProgressOption } from '../../store/progress.ts';
import { withDownload } from '../../store/remote/download.ts';
import { type FetchedLog, fetchLog, type Shortcut, TELL_PUBLISHER } from '../../store/remote/fetch-log.ts';
import { bundlePath } from '../../store/remote/layout.ts';
import { openSource } from '../../store/remote/open.ts';
import { overlapping } from '../../store/remote/overlap.ts';
import { otherOrigin } from '../../store/remote/remembered.ts';
import { placeIn, type Remote } from '../../store/remote/remote.ts';
import type { SiteLog } from '../../store/remote/site-log.ts';
import type { Store } from '../../store/sqlite/store.ts';
import { explainError } from '../../store/system/errors.ts';
import type { Trusted } from '../../verifiers/trust-file.ts';
import type { Attempt } from '../bulk/task.ts';
import { loadTrust } from '../common/trust.ts';

export interface PullOptions extends StoreLocation, ProgressOption {
  /** Paths of public keys. The checkpoint and each bundle must be signed by one of them. */
  readonly keys?: readonly string[] | undefined;
  /** A trust file. Its keys, origin and witnesses apply to the site's checkpoint; each run's outcome and level take all of it. */
  readonly trust?: string | undefined;
  /** The name that the log must have. It overrides the name that this source had at an earlier pull. */
  readonly origin?: string | undefined;
  /** Does not check that the site still has the runs that the store holds. */
  readonly onlyNew?: boolean | undefined;
}

/** A site whose log has been verified. */
export interface Site extends FetchedLog {
  readonly remote: Remote;
  readonly keys: readonly Uint8Array[];
  readonly trust: Trusted;
}

export async function openSite(source: string, options: PullOptions, shortcut?: Shortcut): Promise<Site> {
  const trusted = loadTrust(options);
  const { keys, origin } = trusted;
  if (!keys) {
    throw new ProbesealError('usage', "pull needs the publisher's key", {
      hint: 'Give --key, or --trust with a file that has `keys`.',
    });
  }
  const remote = openSource(source);
  const fetched = await fetchLog(remote, { ...trusted, keys }, shortcut);
  if (origin !== undefined && origin !== fetched.log.origin) throw otherOrigin(remote.name, fetched.log.origin, origin);
  return { ...fetched, remote, keys, trust: trusted };
}

export const vanished = (place: string): ProbesealError =>
  new ProbesealError('untrusted', `${place} is gone, though the log holds its run`, { hint: TELL_PUBLISHER });

/** Fetches a run's bundle for the length of `use`, and refuses any but the one that the log calls for. */
export function withBundle<T>(
  { remote, log }: { remote: Remote; log: SiteLog },
  run: string,
  store: Store,
  use: (bundle: RunSource, place: string) => Promise<T>,
): Promise<T> {
  const place = placeIn(remote, bundlePath(run));
  return withDownload(remote, run, store.folder, async (download) => {
    if (!download) throw vanished(place);
    const bundle = download.open();
    const objection = log.objectionTo(run, bundle);
    if (!objection) return use(bundle, place);
    throw new ProbesealError('untrusted', `${place} does not match the log: ${objection}`, {
      hint: TELL_PUBLISHER,
    });
  });
}

/**
 * Visits runs a few at a time, and yields what each gives, in order. One bad run does not stop the others, unless
 * `isFatal` says so. A network error that outlasts its retries does stop them.
 */
export async function* visiting<Item extends { readonly run: string }, Result>(
  remote: Remote,
  items: Iterable<Item>,
  visit: (item: Item) => Promise<Result | undefined>,
  isFatal: (item: Item) => boolean = () => false,
): AsyncGenerator<Attempt<Result>> {
  let stopped = false;
  async function attempt(visited: Item): Promise<Attempt<Result>[]> {
    if (stopped) return [];
    const item = placeIn(remote, bundlePath(visited.run));
    try {
      const result = await visit(visited);
      return result ? [{ item, result }] : [];
    } catch (thrown) {
      const error = explainError(thrown);
      if (!(error instanceof ProbesealError)) throw error;
      if (stopped && error.code === 'network') return [];
      stopped ||= error.code === 'network' || isFatal(visited);
      return [{ item, error: error.toJSON() }];
    }
  }
  for await (const some of overlapping(items, attempt)) yield* some;
}
