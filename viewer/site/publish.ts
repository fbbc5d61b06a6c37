// Puts a site together. The order of the steps in `publish` is what keeps a site valid if it is cut off.

import { asksForEndorsement, type EndorseOptions } from '../../operations/common/endorse.ts';
import { Upload } from '../../operations/publish/upload.ts';
import { fromUtf8 } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { SiteRun } from '../../schema/generated/site-index.ts';
import { encodePublicKey, fingerprintOf } from '../../schema/keys.ts';
import { plural } from '../../schema/words.ts';
import { requireSigningKey, signingKeyFile } from '../../store/keys.ts';
import { type StoreLocation, withStore } from '../../store/open.ts';
import type { Progress, ProgressOption } from '../../store/progress.ts';
import {
  COMPARE_PAGE,
  CSV_INDEX,
  FEED,
  FRONT_PAGE,
  JSON_INDEX,
  PUBLIC_KEY,
  runPagePath,
} from '../../store/remote/layout.ts';
import { openDestination } from '../../store/remote/open.ts';
import { forEach, overlapping } from '../../store/remote/overlap.ts';
import { bounded, placeIn, type Remote, readWhole } from '../../store/remote/remote.ts';
import { withAudit } from '../../verifiers/audit.ts';
import { badgePath, targetPagePath } from '../names.ts';
import { COMPARE_MARK, comparePageOf, sitePageOf } from '../run-page.ts';
import { type SiteAssets, siteAssets } from './assets.ts';
import { badgeOf } from './badge.ts';
import { CSV_MARK, csvIndexOf } from './csv-index.ts';
import { exposuresIn } from './exposure.ts';
import { FEED_MARK, feedOf } from './feed.ts';
import { FRONT_MARK, frontPageOf } from './front-page.ts';
import { historyPageOf } from './history-page.ts';
import { decodeIndex, encodeIndex } from './json-index.ts';
import { type Described, describe, withMovements } from './rows.ts';
import { type Target, targetOf, targetsOf } from './targets.ts';

export interface PublishOptions extends StoreLocation, ProgressOption, EndorseOptions {
  /** The path of a private key. The default is $PROBESEAL_SIGNING_KEY. */
  readonly sign?: string | undefined;
  /** Signs every run anew and writes every file, whatever the site has. */
  readonly all?: boolean | undefined;
}

export interface PublishResult {
  readonly destination: string;
  readonly origin: string;
  readonly signer: string;
  /** How many entries the site's log has, and had before. */
  readonly size: number;
  readonly previousSize: number;
  /** The runs that are new or corrected, as index.json lists them. */
  readonly runs: readonly SiteRun[];
  /** The paths that were written. */
  readonly uploaded: readonly string[];
  readonly notes: readonly string[];
}

/** By these words, a later publish knows each file at the top of the site for its own. It leaves any other alone. */
const MARKS = { [FRONT_PAGE]: FRONT_MARK, [COMPARE_PAGE]: COMPARE_MARK, [CSV_INDEX]: CSV_MARK, [FEED]: FEED_MARK };

const OTHER_KEY =
  'another key signed this site before, and its earlier bundles keep that signature. To sign them anew, publish with --all';

/** What an earlier publish left. A place that is no site yet must not hold someone else's index. */
async function survey(remote: Remote, { log, claim }: Upload) {
  const foreign = new Set<string>();
  await forEach(Object.entries(MARKS), async ([path, mark]) => {
    const held = await readWhole(remote, path, 'siteFileBytes');
    if (held && !fromUtf8(held.bytes).includes(mark)) foreign.add(path);
  });
  const json = await remote.read(JSON_INDEX, async (chunks) => ({
    index: await decodeIndex(bounded(chunks, 'siteFileBytes', placeIn(remote, JSON_INDEX))),
  }));
  const index = json?.index;
  const inTheWay = foreign.has(FRONT_PAGE) ? FRONT_PAGE : json && !index && JSON_INDEX;
  if (inTheWay && claim.published === 0) {
    throw new ProbesealError('exists', `${placeIn(remote, inTheWay)} was not written by probeseal, and would be lost`, {
      hint: 'Publish to a folder or prefix of its own, such as one named "verdicts" below this one.',
    });
  }
  return { foreign, index: index && log.extends(index) ? index : { size: 0, runs: [] } };
}

async function publishRun(upload: Upload, id: string, assets: SiteAssets): Promise<Described> {
  const audited = await withAudit(await upload.bundle(id));
  await upload.file(runPagePath(id), sitePageOf(audited, assets.viewer));
  return describe(audited);
}

