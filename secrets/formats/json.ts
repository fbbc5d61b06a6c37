// JSON wherever a value starts a line: a whole document, JSON Lines, an event stream, or a body after its headers.
import type { Layer } from '../decode/layer.ts';
import { MASK, NUMBER_MASK } from '../mask.ts';
import { before, holdsAt, matchAt } from '../patterns.ts';
import type { Span } from '../spans.ts';
import { base64Slot, isBase64 } from './base64.ts';
import { type Token, walkJson } from './json-walk.ts';
import { type Outline, type Slot, stringValue, textSlot, type Wanted, wholeSlot } from './outline.ts';

const ESCAPE = /\\(?:u[\da-fA-F]{4}|.)/g;
/** In a string inside a string, backslashes double at each level. A YAML string doubles its single quotes. */
const INNER_ESCAPE = /\\+(?:u[\da-fA-F]{4}|[^\\])?|''/g;
const LETTERS: Record<string, string> = { n: '\n', r: '\r', t: '\t' };
const MOST_LEVELS = 4;

const OPENER = /^(?:\xef\xbb\xbf|\ufeff)?(?:data: ?|\)\]\}',?)?(?=[[{])/gm;
const LEAD = /(?:\xef\xbb\xbf|\ufeff)?[ \t\r\n]*/y;
/** What an event stream has between the values of its events. */
const isFraming = (text: string): boolean => !/^(?!(?:event|id|retry):)[ \t]*\S/m.test(text);
/** As a HAR or a cassette says so, just before or after a body. */
const SAYS_BASE64 = /"(?:\w*encoding"\s*:\s*"base64|base64\w*)"/i;

/** What an escape stands for, as far as structure goes. */
export const meaningOf = (written: string): string =>
  written.length === 2
    ? (LETTERS[written.charAt(1)] ?? written.charAt(1))
    : String.fromCharCode(Number.parseInt(written.slice(2), 16));

/** A rule may stop at a quote that is a part of the value. If none was opened, the value runs to the string's end. */
function stringSlot(text: string, string: Span, escapes: RegExp): Slot {
  const slot = textSlot(text, string, escapes);
  const stopsShort = ({ start, end }: Span) =>
    end < string.end &&
    start - string.start < 40 &&
    holdsAt(/\\+"/y, text, end) &&
    !/["\s]/.test(text.slice(string.start, start));
  return { ...slot, hide: (part, mask) => slot.hide(stopsShort(part) ? { ...part, end: string.end } : part, mask) };
}

/** The slots of the JSON in a string, in the place of the string's own, so that a recorded body stays JSON too. */
export function slotsWithin(text: string, value: Layer, wanted: Wanted, level: number): Slot[] | undefined {
  const place = (span: Span) => value.locate(span) ?? span;
  const wantedWithin: Wanted = (start, end) => {
    const outer = place({ start, end });
    return wanted(outer.start, outer.end);
  };
  const inner = level < MOST_LEVELS && /[[{]/.test(value.text) && jsonOutline(value.text, wantedWithin, level + 1);
  if (!inner) return undefined;
  return inner.slots.map((slot) => {
    const { mask } = slot.hide(slot, MASK);
    const { start, end } = place(slot);
    const outer =
      mask === NUMBER_MASK ? wholeSlot({ start, end }, mask) : stringSlot(text, { start, end }, INNER_ESCAPE);
    return { ...outer, isKey: slot.isKey ?? false };
  });
}

function slotsOf(text: string, token: Token, wanted: Wanted, level: number): Slot[] {
  if (token.kind === 'key') return [{ ...textSlot(text, token, ESCAPE), isKey: true }];
  if (token.kind === 'number') return [wholeSlot(token, NUMBER_MASK)];
  if (token.kind === 'literal') return [wholeSlot(token, level === 0 ? `"${MASK}"` : NUMBER_MASK)];
  const near = before(text, token.start, 200) + text.slice(token.end, token.end + 200);
  if (level === 0 && SAYS_BASE64.test(near) && isBase64(text, token)) return [base64Slot(text, token)];
  return (
    slotsWithin(text, stringValue(text, token, ESCAPE, meaningOf), wanted, level) ?? [stringSlot(text, token, ESCAPE)]
  );
}

/** `level` counts the strings that the text stands in. */
export function jsonOutline(text: string, wanted: Wanted, level = 0): Outline | undefined {
  const outline: Outline = { slots: [], landmarks: [] };
  let read = 0;
  const addText = (end: number) => {
    if (read >= end || !wanted(read, end) || isFraming(text.slice(read, end))) return;
    outline.slots.push(textSlot(text, { start: read, end }));
  };
  for (let opener = matchAt(LEAD, text, 0); opener; ) {
    const start = opener.index + opener[0].length;
    const landmarks = outline.landmarks.length;
    const { end, tokens } = walkJson(text, start, wanted, outline.landmarks);
    // A line of prose may start with a number or a quotation.
    if (tokens && (holdsAt(/[[{]/y, text, start) || (level === 0 && holdsAt(/\s*$/y, text, end)))) {
      addText(opener.index);
      for (const token of tokens) for (const slot of slotsOf(text, token, wanted, level)) outline.slots.push(slot);
      read = end;
    } else outline.landmarks.length = landmarks;
    opener = matchAt(OPENER, text, Math.max(start + 1, tokens ? end : end - 8));
  }
  if (read === 0) return undefined;
  addText(text.length);
  return outline;
}
