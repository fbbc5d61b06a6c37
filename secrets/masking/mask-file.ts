import { collect, contentOf } from '../../schema/bytes.ts';
import { LIMITS } from '../../schema/limits.ts';
import type { Mask } from '../../schema/manifest.ts';
import { formatSize } from '../../schema/words.ts';
import { KnownSecrets } from '../known.ts';
import { openContainer } from '../packed/container.ts';
import type { Budget } from '../packed/input.ts';
import { TOO_MANY } from '../scan.ts';
import { type NamedContent, type Scanned, scanContent, withCopies } from '../scan-files.ts';
import type { Found } from '../search.ts';
import { maskInPlace } from './in-place.ts';
import { type Masked, type MaskingContext, toMaskInBytes, type Unmaskable } from './outcome.ts';

/** A waiver names a finding by its number in the packed file, which masking the others would change. */
const NO_WAIVERS: ReadonlySet<string> = new Set();

/** It adds nothing to `known`: the scan of the outer file has done that already, and left out what is waived. */
const scanInner = async (file: NamedContent, known: KnownSecrets): Promise<Scanned> =>
  withCopies(await scanContent(file, new KnownSecrets(), NO_WAIVERS), known, NO_WAIVERS);

const secretsIn = (file: Scanned): Found[] => toMaskInBytes(file, NO_WAIVERS);

/** Masks each member as the file that it is, packs them again, and searches the result as an audit will. */
async function maskMembers(file: Scanned, known: KnownSecrets, budget: Budget): Promise<Masked | Unmaskable> {
  const unmaskable = (why: string): Unmaskable => ({ why, marks: secretsIn(file) });
  const { size } = file.content;
  const container = size <= LIMITS.unpackedBytes && openContainer(await collect(file.content.chunks()), budget);
  if (!container) {
    if (secretsIn(file).every(({ form }) => form !== 'packed'))
      return unmaskable('it is binary, so a mask could corrupt it');
    return unmaskable(`its packed data is damaged, among other bytes, or over ${formatSize(LIMITS.unpackedBytes)}`);
  }
  const changed = new Map<number, Uint8Array>();
  const masks: Mask[][] = [];
  const marks: (readonly Found[])[] = [];
  for (const [index, { name, read }] of container.members.entries()) {
    const bytes = read();
    const member = bytes && (await scanInner({ path: name ?? file.path, content: contentOf(bytes) }, known));
    if (member?.limit) return unmaskable(`a file in it cannot be fully searched: ${member.limit}`);
    if (!member || secretsIn(member).length === 0) continue;
    const masked = await maskScanned(member, { known: new KnownSecrets(), waived: NO_WAIVERS }, known, budget);
    if ('why' in masked) return unmaskable(`a file in it cannot be masked: ${masked.why}`);
    if (masked.masks.length === 0) continue;
    changed.set(index, await collect(masked.content.chunks()));
    marks.push(masked.marks);
    masks.push(
      name === undefined
        ? masked.masks
        : masked.masks.map((mask) => ({ ...mask, member: [name, ...(mask.member ?? [])] })),
    );
  }
  if (masks.flat().length > LIMITS.masksInFile) return unmaskable(TOO_MANY);
  const content = contentOf(container.pack(changed));
  const scan = await scanInner({ path: file.path, content }, known);
  return changed.size === 0 || scan.limit || secretsIn(scan).length > 0
    ? unmaskable("a secret in it is in a member's name, a comment or a damaged part")
    : { content, masks: masks.flat(), marks: marks.flat(), scan };
}

function maskScanned(
  file: Scanned,
  context: MaskingContext,
  sought: KnownSecrets,
  budget: Budget,
): Promise<Masked | Unmaskable> {
  const found = toMaskInBytes(file, context.waived);
  const isText = !file.binary && found.every(({ form }) => form !== 'packed');
  const maskPacked = async (bytes: Uint8Array) => {
    const inner = await scanInner({ path: file.path, content: contentOf(bytes) }, sought);
    const masked = await maskMembers(inner, sought, budget);
    return 'why' in masked ? undefined : masked;
  };
  return isText ? maskInPlace(file, found, { ...context, maskPacked }) : maskMembers(file, sought, budget);
}

/** A file with its secrets masked, still the kind of file that it was; or why that cannot be. */
export const maskFile = (file: Scanned, context: MaskingContext): Promise<Masked | Unmaskable> =>
  maskScanned(file, context, context.known, { bytes: LIMITS.unpackedBytes });
