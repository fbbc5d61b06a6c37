import { type Content, collect, contentOf } from '../schema/bytes.ts';
import { sha256Of } from '../schema/digest.ts';
import type { Mask, Original, WithheldFile } from '../schema/manifest.ts';
import { foldPath } from '../schema/paths.ts';
import { CORE_BYTES } from './decode/windows.ts';
import { isWarning } from './hit.ts';
import { KnownSecrets } from './known.ts';
import { joinMarks } from './marks.ts';
import { encodeMask, MASK, mergeSpans, splice } from './mask.ts';
import type { FileScan } from './scan.ts';
import { type Found, maskPath } from './search.ts';
import { type Surveyed, scanAll, scanContent, scanOf, seekKnown } from './survey.ts';

export interface FileToRedact {
  readonly path: string;
  readonly content: Content;
  /** A pinned file is never rewritten or withheld: a secret in it stays, and shows in its scan. */
  readonly pinned: boolean;
}

export interface RedactOptions {
  readonly secrets: readonly string[];
  /** Fingerprints of findings to leave as they are. They still show in the file's scan. */
  readonly waived: ReadonlySet<string>;
}

/** `path` has any secret in the name masked, and still collides with no other. */
type Outcome =
  | {
      readonly kind: 'kept';
      readonly path: string;
      readonly content: Content;
      readonly sha256: string;
      readonly masking?: { readonly original: Original; readonly masks: Mask[] };
      /** What a later audit's `SecretScanner` will find in `content`, and any known value left in a pinned file. */
      readonly scan: FileScan;
    }
  | {
      readonly kind: 'withheld';
      readonly path: string;
      readonly reason: WithheldFile['reason'];
      readonly original: Original;
    };

/** `before` is the scan of the file as it was given. */
export type RedactedFile = Outcome & { readonly before: FileScan };

export interface RunRedaction {
  /** One for each file given, in the same order. */
  readonly files: readonly RedactedFile[];
  readonly known: KnownSecrets;
  /** The waived fingerprints that matched a finding. */
  readonly waived: ReadonlySet<string>;
}

/** Masking one value can change how its neighbours read, so what was masked is scanned again, this often at most. */
const MOST_ROUNDS = 4;

const toMask = (found: readonly Found[], waived: ReadonlySet<string>): Found[] =>
  found.filter(({ rule, fingerprint }) => !isWarning(rule) && !waived.has(fingerprint));

/** Each file's name with its secrets masked. Names that would then collide are numbered. */
function storedPaths(files: readonly Surveyed[], waived: ReadonlySet<string>): string[] {
  const taken = new Set(files.map(({ path }) => foldPath(path)));
  return files.map(({ path, found, overlapping }) => {
    const spans = toMask([...found, ...overlapping], waived).filter(({ line }) => line === 0);
    if (spans.length === 0) return path;
    for (let copy = 1; ; copy++) {
      const masked = maskPath(path, spans, copy === 1 ? MASK : MASK.replace(']', `-${copy}]`));
      if (taken.has(foldPath(masked))) continue;
      taken.add(foldPath(masked));
      return masked;
    }
  });
}

/** The offset in the original of an offset in the masked file. One within a mask goes to an end of what that replaced. */
function unmasked(masks: readonly Mask[], offset: number, side: 'start' | 'end'): number {
  let shift = 0;
  for (const mask of masks) {
    if (offset <= mask.offset) break;
    if (offset < mask.offset + mask.length) return mask.offset + shift + (side === 'end' ? mask.replaces : 0);
    shift += mask.replaces - mask.length;
  }
  return offset + shift;
}

async function applyMasks(content: Content, marks: readonly Found[]): Promise<{ content: Content; masks: Mask[] }> {
  const replacements = marks.map(({ start, end, rule, mask, form }) => ({
    start,
    end,
    rule,
    bytes: encodeMask(mask, form),
  }));
  let shift = 0;
  const masks = replacements.map(({ start, end, rule, bytes }) => {
    const offset = start + shift;
    shift += bytes.length - (end - start);
    return { offset, length: bytes.length, replaces: end - start, rule };
  });
  const masked = splice(content, replacements);
  return { content: masked.size <= CORE_BYTES ? contentOf(await collect(masked.chunks())) : masked, masks };
}

async function redactFile(
  file: Surveyed,
  path: string,
  pinned: boolean,
  known: KnownSecrets,
  waived: ReadonlySet<string>,
): Promise<Outcome> {
  const { content } = file;
  const sha256 = await sha256Of(content);
  let marks = toMask([...file.found, ...file.overlapping], waived).filter(({ line }) => line > 0);
  const original = (): Original => ({
    size: content.size,
    ...(!file.limit && !marks.some(({ guessable }) => guessable) && { sha256 }),
  });
  const withheld = (reason: WithheldFile['reason']): Outcome => ({
    kind: 'withheld',
    path,
    reason,
    original: original(),
  });

  if (pinned || (marks.length === 0 && !file.limit)) {
    const found = file.found.filter(({ line, fingerprint }) => line > 0 || waived.has(fingerprint));
    return { kind: 'kept', path, content, sha256, scan: scanOf(path, { ...file, found }) };
  }
  if (file.limit) return withheld('limit');
  for (let round = 0; round < MOST_ROUNDS; round++) {
    if (marks.some(({ form }) => form === 'packed')) break;
    marks = mergeSpans(marks, joinMarks);
    if (file.binary) break;
    const masked = await applyMasks(content, marks);
    const scan = await scanContent({ path, content: masked.content }, known, waived);
    const left = toMask(scan.found, waived).filter(({ line }) => line > 0);
    if (left.length === 0) {
      const masking = { original: original(), masks: masked.masks };
      return {
        kind: 'kept',
        path,
        content: masked.content,
        sha256: await sha256Of(masked.content),
        masking,
        scan: scanOf(path, scan),
      };
    }
    const back = ({ start, end }: Found) => ({
      start: unmasked(masked.masks, start, 'start'),
      end: unmasked(masked.masks, end, 'end'),
    });
    marks = [...marks, ...left.slice(0, 1000).map((found) => ({ ...found, ...back(found) }))];
  }
  return withheld('secret');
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
  for (let round = 1; ; round++) {
    const learned = known.size;
    const surveyed: Surveyed[] = [];
    for (const file of scanned) surveyed.push(await seekKnown(file, known, waived));
    const paths = storedPaths(surveyed, waived);
    const files: RedactedFile[] = [];
    for (const [index, file] of surveyed.entries()) {
      const outcome = await redactFile(file, paths[index] ?? file.path, raw[index]?.pinned ?? false, known, waived);
      files.push({ ...outcome, before: scanOf(file.safePath, file) });
    }
    // A value that came to light only once its neighbours were masked must be sought everywhere too.
    if (known.size > learned && round < MOST_ROUNDS) continue;
    const used = surveyed.flatMap(({ found }) => found.map(({ fingerprint }) => fingerprint));
    return { files, known, waived: new Set(used.filter((fingerprint) => waived.has(fingerprint))) };
  }
}
