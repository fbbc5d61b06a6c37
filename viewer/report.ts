import { statSync } from 'node:fs';
import { platform } from '#platform';
import { loadRun } from '../evidence/load.ts';
import type { Run } from '../evidence/run.ts';
import { refuseSecrets } from '../operations/common/refusals.ts';
import { withoutSigning } from '../operations/export.ts';
import { collect } from '../schema/bytes.ts';
import { ProbesealError } from '../schema/errors.ts';
import { enforceSize } from '../schema/limits.ts';
import { scanText } from '../secrets/scan.ts';
import { plainBundle } from '../store/bundle/gzip.ts';
import { readBundle, slicesOf } from '../store/bundle/read.ts';
import { bundledFiles } from '../store/bundle/root.ts';
import { writeBundle } from '../store/bundle/write.ts';
import { loadPublicKey } from '../store/keys.ts';
import { kindOfPath, type RunOpener, type StoreLocation, withRuns } from '../store/open.ts';
import { fileContent, writeAtomically } from '../store/system/disk.ts';
import { manifestOf } from '../store/verified.ts';
import { auditRun } from '../verifiers/audit.ts';
import { type AuditBrief, briefOf } from '../verifiers/brief.ts';
import { viewerAssets } from './assets.ts';
import { pageChunks } from './page-chunks.ts';
import { standalonePageOf } from './run-page.ts';

interface ReportOptions extends StoreLocation {
  /** Paths of public keys, for the summary that the page shows without scripts. The page's own audit never uses them. */
  readonly keys?: readonly string[] | undefined;
}

interface ReportResult {
  readonly file: string;
  readonly size: number;
  readonly runs: readonly AuditBrief[];
}

const TOO_LARGE =
  'A page carries its evidence whole. Hand on the bundle itself ("probeseal export"), with the output of "probeseal audit --markdown"; or archive the run again, with --exclude for its largest files.';

/** A bundle file is carried as it is, damage and all, though not gzipped. Any other run is carried as `export` would write it. */
async function bundleOf(reference: string, runs: RunOpener): Promise<Uint8Array> {
  if (kindOfPath(reference) === 'bundle') {
    const content = fileContent(reference);
    enforceSize('pageBundleBytes', content.size, reference, TOO_LARGE);
    return plainBundle(await collect(content.chunks()), reference, 'pageBundleBytes');
  }
  const source = await runs.open(reference);
  const size = bundledFiles(manifestOf(source), source.attachments.corrections).reduce(
    (sum, file) => sum + file.size,
    0,
  );
  enforceSize('pageBundleBytes', size, `the evidence of ${reference}`, TOO_LARGE);
  return collect(writeBundle((await withoutSigning(source)).source));
}

/** A damaged bundle may hold bytes that belong to no file. Loading scans none of those, and the page would carry them. */
async function loadWithoutSecrets(bytes: Uint8Array, name: string): Promise<Run> {
  const slices = slicesOf(bytes);
  const scanned: [start: number, end: number][] = [];
  const content = (offset: number, length: number) => {
    scanned.push([offset, offset + length]);
    return slices.content(offset, length);
  };
  const run = await loadRun(readBundle({ ...slices, content }, name));
  refuseSecrets(run, name);
  if (run.source.faults.length + run.manifestFaults.length === 0) return run;

  const stray = scanned.reduce((rest, [start, end]) => rest.fill(0, start, end), new Uint8Array(bytes));
  const text = platform.latin1(stray).replace(/[^\t\r -~]+/g, '\n');
  const leak = scanText(name, text).find(({ severity }) => severity === 'error');
  if (!leak) return run;
  throw new ProbesealError(
    'secret',
    `${name} is damaged, and holds a secret outside its files, so nothing was written`,
    {
      file: name,
      details: [leak.message],
      hint: 'Get another copy of the bundle, and tell its publisher, who should revoke the secret.',
    },
  );
}

function refuseOverwriting(file: string, inputs: readonly string[]): void {
  const identity = (path: string) => {
    const stats = kindOfPath(path) && statSync(path, { bigint: true });
    return stats && `${stats.dev}:${stats.ino}`;
  };
  const written = statSync(file, { throwIfNoEntry: false })?.isFile() && identity(file);
  if (!written || !inputs.some((input) => identity(input) === written)) return;
  throw new ProbesealError('usage', `${file} is an input of this command, and the page would take its place`, {
    file,
    hint: 'Give -o another name, such as report.html.',
  });
}

/** Writes one run, the diff of two, or with none the empty viewer, as a page that audits itself. A failed audit is no error. */
export const writeReport = (
  references: readonly string[],
  file: string,
  options: ReportOptions = {},
): Promise<ReportResult> =>
  withRuns(options, async (runs) => {
    refuseOverwriting(file, [...references, ...(options.keys ?? [])]);
    const keys = options.keys?.map((path) => loadPublicKey(path));
    const carried = [];
    for (const reference of references) {
      const bytes = await bundleOf(reference, runs);
      const run = await loadWithoutSecrets(bytes, reference);
      carried.push({ bytes, run, report: await auditRun(run, { keys }) });
    }
    const page = pageChunks(carried, (runs) => standalonePageOf(runs, viewerAssets()));
    await writeAtomically(file, page, { replace: true });
    return { file, size: statSync(file).size, runs: carried.map(({ report }) => briefOf(report)) };
  });
