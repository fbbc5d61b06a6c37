import type { Content } from '../schema/bytes.ts';
import { Decoder } from './decode/decoder.ts';
import { type Window, Windows } from './decode/windows.ts';
import { EarlyCopies } from './early-copies.ts';
import { isWarning } from './hit.ts';
import type { KnownSecrets } from './known.ts';
import { overlapsAny } from './marks.ts';
import { type FileScan, findingOf, SecretScanner, TOO_MANY } from './scan.ts';
import { type Found, maskPath, Search, searchName } from './search.ts';

export interface NamedContent {
  readonly path: string;
  readonly content: Content;
}

/** One file, after the rules have been run on it. */
export interface Scanned extends NamedContent {
  readonly found: readonly Found[];
  readonly binary: boolean;
  readonly limit: string | undefined;
  readonly unscanned: string | undefined;
  /** With the secrets that the rules see in it masked. */
  readonly safePath: string;
  readonly decoded: SecretScanner['decoded'];
  readonly early: EarlyCopies | undefined;
}

/** One file, after the secrets of its whole run have been sought in it too. */
export interface Surveyed extends Scanned {
  /** Copies of known values that lie on a finding of the rules. They may reach further than it does. */
  readonly overlapping: readonly Found[];
}

/** Decoding is not repeated for the second search, as far as this many bytes of files go. */
const KEPT_BYTES = 8 * 2 ** 20;

export async function scanContent(
  file: NamedContent,
  known: KnownSecrets,
  waived: ReadonlySet<string>,
  early?: EarlyCopies,
): Promise<Scanned> {
  const scanner = new SecretScanner(file.path, known, waived, early);
  for await (const chunk of file.content.chunks()) scanner.push(chunk);
  const { unscanned } = scanner.finish();
  const { found, limit, decoded, decoder, path: safePath } = scanner;
  return { ...file, found, binary: decoder.binary, limit, unscanned, safePath, decoded, early };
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
  const [windows, decoder] = [new Windows(), new Decoder()];
  const copies: Found[][] = [];
  const searchIn = (window: Window) => {
    const seen = early?.in(window);
    return search.next(window, seen ? [] : decoder.layers(window), seen);
  };
  for await (const chunk of content.chunks()) for (const window of windows.push(chunk)) copies.push(searchIn(window));
  return [...copies, searchIn(windows.finish())].flat();
}

/** Adds to a file's findings every copy of a known value that the rules did not see there. */
export async function seekKnown(file: Scanned, known: KnownSecrets, waived: ReadonlySet<string>): Promise<Surveyed> {
  if (known.size === 0) return { ...file, overlapping: [] };
  const inName = searchName(file.path, known.detect);
  const safePath = maskPath(file.path, [...inName, ...file.found.filter(({ line }) => line === 0)]);
  const search = new Search(safePath, known.detect);
  // The name of the file that a value came from may itself hold a value that was found later.
  const copies = [...inName, ...(await copiesIn(file, search))].map((copy) =>
    copy.copyOf ? { ...copy, copyOf: { ...copy.copyOf, file: known.scrub(copy.copyOf.file) } } : copy,
  );
  if (copies.length === 0) return { ...file, overlapping: [] };

  const secrets = file.found.filter(({ rule }) => !isWarning(rule));
  const lyingOn = (marks: readonly Found[]) => {
    const [named, held] = [marks.filter(({ line }) => line === 0), marks.filter(({ line }) => line > 0)];
    const packed = held.some(({ form }) => form === 'packed');
    return (copy: Found) => (copy.form === 'packed' ? packed : overlapsAny(copy.line === 0 ? named : held, copy));
  };
  const onSecret = lyingOn(secrets);
  const onWaived = lyingOn(secrets.filter(({ fingerprint, form }) => waived.has(fingerprint) && form !== 'packed'));
  const limit = search.overflowed ? TOO_MANY : file.limit;
  return {
    ...file,
    safePath,
    limit,
    unscanned: limit ?? file.unscanned,
    found: [...file.found, ...copies.filter((copy) => !onSecret(copy))].sort(
      (a, b) => a.line - b.line || a.offset - b.offset,
    ),
    overlapping: copies.filter((copy) => onSecret(copy) && !onWaived(copy)),
  };
}

export const scanOf = (path: string, { found, unscanned }: Pick<Scanned, 'found' | 'unscanned'>): FileScan => ({
  findings: found.map((one) => findingOf(path, one)),
  ...(unscanned && { unscanned }),
});
