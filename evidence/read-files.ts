import { isCapturePath } from '../schema/capture-files.ts';
import type { Manifest, SealedFile } from '../schema/manifest.ts';
import { earlierWaivers, hasEarlierWaivers } from '../secrets/earlier-waivers.ts';
import type { KnownSecrets } from '../secrets/known.ts';
import { SecretScanner } from '../secrets/scan.ts';
import type { Found } from '../secrets/search.ts';
import { type Observer, readStoredFiles } from '../verifiers/core/files.ts';
import { ProxyLogFinder } from './proxy/find.ts';
import type { ProxyLog } from './proxy/log.ts';
import type { RunFile } from './run-file.ts';
import type { RunSource } from './source.ts';

/** A file after its one pass. Its role is still the manifest's. */
export interface ReadFile extends RunFile {
  readonly head?: Uint8Array | undefined;
  readonly log?: ProxyLog | undefined;
}

const HEAD_BYTES = 4096;

type Searched = { readonly path: string; readonly found: readonly Found[] };

function observe(
  source: RunSource,
  { path }: SealedFile,
  known?: KnownSecrets,
  searched?: Searched[],
): Observer<ReadFile> {
  const scanned = source.folder?.scans.get(path);
  const scanner = known && !scanned ? new SecretScanner(path, known) : undefined;
  if (scanner) searched?.push({ path: scanner.path, found: scanner.found });
  let head: Uint8Array | undefined;
  const log = new ProxyLogFinder(path);
  return {
    push(chunk) {
      head ??= new Uint8Array(chunk.subarray(0, HEAD_BYTES));
      scanner?.push(chunk);
      if (!isCapturePath(path)) log.push(chunk);
    },
    finish(file) {
      const scan = scanned ?? scanner?.finish();
      if (file.state !== 'intact') return { ...file, scan };
      return { ...file, scan, head: file.bytes ?? head, log: log.finish() };
    },
  };
}

/** Reads each file once: hashes it, parses it if it is a proxy log and, given `known` to learn into, scans it. */
export async function readFiles(source: RunSource, manifest: Manifest, known?: KnownSecrets): Promise<ReadFile[]> {
  const searched: Searched[] | undefined = hasEarlierWaivers(manifest) ? [] : undefined;
  const files: ReadFile[] = await readStoredFiles(source, manifest, (file) => observe(source, file, known, searched));
  if (!searched) return files;
  // A finding that was waived under earlier rules goes by the fingerprint that it had then.
  const waivers = earlierWaivers(manifest, searched);
  return files.map((file) => {
    const findings = file.scan?.findings.map((one) => ({
      ...one,
      fingerprint: waivers.get(one.fingerprint) ?? one.fingerprint,
    }));
    return findings ? { ...file, scan: { ...file.scan, findings } } : file;
  });
}
