import { type Hit, hitOf } from '../hit.ts';
import { holdsAt, matchAt } from '../patterns.ts';
import { hitAt, type Label, lineAround } from './label.ts';
import { kindOf, namesMetadata, wordsOf } from './names.ts';
import { isUuid } from './values.ts';
import { CARRYING, OWNING } from './words.ts';

/** A bracket, or an item with its name if it has one. It reads JSON, YAML, TOML and most languages' literals alike. */
const MEMBER =
  /([\s,;]{0,200})(?:([[{(])|([\]})])|(?:- |\* |\d{1,2}[.)] )?(?:["']?([\w.@/ -]{1,64}?)["']?[ \t]{0,8}(?::(?=[\s"'[{])|=>?(?!=|\s*$))[ \t]{0,40})?("(?:[^"\\\n]|\\.){0,8192}"|'[^'\n]{0,8192}'|[^\s,;[\]{}()]{1,8192})?)/y;
const BYTE_LIST = /\[\s{0,40}(\d{1,3}(?:,\s{0,40}\d{1,3}){31,63})\s{0,40}\]/dy;
const MOST_MISSES = 24;
const DEEPEST = 4;

/** A key written out as a list of byte values. */
export function byteListAt(text: string, at: number): Hit | undefined {
  const [start, end] = matchAt(BYTE_LIST, text, at)?.indices?.[1] ?? [];
  if (start === undefined || end === undefined) return undefined;
  const bytes = text.slice(start, end).split(',').map(Number);
  if (new Set(bytes).size < 20 || bytes.some((byte) => byte > 255)) return undefined;
  const hex = bytes.slice(0, 32).map((byte) => byte.toString(16).padStart(2, '0'));
  return hitOf('private-key', { start, end }, { tier: 'likely', values: [hex.join('')] });
}

/** What a parent's name passes on to a member. A member whose own name is a credential's needs nothing from it. */
function inherited(parent: Label, name: string, inRecord: boolean): Label | undefined {
  const strong = parent.kind === 'credential' || parent.kind === 'password';
  if (kindOf(name) === 'possible' && parent.kind !== 'possible') return { ...parent, kind: 'likely' };
  if (namesMetadata(name) || OWNING.has(name.toLowerCase())) return undefined;
  if (wordsOf(name).every((word) => CARRYING.has(word))) return parent;
  if (parent.kind === 'code' && /code/i.test(name)) return parent;
  // In a map of secrets any name will do; in a list of records, the other fields describe.
  return strong && !inRecord && /s$|^secret$/i.test(parent.name) && (name.length > 2 || /[A-Z]|db/.test(name))
    ? { ...parent, kind: 'likely' }
    : undefined;
}

/** The secrets in the list, object or indented block that starts at a position and that a label names. */
export function blockHits(parent: Label, from: number): Hit[] {
  const { text } = parent;
  const bytes = parent.kind !== 'possible' && byteListAt(text, from);
  if (bytes) return [bytes];
  const hits: Hit[] = [];
  const bracketed = /[[{(]/.test(text.charAt(from));
  const section = text[from - 1] === ']';
  const line = lineAround(text, parent.start);
  const margin = text.slice(line.start, line.end).search(/[^\s-]/);
  const listed = holdsAt(/\[|\s{1,80}- /y, text, from);
  let owner: Label | undefined = parent;
  for (let at = from, depth = 0, misses = 0; misses < MOST_MISSES && depth <= DEEPEST; ) {
    const [all = '', space = '', open, close, name, value] = matchAt(MEMBER, text, at) ?? [];
    if (all === space) break;
    const indent = space.includes('\n') ? space.length - space.lastIndexOf('\n') - 1 : Number.POSITIVE_INFINITY;
    const outdented = section ? open && indent === 0 : indent < margin || (indent === margin && name !== undefined);
    if (!bracketed && depth === 0 && outdented) break;
    at += all.length;
    depth += open ? 1 : close ? -1 : 0;
    if (depth < (bracketed ? 1 : 0)) break;
    // A list under a member's name belongs to that member.
    const label: Label | undefined = name === undefined ? owner : inherited(parent, name, listed);
    if (name !== undefined) owner = value === undefined ? label : undefined;
    const alone =
      bracketed ||
      name !== undefined ||
      /^[ \t]*(?:[\r\n#]|$)| {2}/.test(text.slice(at, at + 2)) ||
      parent.kind === 'code';
    if (value !== undefined && !alone) break;
    // A map of secrets may also hold the ids of their owners.
    const id = name !== undefined && label !== parent && !kindOf(name) && isUuid(value?.replace(/["']/g, '') ?? '');
    const hit = value !== undefined && label && !id && hitAt(label, at - value.length);
    if (hit) hits.push(hit);
    misses = hit ? 0 : misses + 1;
  }
  return hits;
}
