import { concat } from '../schema/bytes.ts';
import { Digester, sameDigest } from '../schema/digest.ts';
import { LIMITS } from '../schema/limits.ts';
import { purgedDigests } from '../schema/log-entry.ts';
import type { Manifest, SealedFile } from '../schema/manifest.ts';
import { isPinned } from '../schema/manifest.ts';
import type { KnownSecrets } from '../secrets/known.ts';
import { SecretScanner } from '../secrets/scan.ts';
import { looksLikeProxyLog, type ProxyLog, ProxyLogReader } from './proxy/log.ts';
import type { RunFile } from './run-file.ts';
import type { RunSource } from './source.ts';

/** A file after its one pass. Its role is still the manifest's. */
export interface ReadFile extends RunFile {
  readonly head?: Uint8Array | undefined;
  readonly log?: ProxyLog | undefined;
}

const HEAD_BYTES = 4096;

async function readFile(source: RunSource, file: SealedFile, hold: boolean, known?: KnownSecrets): Promise<ReadFile> {
  const listed = { ...file, masks: file.masks ?? [] };
  const chunks = source.readUnverified(file);
  if (!chunks) {
    const purged = purgedDigests(source.attachments.corrections).has(file.sha256);
    return { ...listed, state: purged ? 'purged' : 'missing' };
  }

  const digester = new Digester();
  const scanned = source.folder?.scans.get(file.path);
  const scanner = known && !scanned ? new SecretScanner(file.path, known) : undefined;
  const held: Uint8Array[] = [];
  let size = 0;
  let head: Uint8Array | undefined;
  let log: ProxyLogReader | undefined;
  for await (const chunk of chunks) {
    if (!head && looksLikeProxyLog(chunk)) log = new ProxyLogReader(file.path);
    head ??= hold ? chunk : new Uint8Array(chunk.subarray(0, HEAD_BYTES));
    size += chunk.length;
    digester.push(chunk);
    scanner?.push(chunk);
    log?.push(chunk);
    if (hold && size <= file.size) held.push(chunk);
  }

  const found = digester.finish();
  const scan = scanned ?? scanner?.finish();
  if (!sameDigest(found, file)) return { ...listed, state: 'damaged', found, scan };
  const bytes = hold ? concat(held) : undefined;
  return { ...listed, state: 'intact', bytes, head: bytes ?? head, scan, log: log?.finish() };
}

/** The pinned files are held first and then the smallest, so that padding a run cannot crowd out what the checks read. */
function filesToHold(files: readonly SealedFile[]): Set<SealedFile> {
  const rank = (file: SealedFile) => (isPinned(file.role) ? -1 : file.size);
  const held = new Set<SealedFile>();
  let room = LIMITS.heldRunBytes;
  for (const file of files.toSorted((a, b) => rank(a) - rank(b))) {
    if (file.size > Math.min(room, LIMITS.heldFileBytes)) continue;
    room -= file.size;
    held.add(file);
  }
  return held;
}

/** Reads each file once: hashes it, parses it if it is a proxy log and, given `known` to learn into, scans it. */
export async function readFiles(source: RunSource, manifest: Manifest, known?: KnownSecrets): Promise<ReadFile[]> {
  const held = filesToHold(manifest.files);
  const files: ReadFile[] = [];
  for (const file of manifest.files) files.push(await readFile(source, file, held.has(file), known));
  for (const { path, role, original } of manifest.withheld) {
    files.push({ path, role, original, state: 'withheld', size: original.size, sha256: undefined, masks: [] });
  }
  return files;
}
