// Applies a manifest's masks to an original, to see whether the sealed file comes out.

import {
  type Chunks,
  type Content,
  collect,
  concat,
  contentOf,
  equalBytes,
  fromBase64,
  fromUtf8,
} from '../../schema/bytes.ts';
import { sha256Of } from '../../schema/digest.ts';
import { LIMITS } from '../../schema/limits.ts';
import type { Mask } from '../../schema/manifest.ts';
import type { StoredFile } from '../../schema/sealed-run.ts';
import { bytesOfBody } from '../../secrets/formats/base64.ts';
import { type Replacement, splice } from '../../secrets/mask.ts';
import { isMask } from '../../secrets/masking/is-mask.ts';
import { openContainer } from '../../secrets/packed/container.ts';
import type { Budget } from '../../secrets/packed/input.ts';

/** No mask is longer, unless it keeps the original's length or is a body that was packed again. No more of one is held. */
const LONGEST_MASK = 64;

/** What the stored file has at each mask, and the span of the original that it stands for. */
async function replacementsOf(stored: Chunks, masks: readonly Mask[]): Promise<Replacement[]> {
  const parts = masks.map((): Uint8Array[] => []);
  let [base, next] = [0, 0];
  for await (const chunk of stored) {
    for (let mask = masks[next]; mask && mask.offset < base + chunk.length; mask = masks[++next]) {
      const longest = mask.length === mask.replaces || mask.inside ? LIMITS.heldFileBytes : LONGEST_MASK;
      const end = mask.offset + Math.min(mask.length, longest);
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

function byMember(masks: readonly Mask[]): Map<string | undefined, Mask[]> {
  const groups = new Map<string | undefined, Mask[]>();
  for (const { member: [name, ...member] = [], ...mask } of masks) {
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name)?.push({ ...mask, ...(member.length > 0 && { member }) });
  }
  return groups;
}

/** For the original and for the sealed file, whose masks may be longer than what they hide. */
type Budgets = readonly [Budget, Budget];
const newBudgets = (): Budgets => [{ bytes: LIMITS.unpackedBytes }, { bytes: 2 * LIMITS.unpackedBytes }];

const forgedAmong = (masks: readonly Mask[], replacements: readonly Replacement[]): Mask | undefined =>
  masks[replacements.findIndex(({ bytes }, index) => !masks[index]?.inside && !isMask(bytes))];

/** Whether each body in base64 that was packed again differs from the original's only by the masks inside it. */
async function hasSameBodies(
  kept: Content,
  masks: readonly Mask[],
  replacements: readonly Replacement[],
  budgets: Budgets,
): Promise<boolean> {
  const bodies = replacements.flatMap(({ start, end, bytes }, index) => {
    const inside = masks[index]?.inside;
    return inside ? { offset: start, length: end - start, replaces: end - start, rule: '', inside, bytes } : [];
  });
  const originals = bodies.length > 0 ? await replacementsOf(kept.chunks(), bodies) : [];
  for (const [index, { inside, bytes }] of bodies.entries()) {
    const original = bytesOfBody(asAscii(originals[index]?.bytes));
    const sealed = fromBase64(asAscii(bytes));
    if (!original || !sealed || !(await hasSameMembers(original, sealed, inside, budgets))) return false;
  }
  return true;
}

/** ASCII, in UTF-8 or UTF-16. */
const asAscii = (bytes: Uint8Array = new Uint8Array()): string => fromUtf8(bytes).replaceAll('\0', '');

async function isMaskedCopy(
  kept: Content,
  stored: Uint8Array,
  masks: readonly Mask[],
  budgets: Budgets,
): Promise<boolean> {
  const replacements = await replacementsOf([stored], masks);
  const isSame = equalBytes(await collect(splice(kept, replacements).chunks()), stored);
  return isSame && !forgedAmong(masks, replacements) && hasSameBodies(kept, masks, replacements, budgets);
}

/** Compares two packed files by their members' names and bytes, so that it does not matter how either was compressed. */
async function hasSameMembers(
  kept: Uint8Array,
  stored: Uint8Array,
  masks: readonly Mask[],
  budgets: Budgets,
): Promise<boolean> {
  if (masks.every(({ member }) => !member)) return isMaskedCopy(contentOf(kept), stored, masks, budgets);
  const [before, after] = [openContainer(kept, budgets[0])?.members, openContainer(stored, budgets[1])?.members];
  if (!before || before.length !== after?.length) return false;
  const groups = byMember(masks);
  for (const [index, original] of before.entries()) {
    const sealed = after[index];
    if (!sealed || sealed.name !== original.name) return false;
    const inside = groups.get(original.name) ?? [];
    groups.delete(original.name);
    // A member that could not be read was copied as it stood.
    if (inside.length === 0 && original.packed && sealed.packed && equalBytes(original.packed, sealed.packed)) continue;
    const [plain, masked] = [original.read(), sealed.read()];
    if (!plain || !masked || !(await hasSameMembers(plain, masked, inside, budgets))) return false;
  }
  return groups.size === 0;
}

/** A sealed file's masks, as a test of its original. */
export interface Masking {
  /** A mask in the manifest, where the sealed file has other text. */
  readonly forged?: Mask | undefined;
  /** Whether the masks are all that tells the sealed file from this one. */
  explains(kept: Content): Promise<boolean>;
}

export async function maskingOf({ masks, sha256, size }: StoredFile, stored: Chunks): Promise<Masking> {
  if (masks.some(({ member }) => member)) {
    const bytes = size <= 2 * LIMITS.unpackedBytes ? await collect(stored) : undefined;
    return {
      explains: async (kept) =>
        !!bytes &&
        kept.size <= LIMITS.unpackedBytes &&
        hasSameMembers(await collect(kept.chunks()), bytes, masks, newBudgets()),
    };
  }
  const replacements = await replacementsOf(stored, masks);
  return {
    forged: forgedAmong(masks, replacements),
    explains: async (kept) =>
      (await sha256Of(splice(kept, replacements))) === sha256 && hasSameBodies(kept, masks, replacements, newBudgets()),
  };
}
