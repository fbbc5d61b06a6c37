import type { Content } from '../schema/bytes.ts';
import { Decoder } from './decode/decoder.ts';
import { forEachWindow } from './decode/windows.ts';
import { EarlyCopies } from './early-copies.ts';
import { isWarning } from './hit.ts';
import type { KnownSecrets } from './known.ts';
import { SecretScanner, TOO_MANY } from './scan.ts';
import { byPlace, type Found, maskPath, Search, searchName } from './search.ts';
import { overlapsAny } from './spans.ts';

export interface NamedContent {
  readonly path: string;
  readonly content: Content;
}

/** One file, after the rules have been run on it. */
export interface Scanned extends NamedContent {
  readonly found: readonly Found[];
  /** After `withCopies`, the copies of known values that lie on a finding. They may reach further than it does. */
  readonly overlapping: readonly Found[];
  readonly binary: boolean;
  readonly limit: string | undefined;
  readonly unscanned: string | undefined;
  /** With the secrets that the rules see in it masked. */
  readonly safePath: string;
  readonly decoded: SecretScanner['decoded'];
  readonly early: EarlyCopies | undefined;
}

/** Decoding is not repeated for the second search, as far as this many bytes of files go. */
const KEPT_BYTES = 8 * 2 ** 20;

export async function scanContent(
  { path, content }: NamedContent,
  known: KnownSecrets,
  waived: ReadonlySet<string>,
  early?: EarlyCopies,
): Promise<Scanned> {
  const scanner = new SecretScanner(path, known, waived, early);
  for await (const chunk of content.chunks()) scanner.push(chunk);
  const { unscanned } = scanner.finish();
  const { found, limit, decoded, decoder, path: safePath } = scanner;
  return { path, content, found, overlapping: [], binary: decoder.binary, limit, unscanned, safePath, decoded, early };
}

/** Runs the rules on each file, and so learns the secrets of them all. */
export async function scanAll(
  files: readonly NamedContent[],
  known: KnownSecrets,
  waived: ReadonlySet<string>,
  onProgress?: (done: number, total: number) => void,
): Promise<Scanned[]> {
  const scanned: Scanned[] = [];
  let room = KEPT_BYTES;
  for (const file of files) {
    const scan = await scanContent(file, known, waived, new EarlyCopies(known));
    room -= file.content.size;
    scanned.push(room >= 0 ? scan : { ...scan, decoded: undefined });
    onProgress?.(scanned.length, files.length);
  }
  return scanned;
}

async function copiesIn({ content, decoded, early }: Scanned, search: Search): Promise<Found[]> {
  if (decoded) return search.next(decoded.window, decoded.layers);
  const decoder = new Decoder();
  const copies: Found[][] = [];
  await forEachWindow(content, (window) => {
    const seen = early?.in(window);
    copies.push(search.next(window, seen ? [] : decoder.layers(window), seen));
  });
  return copies.flat();
}

/** Tests whether a copy lies on one of these findings. What is packed has no span, so any packed finding counts. */
function liesOn(findings: readonly Found[]): (copy: Found) => boolean {
  const inName = findings.filter(({ line }) => line === 0);
  const inBytes = findings.filter(({ line }) => line > 0);
  const packed = inBytes.some(({ form }) => form === 'packed');
  return (copy) => (copy.form === 'packed' ? packed : overlapsAny(copy.line === 0 ? inName : inBytes, copy));
}

/** Adds to a file's findings every copy of a known value that the rules did not see there. */
export async function withCopies(file: Scanned, known: KnownSecrets, waived: ReadonlySet<string>): Promise<Scanned> {
  if (known.size === 0) return file;
  const inName = searchName(file.path, known.detect);
  const safePath = maskPath(file.path, [...inName, ...file.found.filter(({ line }) => line === 0)]);
  const search = new Search(safePath, known.detect);
  const inBytes = await copiesIn(file, search);
  if (inName.length + inBytes.length === 0) return file;

  // The name of the file that a value came from may itself hold a value that was found later.
  const copies = [...inName, ...inBytes].map((copy) =>
    copy.copyOf ? { ...copy, copyOf: { ...copy.copyOf, file: known.scrub(copy.copyOf.file) } } : copy,
  );
  const secrets = file.found.filter(({ rule }) => !isWarning(rule));
  const onSecret = liesOn(secrets);
  const onWaived = liesOn(secrets.filter(({ fingerprint, form }) => waived.has(fingerprint) && form !== 'packed'));
  const limit = search.overflowed ? TOO_MANY : file.limit;
  return {
    ...file,
    safePath,
    limit,
    unscanned: limit ?? file.unscanned,
    found: [...file.found, ...copies.filter((copy) => !onSecret(copy))].sort(byPlace),
    overlapping: copies.filter((copy) => onSecret(copy) && !onWaived(copy)),
  };
}
