// Puts a site together. The order of the steps in `publish` is what keeps a site valid if it is cut off.

import { platform } from '#platform';
import { asksForEndorsement, type EndorseOptions } from '../../operations/common/endorse.ts';
import { Upload } from '../../operations/publish/upload.ts';
import { fromUtf8, toUtf8 } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { SiteRun } from '../../schema/generated/site-index.ts';
import { encodePublicKey, fingerprintOf } from '../../schema/keys.ts';
import { plural } from '../../schema/words.ts';
import { requireSigningKey, signingKeyFile } from '../../store/keys.ts';
import { type StoreLocation, withStore } from '../../store/open.ts';
import type { Progress, ProgressOption } from '../../store/progress.ts';
import { bundlePath, FRONT_PAGE, JSON_INDEX, PUBLIC_KEY, runPagePath } from '../../store/remote/layout.ts';
import { openDestination } from '../../store/remote/open.ts';
import { forEach, overlapping } from '../../store/remote/overlap.ts';
import { placeIn, type Remote, readWhole } from '../../store/remote/remote.ts';
import { auditRun } from '../../verifiers/audit.ts';
import { viewerAssets } from '../assets.ts';
import { sitePageOf } from '../run-page.ts';
import { exposuresIn } from './exposure.ts';
import { decodeIndex, encodeIndex, siteRunOf } from './json-index.ts';
import { frontPageOf, historyPageOf, isOurFrontPage } from './pages.ts';
import { type Target, targetOf, targetPagePath, targetsOf } from './targets.ts';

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

interface Asset {
  readonly path: string;
  readonly text: string;
}

type Assets = Record<'script' | 'style', Asset>;

/** An asset is named for its content, so the pages of an earlier version keep theirs. */
function siteAssets(): Assets {
  const { script, style } = viewerAssets();
  const named = (text: string, extension: string) => ({
    text,
    path: `assets/${platform.sha256Hex(toUtf8(text)).slice(0, 16)}.${extension}`,
  });
  return { script: named(script, 'js'), style: named(style, 'css') };
}

/** What an earlier publish left. A place that is no site yet must not hold someone else's files under our names. */
async function survey(remote: Remote, { log, claim }: Upload) {
  const page = await readWhole(remote, FRONT_PAGE, 'siteFileBytes');
  const json = await readWhole(remote, JSON_INDEX, 'siteFileBytes');
  const index = json && decodeIndex(json.bytes);
  const hasOwnFrontPage = page !== undefined && !isOurFrontPage(fromUtf8(page.bytes));
  const foreign = hasOwnFrontPage ? FRONT_PAGE : json && !index && JSON_INDEX;
  if (foreign && claim.published === 0) {
    throw new ProbesealError('exists', `${placeIn(remote, foreign)} was not written by probeseal, and would be lost`, {
      hint: 'Publish to a folder or prefix of its own, such as one named "verdicts" below this one.',
    });
  }
  return { hasOwnFrontPage, index: index && log.extends(index) ? index : { size: 0, runs: [] } };
}

async function publishRun(upload: Upload, id: string, { script, style }: Assets): Promise<SiteRun> {
  const run = await upload.bundle(id);
  const report = await auditRun(run);
  const page = sitePageOf(run, report, {
    script: `../${script.path}`,
    style: `../${style.path}`,
    bundle: `../${bundlePath(id)}`,
    key: `../${PUBLIC_KEY}`,
    home: `../${FRONT_PAGE}`,
    history: `../${targetPagePath(report.target)}`,
  });
  await upload.file(runPagePath(id), page);
  return siteRunOf(run, report);
}

/** A run that is damaged or holds a secret stops the publish, but only after the others: they may carry purges. */
async function publishRuns(upload: Upload, ids: readonly string[], assets: Assets, onProgress?: Progress) {
  const published: SiteRun[] = [];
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

function publishHistories(upload: Upload, targets: readonly Target[], changed: readonly SiteRun[], { style }: Assets) {
  const byName = new Map(targets.map((target) => [target.name, target]));
  return forEach(new Set(changed.map(({ target }) => target)), (name) =>
    upload.file(targetPagePath(name), historyPageOf(byName.get(name) ?? targetOf(name, []), style.path)),
  );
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
    const { index, hasOwnFrontPage } = await survey(remote, upload);
    const result = {
      destination: remote.name,
      origin: log.origin,
      signer: fingerprintOf(key.publicKey),
      size: log.size,
      previousSize: claim.published,
      uploaded: written,
      notes: [
        ...(await upload.endorse(options)),
        ...exposuresIn(remote, { 'the private key': signingKeyFile(options.sign), 'the store': store.folder }),
        ...(hasOwnFrontPage ? [`${FRONT_PAGE} was not written by probeseal, so it was left as it is`] : []),
      ],
    };

    // The index is behind the checkpoint if a slower publisher wrote its pages last.
    const since = all ? 0 : Math.min(claim.published, index.size);
    const before = byId(index.runs);
    const isBehind = (id: string, row = before.get(id)) =>
      !row || (asksForEndorsement(options) && upload.wouldEndorse(id, row));
    const due = new Set([...upload.runsChanged(since), ...[...log.runs.keys()].filter((id) => isBehind(id))]);
    if (due.size === 0 && claim.isFulfilled(upload.cosignatures)) {
      await upload.timestamp();
      return { ...result, runs: [] };
    }

    written.push(...(await claim.stake()));
    const assets = siteAssets();
    await forEach(Object.values(assets), ({ path, text }) => upload.file(path, text));
    // Each bundle carries the checkpoint, so its tiles go first.
    await upload.tiles(since);
    const runs = await publishRuns(upload, [...due], assets, onProgress);
    await upload.timestamp();

    await claim.confirm();
    const after = new Map([...before, ...byId(runs)]);
    const rows = [...log.runs.keys()].flatMap((id) => after.get(id) ?? []);
    const targets = targetsOf(rows);
    // A run leaves its earlier target if the files that named it are purged.
    const changed = [...runs, ...index.runs.filter(({ run }) => due.has(run))];
    await publishHistories(upload, targets, changed, assets);
    await upload.file(PUBLIC_KEY, encodePublicKey(key.publicKey));
    if (!hasOwnFrontPage) {
      await upload.file(FRONT_PAGE, frontPageOf(targets, log, result.signer, assets.style.path));
    }
    await upload.file(JSON_INDEX, encodeIndex(log, rows));
    written.push(...(await claim.fulfil(upload.cosignatures)));
    return { ...result, runs };
  });
