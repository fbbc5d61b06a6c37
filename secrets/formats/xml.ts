import { FLOW_MASK } from '../mask.ts';
import { holdsAt, matchAt } from '../patterns.ts';
import { type Outline, textSlot, type Wanted } from './outline.ts';

/** It may be a body after its headers. */
const LEAD = /(?:\xef\xbb\xbf|\ufeff)?(?:HTTP\/.*\r?\n(?:.+\r?\n){0,500}\r?\n){0,20}\s*(?=<)/y;
const TAG = /<(\/?)([\w:.\x80-\uffff-]+)/y;
const ATTRIBUTE = /\s+([\w:.\x80-\uffff-]+)\s*=\s*(?:"([^"<]*)"|'([^'<]*)')/dy;
const TAG_END = /\s*(\/?)>/y;
const ENTITY = /&#?\w{1,32};/g;
/** What encloses text that is not markup, the longest opening first. */
const SECTIONS = [
  ['<![CDATA[', ']]>'],
  ['<!--', '-->'],
  ['<?', '?>'],
  ['<!', '>'],
] as const;

export function xmlOutline(text: string, wanted: Wanted): Outline | undefined {
  const lead = matchAt(LEAD, text, 0)?.[0].length;
  if (lead === undefined) return undefined;
  const outline: Outline = { slots: [], landmarks: [] };
  const open: string[] = [];

  function addText(start: number, end: number): void {
    if (start >= end || !wanted(start, end)) return;
    const slot = textSlot(text, { start, end }, ENTITY);
    // A mask's last bracket must not begin "]]>".
    const hide: typeof slot.hide = (part, mask) => slot.hide(part, holdsAt(/\]>/y, text, part.end) ? FLOW_MASK : mask);
    outline.slots.push({ start, end, hide });
  }

  function addName(start: number, end: number): void {
    outline.landmarks.push(start, end);
    if (wanted(start, end)) outline.slots.push({ ...textSlot(text, { start, end }), isKey: true });
  }

  /** Returns the tag's end, or nothing if it is not well formed. */
  function readTag(start: number): number | undefined {
    const [opening, closes, name = ''] = matchAt(TAG, text, start) ?? [];
    if (opening === undefined) return undefined;
    let at = start + opening.length;
    addName(at - name.length, at);
    for (let attribute = matchAt(ATTRIBUTE, text, at); attribute; attribute = matchAt(ATTRIBUTE, text, at)) {
      const [, key = [at, at], double, single] = attribute.indices ?? [];
      addName(...key);
      addText(...(double ?? single ?? key));
      at += attribute[0].length;
    }
    const [ending, empty] = matchAt(TAG_END, text, at) ?? [];
    if (!closes && !empty) open.push(name);
    return ending === undefined || (closes && open.pop() !== name) ? undefined : at + ending.length;
  }

  function readSection(start: number, opening: string, closing: string): number | undefined {
    const end = text.indexOf(closing, start + opening.length);
    addText(start + opening.length, end);
    return end < 0 ? undefined : end + closing.length;
  }

  addText(0, lead);
  for (let at: number | undefined = lead; at !== undefined; ) {
    const start: number = text.indexOf('<', at);
    addText(at, start < 0 ? text.length : start);
    if (start < 0) return open.length === 0 && outline.landmarks.length > 0 ? outline : undefined;
    const section = SECTIONS.find(([opening]) => text.startsWith(opening, start));
    at = section ? readSection(start, section[0], section[1]) : readTag(start);
  }
  return undefined;
}
