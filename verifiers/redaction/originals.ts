import type { Run } from '../../evidence/run.ts';
import type { RunFile } from '../../evidence/run-file.ts';
import type { Content } from '../../schema/bytes.ts';
import { sha256Of } from '../../schema/digest.ts';
import type { Manifest } from '../../schema/manifest.ts';
import { listOf, plural } from '../../schema/words.ts';
import type { Findings } from '../check.ts';
import { asSealed } from '../core/notary/masks.ts';
import { type Masking, maskingOf } from './replacements.ts';

export type OriginalsCode = 'original-differs' | 'original-missing' | 'original-unpinned' | 'not-a-mask';

const MASK_IN_NAME = /…\[redacted(?:-\d+)?\]/;

/** Whether a name is a stored one with something in the place of each mask. */
function fitsName(name: string, [first = '', ...parts]: readonly string[]): boolean {
  let at = name.startsWith(first) ? first.length : -1;
  for (const part of parts.slice(0, -1)) {
    const found = at < 0 ? -1 : name.indexOf(part, at + 1);
    at = found < 0 ? -1 : found + part.length;
  }
  return at >= 0 && name.slice(at + 1).endsWith(parts.at(-1) ?? '') && name.length > at;
}

function candidatesFor({ path }: RunFile, originals: ReadonlyMap<string, Content>): Content[] {
  const exact = originals.get(path);
  const parts = path.split(MASK_IN_NAME);
  if (exact || parts.length === 1) return exact ? [exact] : [];
  return [...originals].filter(([name]) => fitsName(name, parts)).map(([, content]) => content);
}

/** Nothing if the file has no mask, or its bytes are not at hand. */
async function maskingIn(run: Run, file: RunFile): Promise<Masking | undefined> {
  const sealed = file.state === 'intact' && run.manifest.files.find(({ path }) => path === file.path);
  const stored = sealed && file.masks.length > 0 && run.source.readUnverified(sealed);
  return stored ? maskingOf(file, stored) : undefined;
}

/** How a kept file differs from the original of a sealed one, if it does. */
async function difference(file: RunFile, kept: Content, masking?: Masking): Promise<string | undefined> {
  const { size, sha256 } = file.original ?? file;
  if (kept.size !== size) return `it has ${plural(kept.size, 'byte')}, and the original had ${size}`;
  if (sha256 !== undefined && (await sha256Of(kept)) !== sha256) return 'its sha256 is not the one recorded';
  return masking && !(await masking.explains(kept)) ? 'it differs from the sealed file outside the masks' : undefined;
}

/** Whether these raw files, and no others, gave the run. `fresh` is their manifest under the present rules. */
export async function wasSealedFrom(
  run: Run,
  originals: ReadonlyMap<string, Content>,
  fresh: Manifest,
): Promise<boolean> {
  const digests = new Map(fresh.files.map(({ path, sha256 }) => [path, sha256]));
  if (run.files.length !== originals.size) return false;
  for (const file of asSealed(run.files, run.manifest)) {
    // With a purged file, only its digest can show that nothing has changed, in the file or in what is masked.
    if (file.state === 'purged' && digests.get(file.path) !== file.sha256) return false;
    const masking = await maskingIn(run, file);
    const differences = await Promise.all(
      candidatesFor(file, originals).map((kept) => difference(file, kept, masking)),
    );
    if (masking?.forged || !differences.includes(undefined)) return false;
  }
  return true;
}

/**
 * Proves that kept raw files are the ones sealed, and that masking was the only change. The manifest says where each
 * mask stands, so no rule is run again. Returns what could not be proved, if anything.
 */
export async function checkOriginals(
  run: Run,
  originals: ReadonlyMap<string, Content>,
  findings: Pick<Findings<OriginalsCode>, 'error' | 'warn' | 'detail'>,
): Promise<string | undefined> {
  const unproved: string[] = [];
  let proved = 0;
  for (const file of asSealed(run.files, run.manifest)) {
    const at = { file: file.path };
    const candidates = candidatesFor(file, originals);
    if (candidates.length === 0) {
      // A file that was sealed as it was is its own original, and an entry or rubric may lie outside the folder.
      if (!file.original) continue;
      unproved.push(file.path);
      findings.warn('original-missing', `the original of ${file.path} is not among the files given`, {
        at,
        hint: 'Give --originals the folder that was archived.',
      });
      continue;
    }
    const masking = await maskingIn(run, file);
    const forged = masking?.forged;
    if (forged) {
      findings.error('not-a-mask', `what the manifest calls a mask in ${file.path} is other text`, {
        at: { ...at, offset: forged.offset },
        hint: 'The file was changed by more than masking. Do not rely on it.',
      });
      continue;
    }
    const differences: (string | undefined)[] = [];
    for (const kept of candidates) differences.push(await difference(file, kept, masking));
    if (!differences.includes(undefined)) {
      findings.error('original-differs', `the file given for ${file.path} is not its original: ${differences[0]}`, {
        at,
        hint: 'Either the kept file changed after it was archived, or the sealed one was changed by more than masking.',
      });
    } else if (file.original && !masking && (file.masks.length > 0 || !file.original.sha256)) {
      unproved.push(file.path);
      const message = `${file.path} is ${file.state}, so its original could not be compared with it`;
      const hint = 'What the manifest records of the original agrees with the file given.';
      findings.warn('original-unpinned', message, { at, hint });
    } else {
      proved++;
      if (file.original && !file.original.sha256) {
        findings.detail(`${file.path} matches outside its masks; what they hide is too short to pin by digest`);
      }
    }
  }
  findings.detail(`${plural(proved, 'original')} compared: masking is the only change`);
  if (proved === 0 && unproved.length === 0) return 'none of the sealed files is among the originals given';
  return unproved.length > 0 ? `the originals of ${listOf(unproved, 5)} could not be compared` : undefined;
}
