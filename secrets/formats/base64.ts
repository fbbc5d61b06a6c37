// Where a format says that a value is base64, its readers decode it. So the mask is written in base64 too.
import { platform } from '#platform';
import { toBase64, toUtf8 } from '../../schema/bytes.ts';
import { fromAnyBase64 } from '../decode/payloads.ts';
import { MASK, NUMBER_MASK } from '../mask.ts';
import type { Span } from '../spans.ts';
import type { Slot } from './outline.ts';

const DIGIT = /[A-Za-z\d+/]/;

/** JSON may escape the slash. */
export const isBase64 = (text: string, { start, end }: Span): boolean =>
  !/[^A-Za-z\d+/=\\]|\\[^/]|=[^=]/.test(text.slice(start, end));

const digitsIn = (text: string): string => text.replace(/[^A-Za-z\d+/]+/g, '');

/** The bytes of a body as a document writes it, with its line breaks and escapes. */
export const bytesOfBody = (written: string): Uint8Array | undefined =>
  /[^A-Za-z\d+/=\\\s]/.test(written) ? undefined : platform.fromLatin1(fromAnyBase64(digitsIn(written)) ?? '');

/** The mask's bytes, filled out so that the bytes after it keep their place in their groups of three. */
function paddedMask(mask: string, replaces: number): string {
  const bytes = platform.latin1(toUtf8(mask === NUMBER_MASK ? mask : MASK));
  return bytes + (mask === NUMBER_MASK ? ' ' : '*').repeat((replaces + 2 * bytes.length) % 3);
}

export function base64Slot(text: string, { start, end }: Span): Slot {
  let counted = { at: start, digits: 0 };
  const digitsBefore = (at: number) => {
    if (at < counted.at) counted = { at: start, digits: 0 };
    counted = { at, digits: counted.digits + digitsIn(text.slice(counted.at, at)).length };
    return counted.digits;
  };
  return {
    start,
    end,
    hide(part, mask) {
      let { start: from, end: to } = part;
      // Three bytes take four digits. No byte starts at the fourth, or ends at the first.
      while (from > start && (!DIGIT.test(text.charAt(from)) || digitsBefore(from) % 4 === 3)) from--;
      const lead = digitsBefore(from) % 4;
      const groups = () => 'A'.repeat(lead) + digitsIn(text.slice(from, to));
      while (to < end && groups().length % 4 === 1) to++;
      while (to > from && !DIGIT.test(text.charAt(to - 1))) to--;
      const digits = groups();
      // The digits at either end may hold bits of the neighbouring bytes, which stay.
      const bytes = fromAnyBase64(`${digits}AAAA`) ?? '';
      const count = Math.floor((digits.length * 3) / 4);
      const hidden = bytes.slice(0, lead) + paddedMask(mask, count - lead);
      const written = toBase64(platform.fromLatin1(hidden + bytes.charAt(count)));
      const escaped = text[from - 1] === '\\' ? 1 : 0;
      const isWhole = digitsBefore(from) === 0 && /^[=\s]*$/.test(text.slice(to, Math.min(end, to + 80)));
      const padding = /^(?:\s*=)*/.exec(text.slice(to, Math.min(end, to + 80)))?.[0].length ?? 0;
      return {
        start: from - escaped,
        end: to,
        mask: written.slice(lead, Math.ceil((hidden.length * 4) / 3)),
        body: isWhole ? { start: from - escaped, end: to + padding } : undefined,
      };
    },
  };
}

/** Whether a text is what `base64Slot` writes. */
export const isBase64Mask = (text: string): boolean =>
  [0, 1, 2].some((lead) => {
    const digits = 'A'.repeat(lead) + text;
    const bytes = fromAnyBase64(`${digits}AAAA`)?.slice(lead, Math.floor((digits.length * 3) / 4)) ?? '';
    return [MASK, NUMBER_MASK].some((mask) => bytes === paddedMask(mask, bytes.length));
  });
