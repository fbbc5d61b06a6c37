/** One pass over a text finds where every rule's patterns may start, so that no pattern needs a pass of its own. */
import { runsOf } from './decode/runs.ts';
import { matchAt } from './patterns.ts';

/** A hash, in either letter case, of the three characters in the high bytes of a word. */
const hashOf = (word: number): number => Math.imul((word | 0x20202000) & ~0xff, 0x9e3779b1 | 0) >>> 16;

/** By hash: its place in `listeners`, where each entry numbers the patterns that may start with it. */
const SLOTS = new Uint8Array(2 ** 16);
const listeners: number[][] = [[]];
let patterns = 0;

function listen(hash: number, pattern: number): void {
  // Past the last slot, cues share it.
  SLOTS[hash] ||= listeners.length > 0xff ? 0xff : listeners.push([]) - 1;
  const listening = listeners[SLOTS[hash] ?? 0];
  if (!listening?.includes(pattern)) listening?.push(pattern);
}

/** Steps by two to where a cue may stand, there or at the next byte. This loop reads every text, so it does no more. */
function nextCue(view: DataView, from: number, last: number, slots: Uint8Array): number {
  let at = from;
  for (; at < last; at += 2) {
    const word = view.getInt32(at, true);
    if (((slots[hashOf(word << 8)] ?? 0) | (slots[hashOf(word)] ?? 0)) !== 0) break;
  }
  return at;
}

function findCues(bytes: Uint8Array): number[][] {
  const places = Array.from({ length: patterns }, (): number[] => []);
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const note = (at: number, word: number) => {
    const slot = SLOTS[hashOf(word)] ?? 0;
    if (slot !== 0) for (const pattern of listeners[slot] ?? []) places[pattern]?.push(at);
  };
  const last = bytes.length - 3;
  let at = nextCue(view, 0, last, SLOTS);
  for (; at < last; at = nextCue(view, at + 2, last, SLOTS)) {
    const word = view.getInt32(at, true);
    note(at, word << 8);
    note(at + 1, word);
  }
  if (at === last) for (const list of places) list.push(at);
  return places;
}

let latest: { readonly text: string; readonly places: readonly number[][] } | undefined;

/** Gives, in order, each place where one of the cues stands, and a few others. A cue has three characters. */
export function placesOf(cues: readonly string[]): (text: string) => readonly number[] {
  const pattern = patterns++;
  latest = undefined;
  for (const cue of cues) {
    listen(hashOf((cue.charCodeAt(0) << 8) | (cue.charCodeAt(1) << 16) | (cue.charCodeAt(2) << 24)), pattern);
  }
  return (text) => {
    if (latest?.text !== text) latest = { text, places: findCues(runsOf(text).bytes) };
    return latest.places[pattern] ?? [];
  };
}

/** Gives the matches of a sticky pattern, as if it were global. Every match must start with one of the cues. */
export function cued(cues: readonly string[], pattern: RegExp): (text: string) => RegExpExecArray[] {
  const placesIn = placesOf(cues);
  return (text) => {
    const matches: RegExpExecArray[] = [];
    let done = 0;
    for (const at of placesIn(text)) {
      const match = at >= done && matchAt(pattern, text, at);
      if (!match) continue;
      matches.push(match);
      done = pattern.lastIndex;
    }
    return matches;
  };
}
