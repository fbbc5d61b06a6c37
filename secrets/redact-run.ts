import type { Content } from '../schema/bytes.ts';
import { sha256Of } from '../schema/digest.ts';
import type { Mask, Original, WithheldFile } from '../schema/manifest.ts';
import { foldPath } from '../schema/paths.ts';
import { KnownSecrets } from './known.ts';
import { MASK, numberedMask } from './mask.ts';
import { type HiddenValue, markHidden, withHidden } from './masking/hidden.ts';
import { MOST_ROUNDS } from './masking/in-place.ts';
import { maskFile } from './masking/mask-file.ts';
import { type MaskingContext, toMask, toMaskInBytes } from './masking/outcome.ts';
import type { FileScan } from './scan.ts';
import { type Found, maskPath } from './search.ts';
import { type Surveyed, scanAll, scanOf, seekKnown } from './survey.ts';

export interface FileToRedact {
  readonly path: string;
  readonly content: Content;
  /** A pinned file is never rewritten or withheld: a secret in it stays, and shows in its scan. */
  readonly pinned: boolean;
  readonly hidden?: readonly HiddenValue[] | undefined;
}

interface RedactOptions {
  readonly secrets: readonly string[];
  /** Fingerprints of findings to leave as they are. They still show in the file's scan. */
  readonly waived: ReadonlySet<string>;
}

/** `path` has any secret in the name masked, and still collides with no other. */
type Outcome = {
  readonly path: string /** What its masks hide, or would have. */;
  readonly hidden: readonly Found[];
} & (
  | {
      readonly kind: 'kept';
      readonly content: Content;
      readonly sha256: string;
      readonly masking?: { readonly original: Original; readonly masks: Mask[] };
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

/** `before` is the scan of the file as it was given. */
export type RedactedFile = Outcome & { readonly before: FileScan };

interface RunRedaction {
  /** One for each file given, in the same order. */
  readonly files: readonly RedactedFile[];
  readonly known: KnownSecrets;
  /** The waived fingerprints that matched a finding. */
  readonly waived: ReadonlySet<string>;
}

/** Each file's name with its secrets masked. Names that would then collide are numbered. */
function storedPaths(files: readonly Surveyed[], waived: ReadonlySet<string>): string[] {
  const taken = new Set(files.map(({ path }) => foldPath(path)));
  return files.map(({ path, found, overlapping }) => {
    const spans = toMask([...found, ...overlapping], waived).filter(({ line }) => line === 0);
    if (spans.length === 0) return path;
    for (let copy = 1; ; copy++) {
      const masked = maskPath(path, spans, numberedMask(MASK, copy));
      if (taken.has(foldPath(masked))) continue;
      taken.add(foldPath(masked));
      return masked;
    }
  });
}

async function redactFile(file: Surveyed, path: string, pinned: boolean, context: MaskingContext): Promise<Outcome> {
  const { content, limit } = file;
  const { waived } = context;
  const sha256 = await sha256Of(content);
  // The stored name has its secrets masked, unless they are waived.
  const storedScan = ({ found, unscanned }: Pick<Surveyed, 'found' | 'unscanned'>) =>
    scanOf(path, { found: found.filter(({ line, fingerprint }) => line > 0 || waived.has(fingerprint)), unscanned });
  if (pinned || (!limit && toMaskInBytes([...file.found, ...file.overlapping], waived).length === 0)) {
    return { kind: 'kept', path, content, sha256, scan: storedScan(file), hidden: [] };
  }
  const { size } = content;
  if (limit) return { kind: 'withheld', path, reason: 'limit', why: limit, original: { size }, hidden: [] };
  const masked = await maskFile(file, context);
  const hidden = masked.marks;
  const original = hidden.some(({ guessable }) => guessable) ? { size } : { size, sha256 };
  if ('why' in masked) return { kind: 'withheld', path, reason: 'secret', why: masked.why, original, hidden };
  return {
    kind: 'kept',
    path,
    content: masked.content,
    sha256: await sha256Of(masked.content),
    // What was found may be only a key, which stays.
    ...(masked.masks.length > 0 && { masking: { original, masks: masked.masks } }),
    keepsLength: masked.keepsLength,
    scan: storedScan(masked.scan),
    hidden,
  };
}

/** Finds the secrets of a run, then masks each of them in every file and name of the run. */
export const redactRun = (raw: readonly FileToRedact[], { secrets, waived }: RedactOptions): Promise<RunRedaction> =>
  redactFiles(raw, new KnownSecrets(secrets), waived);

/** The same, for files that are a part of a run whose secrets are `known`. */
export async function redactFiles(
  raw: readonly FileToRedact[],
  known: KnownSecrets,
  waived: ReadonlySet<string>,
): Promise<RunRedaction> {
  const scanned = await scanAll(raw, known, waived);
  const hidden: Found[][] = [];
  for (const [index, file] of scanned.entries())
    hidden.push(await markHidden(file, raw[index]?.hidden ?? [], known, waived));
  for (let round = 1; ; round++) {
    const learned = known.size;
    const surveyed: Surveyed[] = [];
    for (const file of scanned) surveyed.push(await seekKnown(file, known, waived));
    const paths = storedPaths(surveyed, waived);
    const files: RedactedFile[] = [];
    for (const [index, file] of surveyed.entries()) {
      // In packed data, a value can be masked only as a copy.
      const overlapping = [...file.overlapping, ...(hidden[index] ?? []).filter(({ form }) => form !== 'packed')];
      const outcome = await redactFile(
        { ...file, overlapping },
        paths[index] ?? file.path,
        raw[index]?.pinned ?? false,
        { known, waived },
      );
      files.push({
        ...outcome,
        before: scanOf(file.safePath, { ...file, found: withHidden(file.found, hidden[index] ?? []) }),
      });
    }
    // A value that came to light only once its neighbours were masked must be sought everywhere too.
    if (known.size > learned && round < MOST_ROUNDS) continue;
    const used = [...surveyed.flatMap(({ found }) => found), ...hidden.flat()].map(({ fingerprint }) => fingerprint);
    return { files, known, waived: new Set(used.filter((fingerprint) => waived.has(fingerprint))) };
  }
}
