// Rules read text, and may take a quote, a comma or the next key for part of a value. A mask must not.

import { jsonOutline } from '../formats/json.ts';
import type { Edit, Outline, OutlineReader, Slot, Wanted } from '../formats/outline.ts';
import { xmlOutline } from '../formats/xml.ts';
import { seemsYaml, yamlOutline } from '../formats/yaml.ts';
import { MASK, NUMBER_MASK, numberedMask } from '../mask.ts';
import { isWordy } from '../randomness.ts';
import { firstAfter, mergeSpans, type Span } from '../spans.ts';

const READERS: Record<string, OutlineReader> = { YAML: yamlOutline, XML: xmlOutline, JSON: jsonOutline };

function touching(spans: readonly Span[]): Wanted {
  const apart = mergeSpans(spans);
  // A reader asks about each token in turn, and most lie in the same gap between spans as the one before.
  let gapStart = 0;
  let gapEnd = -1;
  return (start, end) => {
    if (start < gapStart || start >= gapEnd) {
      const next = firstAfter(apart, start);
      gapStart = apart[next - 1]?.end ?? 0;
      gapEnd = apart[next]?.start ?? Number.POSITIVE_INFINITY;
    }
    return gapEnd < end;
  };
}

/** The part of a span that lies in a slot, less the white space at its ends. */
function partIn(text: string, span: Span, slot: Span): Span | undefined {
  let start = Math.max(span.start, slot.start);
  let end = Math.min(span.end, slot.end);
  while (start < end && /[ \t\r\n]/.test(text.charAt(start))) start++;
  while (start < end && /[ \t\r\n]/.test(text.charAt(end - 1))) end--;
  return start < end ? { start, end } : undefined;
}

/** What to hide, and the mask that its surroundings suggest. */
export interface Target extends Edit {
  /** A key of plain words stays, if it is no longer than this. */
  readonly longestKeyKept: number;
}

const isPlain = (key: string): boolean =>
  key.split(/[^A-Za-z\d]+/).every((word) => /^\d{0,4}$/.test(word) || isWordy(word));

/** `keys` numbers the secrets that stand in keys, so that no two keys become one. */
function editsFor(text: string, mark: Target, all: readonly Slot[], keys: Map<string, number>): Edit[] {
  const slots: Slot[] = [];
  for (let at = firstAfter(all, mark.start), slot = all[at]; slot && slot.start < mark.end; slot = all[++at]) {
    slots.push(slot);
  }
  // It is outside any value: in a comment, say.
  if (slots.length === 0) return [mark];
  const edits = slots.flatMap((slot) => {
    const part = partIn(text, mark, slot);
    // A value does not run on into a key.
    if (!part || (slot.isKey && slot !== slots[0])) return [];
    if (!slot.isKey) return slot.hide(part, slots.length === 1 ? mark.mask : MASK);
    if (part.end - part.start <= mark.longestKeyKept && isPlain(text.slice(part.start, part.end))) return [];
    const edit = slot.hide(part, MASK);
    const hidden = text.slice(edit.start, edit.end);
    keys.set(hidden, keys.get(hidden) ?? keys.size + 1);
    return { ...edit, mask: numberedMask(edit.mask, keys.get(hidden) ?? 1) };
  });
  const first = edits[0];
  const last = edits.at(-1);
  const isList = mark.mask === NUMBER_MASK && first && last && !/[^\d,\s\\nrt]/.test(text.slice(first.start, last.end));
  return isList ? [{ start: first.start, end: last.end, mask: NUMBER_MASK }] : edits;
}

/** Whether every key is still there, in order, or has a mask in it. */
function keepsLandmarks(text: string, { landmarks }: Outline, masked: string, after: Outline, edited: Wanted): boolean {
  let next = 0;
  for (let at = 0; at < after.landmarks.length && next < landmarks.length; at += 2) {
    const start = after.landmarks[at] ?? 0;
    const end = after.landmarks[at + 1] ?? 0;
    if (masked.slice(start, end) === text.slice(landmarks[next], landmarks[next + 1]) || edited(start, end)) next += 2;
  }
  return next === landmarks.length;
}

interface Fitting {
  /** For each mark, what to write. */
  readonly edits: readonly (readonly Edit[])[];
  /** The format, if the masked text is no longer of it, with the same keys. `masks` are spans of that text. */
  broken(masked: string, masks: readonly Span[]): string | undefined;
}

/** Fits masks to the format of a text, if it has one. Its characters are a file's bytes, or its units of UTF-16. */
export function fitMasks(path: string, text: string, marks: readonly Target[]): Fitting | undefined {
  for (const [format, read] of Object.entries(READERS)) {
    const outline = (format !== 'YAML' || seemsYaml(path, text)) && read(text, touching(marks));
    if (!outline) continue;
    const keys = new Map<string, number>();
    return {
      edits: marks.map((mark) => editsFor(text, mark, outline.slots, keys)),
      broken(masked, masks) {
        const after = read(masked, touching(masks));
        return after && keepsLandmarks(text, outline, masked, after, touching(masks)) ? undefined : format;
      },
    };
  }
  return undefined;
}
