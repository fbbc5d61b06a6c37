import type { Content } from '../schema/bytes.ts';
import { sha256Of } from '../schema/digest.ts';
import type { Mask, Original, WithheldFile } from '../schema/manifest.ts';
import { foldPath } from '../schema/paths.ts';
import type { KnownSecrets } from './known.ts';
import { MASK, numberedMask } from './mask.ts';
import { type HiddenValue, markHidden, withHidden } from './masking/hidden.ts';
import { MOST_ROUNDS } from './masking/in-place.ts';
import { maskFile } from './masking/mask-file.ts';
import { type MaskingContext, toMask, toMaskInBytes } from './masking/outcome.ts';
import { lazily } from './memo.ts';
import { type FileScan, scanOf } from './scan.ts';
import { type Scanned, scanAll, withCopies } from './scan-files.ts';
import { type Found, maskPath } from './search.ts';

export interface FileToRedact {
  readonly path: string;
  readonly content: Content;
  /** A pinned file is never rewritten or withheld: a secret in it stays, and shows in its scan. */
  readonly pinned: boolean;
  readonly hidden?: readonly HiddenValue[] | undefined;
}

export type RedactedFile = {
  /** With any secret in the name masked. It still collides with no other. */
  readonly path: string;
  /** The scan of the file as it was given. */
  readonly before: FileScan;
  /** What its masks hide, or would have. */
  readonly hidden: readonly Found[];
} & (
  | {
      readonly kind: 'kept';
      readonly content: Content;
      readonly sha256: string;
      readonly masking?: { readonly original: Original; readonly masks: Mask[] } | undefined;
      readonly keepsLength?: boolean | undefined;
      /** What a later audit's `SecretScanner` will find in `content`, and any known value left in a pinned file. */
      readonly scan: FileScan;
    }
  | {
      readonly kind: 'withheld';
      readonly reason: WithheldFile['reason'];
      /** A clause about the file. */
      readonly why: string;
      readonly original: Original;
    }
);

interface RunRedaction {
  /** One for each file given, in the same order. */
  readonly files: readonly RedactedFile[];
  /** The waived fingerprints that matched a finding. */
  readonly waived: ReadonlySet<string>;
}

/** Each file's name with its secrets masked. Names that would then collide are numbered. */
function storedPaths(files: readonly Scanned[], waived: ReadonlySet<string>): string[] {
  const paths = lazily(() => new Set(files.map(({ path }) => foldPath(path))));
  return files.map((file) => {
    const spans = toMask(file, waived).filter(({ line }) => line === 0);
    if (spans.length === 0) return file.path;
    const taken = paths();
    for (let copy = 1; ; copy++) {
      const masked = maskPath(file.path, spans, numberedMask(MASK, copy));
      if (taken.has(foldPath(masked))) continue;
      taken.add(foldPath(masked));
      return masked;
    }
  });
}

/** `marked` are the findings for the values that the operator hid. */
async function redactFile(
  scanned: Scanned,
  { path, pinned, marked }: { path: string; pinned: boolean; marked: readonly Found[] },
  context: MaskingContext,
): Promise<RedactedFile> {
  const { content, limit } = scanned;
  const { waived } = context;
  const before = scanOf(scanned.safePath, withHidden(scanned.found, marked), scanned.unscanned);
  // In packed data, a value can be masked only as a copy.
  const file = { ...scanned, overlapping: [...scanned.overlapping, ...marked.filter(({ form }) => form !== 'packed')] };
  const sha256 = await sha256Of(content);
  if (pinned || (!limit && toMaskInBytes(file, waived).length === 0)) {
    return { kind: 'kept', path, before, content, sha256, scan: storedScan(path, file, waived), hidden: [] };
  }
  const { size } = content;
  if (limit) return { kind: 'withheld', path, before, reason: 'limit', why: limit, original: { size }, hidden: [] };
  const masked = await maskFile(file, context);
  const hidden = masked.marks;
  const original = hidden.some(({ guessable }) => guessable) ? { size } : { size, sha256 };
  if ('why' in masked) return { kind: 'withheld', path, before, reason: 'secret', why: masked.why, original, hidden };
  return {
    kind: 'kept',
    path,
    before,
    content: masked.content,
    sha256: await sha256Of(masked.content),
    // What was found may be only a key of plain words, which stays.
    masking: masked.masks.length > 0 ? { original, masks: masked.masks } : undefined,
    keepsLength: masked.keepsLength,
    scan: storedScan(path, masked.scan, waived),
    hidden,
  };
}

/** The stored name has its secrets masked, unless they are waived. */
function storedScan(path: string, { found, unscanned }: Scanned, waived: ReadonlySet<string>): FileScan {
  const left = found.filter(({ line, fingerprint }) => line > 0 || waived.has(fingerprint));
  return scanOf(path, left, unscanned);
}

/** Like `map`, but it waits for each result before it starts on the next. */
async function mapInTurn<T, R>(items: readonly T[], map: (item: T, index: number) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (const item of items) results.push(await map(item, results.length));
  return results;
}

/**
 * Finds the secrets of a run and adds them to `known`, then masks each known value in every file and name. A finding
 * whose fingerprint is `waived` stays as it is, and still shows in its file's scan.
 */
export async function redactRun(
  raw: readonly FileToRedact[],
  known: KnownSecrets,
  waived: ReadonlySet<string>,
): Promise<RunRedaction> {
  const scanned = await scanAll(raw, known, waived);
  const marked = await mapInTurn(scanned, (file, index) => markHidden(file, raw[index]?.hidden ?? [], known, waived));
  for (let round = 1; ; round++) {
    const learned = known.size;
    const searched = await mapInTurn(scanned, (file) => withCopies(file, known, waived));
    const paths = storedPaths(searched, waived);
    const files = await mapInTurn(searched, (file, index) => {
      const own = { path: paths[index] ?? file.path, pinned: raw[index]?.pinned ?? false, marked: marked[index] ?? [] };
      return redactFile(file, own, { known, waived });
    });
    // A value that came to light only once its neighbours were masked must be sought everywhere too.
    if (known.size > learned && round < MOST_ROUNDS) continue;
    const used = [...searched.flatMap(({ found }) => found), ...marked.flat()].map(({ fingerprint }) => fingerprint);
    return { files, waived: new Set(used.filter((fingerprint) => waived.has(fingerprint))) };
  }
}
