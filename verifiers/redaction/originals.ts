import type { Run } from '../../evidence/run.ts';
import type { RunFile } from '../../evidence/run-file.ts';
import { type Chunks, type Content, concat } from '../../schema/bytes.ts';
import { sha256Of } from '../../schema/digest.ts';
import type { Mask } from '../../schema/manifest.ts';
import { listOf, plural } from '../../schema/words.ts';
import { isMask, type Replacement, splice } from '../../secrets/mask.ts';
import type { Findings } from '../check.ts';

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

/** What the stored file has at each mask, and the span of the original that it stands for. */
async function replacementsOf(stored: Chunks, masks: readonly Mask[]): Promise<Replacement[]> {
  const parts = masks.map((): Uint8Array[] => []);
  let [base, next] = [0, 0];
  for await (const chunk of stored) {
    for (let mask = masks[next]; mask && mask.offset < base + chunk.length; mask = masks[++next]) {
      // No mask is this long, so there is no need to hold more of one that claims to be.
      const end = mask.offset + Math.min(mask.length, 64);
      parts[next]?.push(Uint8Array.from(chunk.subarray(Math.max(0, mask.offset - base), end - base)));
      if (end > base + chunk.length) break;
    }
    base += chunk.length;
  }
  let shift = 0;
  return masks.map(({ offset, length, replaces }, index) => {
    const start = offset + shift;
    shift += replaces - length;
    return { start, end: start + replaces, bytes: concat(parts[index] ?? []) };
  });
}

/** How a kept file differs from the original of a sealed one, if it does. */
async function difference(file: RunFile, kept: Content, replacements?: Replacement[]): Promise<string | undefined> {
  const { size, sha256 } = file.original ?? file;
  if (kept.size !== size) return `it has ${plural(kept.size, 'byte')}, and the original had ${size}`;
  if (sha256 !== undefined && (await sha256Of(kept)) !== sha256) return 'its sha256 is not the one recorded';
  if (replacements && (await sha256Of(splice(kept, replacements))) !== file.sha256) {
    return 'it differs from the sealed file outside the masks';
  }
  return undefined;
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
  for (const file of run.files) {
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
    const sealed = file.state === 'intact' && run.manifest.files.find(({ path }) => path === file.path);
    const stored = sealed && file.masks.length > 0 ? run.source.readUnverified(sealed) : undefined;
    const replacements = stored && (await replacementsOf(stored, file.masks));
    const forged = file.masks[replacements?.findIndex(({ bytes }) => !isMask(bytes)) ?? -1];
    if (forged) {
      findings.error('not-a-mask', `what the manifest calls a mask in ${file.path} is other text`, {
        at: { ...at, offset: forged.offset },
        hint: 'The file was changed by more than masking. Do not rely on it.',
      });
      continue;
    }
    const differences: (string | undefined)[] = [];
    for (const kept of candidates) differences.push(await difference(file, kept, replacements));
    if (!differences.includes(undefined)) {
      findings.error('original-differs', `the file given for ${file.path} is not its original: ${differences[0]}`, {
        at,
        hint: 'Either the kept file changed after it was archived, or the sealed one was changed by more than masking.',
      });
    } else if (file.original && !replacements && (file.masks.length > 0 || !file.original.sha256)) {
      unproved.push(file.path);
      findings.warn(
        'original-unpinned',
        `${file.path} is ${file.state}, so its original could not be compared with it`,
        {
          at,
          hint: 'What the manifest records of the original agrees with the file given.',
        },
      );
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
