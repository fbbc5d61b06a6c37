import { platform } from '#platform';
import { type Content, collect, contentOf, toBase64 } from '../../schema/bytes.ts';
import { LIMITS } from '../../schema/limits.ts';
import type { Mask } from '../../schema/manifest.ts';
import type { Form } from '../decode/layer.ts';
import { CORE_BYTES } from '../decode/windows.ts';
import { bytesOfBody } from '../formats/base64.ts';
import { statesLengths } from '../formats/lengths.ts';
import type { Edit } from '../formats/outline.ts';
import { joinMarks } from '../marks.ts';
import { encodeMask, maskOfLength, type Replacement, splice } from '../mask.ts';
import { TOO_MANY } from '../scan.ts';
import { type NamedContent, scanContent } from '../scan-files.ts';
import type { Found } from '../search.ts';
import { mergeSpans, type Span } from '../spans.ts';
import { fitMasks, type Target } from './fit.ts';
import { type Masked, type MaskingContext, toMaskInBytes, type Unmaskable } from './outcome.ts';

/** Masking one value can change how its neighbours read, so what was masked is scanned again, this often at most. */
export const MOST_ROUNDS = 4;

const HEAD_BYTES = 8192;

/**
 * The longest key of plain words that a mask leaves alone, since a copy of a secret may take in the words around it.
 * Only a certain secret, such as a passphrase, can itself be such a key, and then it is long.
 */
const LONGEST_KEY_KEPT = { likely: Number.POSITIVE_INFINITY, certain: 11 };

/** The offset in the original of an offset in the masked file. One within a mask goes to an end of what that replaced. */
export function unmasked(masks: readonly Mask[], offset: number, side: 'start' | 'end'): number {
  let shift = 0;
  for (const mask of masks) {
    if (offset <= mask.offset) break;
    if (offset < mask.offset + mask.length) return mask.offset + shift + (side === 'end' ? mask.replaces : 0);
    shift += mask.replaces - mask.length;
  }
  return offset + shift;
}

type Written = Replacement & Pick<Mask, 'rule' | 'inside'>;

function masksOf(replacements: readonly Written[]): Mask[] {
  let shift = 0;
  return replacements.map(({ start, end, rule, bytes, inside }) => {
    const offset = start + shift;
    shift += bytes.length - (end - start);
    return { offset, length: bytes.length, replaces: end - start, rule, ...(inside && { inside }) };
  });
}

/** One character for each byte, or for each unit of UTF-16. `collect` would hold a large file twice. */
async function textOf(content: Content, form: Form): Promise<string> {
  const bytes = new Uint8Array(content.size);
  let filled = 0;
  for await (const chunk of content.chunks()) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return form === 'bytes' ? platform.latin1(bytes) : new TextDecoder(form, { ignoreBOM: true }).decode(bytes);
}

/** A large file is held only if it opens as JSON, XML or an event stream does. A long log is masked as a stream. */
async function isWorthHolding(content: Content): Promise<boolean> {
  if (content.size <= LIMITS.heldFileBytes) return true;
  for await (const chunk of content.size <= LIMITS.outlinedBytes ? content.chunks() : []) {
    const head = platform.latin1(chunk.subarray(0, HEAD_BYTES));
    return /^(?:\xef\xbb\xbf|data:)?\s{0,80}(?:[{<]|\[\s{0,80}[[{"])/m.test(head) || statesLengths(head);
  }
  return false;
}

const scaled = <T extends Span>(span: T, by: number): T => ({ ...span, start: span.start * by, end: span.end * by });

/** A file that is too large to hold, or that mixes encodings, gets the masks that its marks suggest. */
async function applyMasks(
  { path, content: original }: NamedContent,
  marks: readonly (Found & Target)[],
  maskPacked?: MaskingContext['maskPacked'],
) {
  const form = marks[0]?.form ?? 'bytes';
  const unit = form === 'bytes' ? 1 : 2;
  const uniform = marks.every((mark) => mark.form === form && mark.start % unit === 0);
  const text = uniform && (await isWorthHolding(original)) ? await textOf(original, form) : '';
  const keepsLength = form === 'bytes' && statesLengths(text);
  const inText = marks.map((mark) => scaled(mark, 1 / unit));
  const fitting = keepsLength ? undefined : fitMasks(path, text, inText);
  const edits: (Found & Edit)[] = marks.flatMap(
    (mark, index) => fitting?.edits[index]?.map((edit) => ({ ...mark, ...scaled(edit, unit) })) ?? mark,
  );
  const replacements: Written[] = [];
  for (const { start, end, rule, mask, form, body } of mergeSpans(edits)) {
    const bytes = body && bytesOfBody(text.slice(body.start, body.end));
    const packed = bytes && (await maskPacked?.(bytes));
    if (body && packed) {
      const digits = toBase64(await collect(packed.content.chunks()));
      replacements.push({ ...scaled(body, unit), rule, bytes: encodeMask(digits, form), inside: packed.masks });
    } else {
      replacements.push({ start, end, rule, bytes: encodeMask(keepsLength ? maskOfLength(end - start) : mask, form) });
    }
  }
  const masks = masksOf(replacements);
  const spliced = splice(original, replacements);
  const content = spliced.size <= CORE_BYTES ? contentOf(await collect(spliced.chunks())) : spliced;
  const spans = masks.map(({ offset, length }) => scaled({ start: offset, end: offset + length }, 1 / unit));
  return { content, masks, keepsLength, broken: fitting?.broken(await textOf(content, form), spans) };
}

/** Masks a text file, and checks that it is still of its format and that the rules find nothing more in it. */
export async function maskInPlace(
  file: NamedContent,
  found: readonly Found[],
  { known, waived, maskPacked }: MaskingContext,
): Promise<Masked | Unmaskable> {
  let marks = mergeSpans(found, joinMarks).map((mark) => ({ ...mark, longestKeyKept: LONGEST_KEY_KEPT[mark.tier] }));
  for (let round = 0; round < MOST_ROUNDS && marks.every(({ form }) => form !== 'packed'); round++) {
    const { broken, ...masked } = await applyMasks(file, marks, maskPacked);
    if (broken) return { why: `no mask would leave it valid ${broken} with the same keys`, marks };
    if (masked.masks.length > LIMITS.masksInFile) return { why: TOO_MANY, marks };
    const scan = await scanContent({ path: file.path, content: masked.content }, known, waived);
    const left = toMaskInBytes(scan, waived);
    if (left.length === 0) return { ...masked, marks, scan };
    const inOriginal = ({ start, end }: Found) => ({
      start: unmasked(masked.masks, start, 'start'),
      end: unmasked(masked.masks, end, 'end'),
    });
    marks = [...marks, ...left.slice(0, 1000).map((mark) => ({ ...mark, ...inOriginal(mark), longestKeyKept: 0 }))];
  }
  return { why: 'a secret in it could not be masked whole', marks };
}
