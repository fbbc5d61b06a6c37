/** One pass over a text finds where every rule's patterns may start, so that no pattern needs a pass of its own. */
import { type Runs, runsOf } from './decode/runs.ts';
import { matchAt } from './patterns.ts';

/** The bits of four bytes that count. Letter case does not. */
const FOLD = 0x5f5f5f5f;
const hashOf = (word: number): number => Math.imul(word & FOLD, 0x9e3779b1 | 0);

/** By the hash of any four bytes at an even offset: a bit that says whether a cue may start within a byte of them. */
const FILTER = new Int32Array(2 ** 16);
const bitOf = (filter: Int32Array, hash: number): number => (filter[hash >>> 16] ?? 0) >>> (hash >>> 11);

/** By the hash of a cue's first three characters: its place in `listeners`, which numbers the patterns that it may start. */
const SLOTS = new Uint16Array(2 ** 16);
const slotOf = (first = 0, second = 0, third = 0): number => hashOf(first | (second << 8) | (third << 16)) >>> 16;
const listeners: number[][] = [[]];
let patterns = 0;

/** Lets through four bytes of a cue, from `first` on. One of them may lie outside it, and may then be any byte. */
function admit(cue: string, first: number): void {
  let word = 0;
  for (let at = 0; at < 4; at++) word |= cue.charCodeAt(first + at) << (8 * at);
  const open = first < 0 ? 0 : first + 4 > cue.length ? 24 : undefined;
  for (let byte = 0; byte < (open === undefined ? 1 : 0x60); byte += byte === 0x1f ? 0x21 : 1) {
    const hash = hashOf(word | (byte << (open ?? 0)));
    FILTER[hash >>> 16] = (FILTER[hash >>> 16] ?? 0) | (1 << (hash >>> 11));
  }
}

function listen(cue: string, pattern: number): void {
  // A cue may stand at an even offset or at an odd one.
  admit(cue, 0);
  admit(cue, cue.length > 3 ? 1 : -1);
  const slot = slotOf(cue.charCodeAt(0), cue.charCodeAt(1), cue.charCodeAt(2));
  SLOTS[slot] ||= listeners.push([]) - 1;
  const listening = listeners[SLOTS[slot] ?? 0];
  if (!listening?.includes(pattern)) listening?.push(pattern);
}

/** Steps by four to where the filter lets a word through, there or two bytes on. Every text passes here, so it does no more. */
function nextCue(view: DataView, from: number, end: number, filter: Int32Array): number {
  let at = from;
  for (; at < end; at += 4) {
    const near = bitOf(filter, hashOf(view.getInt32(at, true)));
    if (((near | bitOf(filter, hashOf(view.getInt32(at + 2, true)))) & 1) !== 0) break;
  }
  return at;
}

type Places = (number[] | undefined)[];

/** Notes the cues that start from `first` to `last`. */
function note(places: Places, bytes: Uint8Array, first: number, last: number): void {
  for (let at = Math.max(0, first); at <= last && at + 3 <= bytes.length; at++) {
    const slot = SLOTS[slotOf(bytes[at], bytes[at + 1], bytes[at + 2])] ?? 0;
    if (slot === 0) continue;
    for (const pattern of listeners[slot] ?? []) {
      places[pattern] ??= [];
      places[pattern].push(at);
    }
  }
}

function findCues({ bytes, view }: Runs): Places {
  const places: Places = new Array(patterns).fill(undefined);
  // The last few bytes make no whole word, and so are looked at unfiltered.
  const end = bytes.length - 5;
  for (let at = 0; at < bytes.length; at += 4) {
    at = nextCue(view, at, end, FILTER);
    note(places, bytes, at - 1, at + 3);
  }
  return places;
}

let latest: { readonly text: string; readonly places: Places } | undefined;

/**
 * Gives the matches of a sticky pattern, as if it were global. Every match must start with one of the cues, in either
 * letter case. A cue has three characters at least; each of a fourth and a fifth spares the pattern some false starts.
 */
export function cued(cues: readonly string[], pattern: RegExp): (text: string) => RegExpExecArray[] {
  const id = patterns++;
  latest = undefined;
  for (const cue of cues) listen(cue, id);
  return (text) => {
    if (latest?.text !== text) latest = { text, places: findCues(runsOf(text)) };
    return matchesAt(pattern, text, latest.places[id] ?? []);
  };
}

function matchesAt(pattern: RegExp, text: string, places: readonly number[]): RegExpExecArray[] {
  const matches: RegExpExecArray[] = [];
  let done = 0;
  for (const at of places) {
    const match = at >= done && matchAt(pattern, text, at);
    if (!match) continue;
    matches.push(match);
    done = pattern.lastIndex;
  }
  return matches;
}