/** A run that is damaged or holds a secret stops the publish, but only after the others: they may carry purges. */
async function publishRuns(upload: Upload, ids: readonly string[], assets: SiteAssets, onProgress?: Progress) {
  const published: Described[] = [];
  const refusals: ProbesealError[] = [];
  const attempt = (id: string) =>
    publishRun(upload, id, assets).catch((error) => {
      if (error instanceof ProbesealError && ['secret', 'damaged'].includes(error.code)) return error;
      throw error;
    });
  for await (const result of overlapping(ids, attempt)) {
    if (result instanceof ProbesealError) refusals.push(result);
    else published.push(result);
    onProgress?.(published.length + refusals.length, ids.length);
  }
  const [first] = refusals;
  if (!first) return published;
  const message = `${plural(refusals.length, 'run')} cannot be published, so the site keeps its earlier checkpoint`;
  throw new ProbesealError(first.code, message, {
    hint: first.hint,
    details: refusals.slice(0, 20).flatMap(({ message, details }) => [message, ...details.map((line) => `  ${line}`)]),
  });
}

function publishTargets(upload: Upload, targets: readonly Target[], changed: readonly SiteRun[], assets: SiteAssets) {
  const byName = new Map(targets.map((target) => [target.name, target]));
  return forEach(new Set(changed.map(({ target }) => target)), async (name) => {
    const target = byName.get(name) ?? targetOf(name, []);
    await upload.file(badgePath(name), badgeOf(target));
    await upload.file(targetPagePath(name), historyPageOf(target, assets.lists));
  });
}

const byId = (rows: readonly SiteRun[]): Map<string, SiteRun> => new Map(rows.map((row) => [row.run, row]));

/** Brings a site in a folder or on S3 up to the store's log. A run that fails its audit is published, as failed. */
export const publish = (destination: string, options: PublishOptions = {}): Promise<PublishResult> =>
  withStore(options, async (store) => {
    const { all = false, onProgress } = options;
    const key = requireSigningKey(options.sign, 'publishing');
    const remote = openDestination(destination);
    const upload = await Upload.prepare({ store, remote, key, all });
    const { log, claim, written } = upload;
    const { index, foreign } = await survey(remote, upload);
    const result = {
      destination: remote.name,
      origin: log.origin,
      signer: fingerprintOf(key.publicKey),
      size: log.size,
      previousSize: claim.published,
      uploaded: written,
      notes: [
        ...(await upload.endorse(options)),
        ...(!all && claim.hasOtherSigner(key.publicKey) ? [OTHER_KEY] : []),
        ...exposuresIn(remote, { 'the private key': signingKeyFile(options.sign), 'the store': store.folder }),
        ...[...foreign].sort().map((path) => `${path} was not written by probeseal, so it was left as it is`),
      ],
    };

    // The index is behind the checkpoint if a slower publisher wrote its pages last.
    const since = all ? 0 : Math.min(claim.published, index.size);
    const before = byId(index.runs);
    const isBehind = (id: string, row = before.get(id)) =>
      !row || (asksForEndorsement(options) && upload.wouldEndorse(id, row));
    const due = new Set([...upload.runsChanged(since), ...[...log.runs.keys()].filter((id) => isBehind(id))]);
    if (due.size === 0 && claim.isComplete(upload.cosignatures)) {
      await upload.timestamp();
      return { ...result, runs: [] };
    }

    written.push(...(await claim.take()));
    const assets = siteAssets();
    const unlessForeign = async (path: string, text: string) => foreign.has(path) || upload.file(path, text);
    await forEach(assets.files, ([path, text]) => upload.file(path, text));
    await unlessForeign(COMPARE_PAGE, comparePageOf(assets.viewer));
    // Each bundle carries the checkpoint, so its tiles go first.
    await upload.tiles(since);
    const published = await publishRuns(upload, [...due], assets, onProgress);
    await upload.timestamp();

    const renewed = byId(published.map(({ row }) => row));
    const inLog = [...log.runs.keys()].flatMap((id) => renewed.get(id) ?? before.get(id) ?? []);
    const rows = await withMovements(inLog, published, store);
    const targets = targetsOf(rows);
    await claim.confirm();
    // A run leaves its earlier target if the files that named it are purged.
    const changed = [
      ...rows.filter((row) => row !== before.get(row.run)),
      ...index.runs.filter(({ run }) => due.has(run)),
    ];
    // Another archive of one of their transcripts may have given way, or come back, under any target.
    const transcripts = new Set(changed.flatMap(({ transcript }) => transcript ?? []));
    const namesakes = rows.filter(({ transcript }) => transcript !== null && transcripts.has(transcript));
    await publishTargets(upload, targets, [...changed, ...namesakes], assets);
    await upload.file(PUBLIC_KEY, encodePublicKey(key.publicKey));
    await unlessForeign(FRONT_PAGE, frontPageOf(targets, log, result.signer, assets.lists));
    await unlessForeign(CSV_INDEX, csvIndexOf(targets));
    await unlessForeign(FEED, feedOf(targets, log));
    await upload.file(JSON_INDEX, encodeIndex(log, rows));
    written.push(...(await claim.complete(upload.cosignatures)));
    const after = byId(rows.filter(({ run }) => renewed.has(run)));
    return { ...result, runs: published.map(({ row }) => after.get(row.run) ?? row) };
  });
