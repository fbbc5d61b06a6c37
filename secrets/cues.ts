/** One pass over a text finds where every rule's patterns may start, so that no pattern needs a pass of its own. */
import type { Detector, Hit } from './hit.ts';
import { matchAt } from './patterns.ts';
import { defineCue, sift } from './sieve/sieve.ts';

let patterns = 0;

/** Where each pattern's cues stand in a text, by pattern, with a hole for each that has none. */
function placesIn(text: string): number[][] {
  const places = new Array<number[]>(patterns);
  const found = sift(text, 'cues');
  for (let next = 0; next < found.length; next += 2) {
    const id = found[next + 1] ?? 0;
    places[id] ??= [];
    places[id].push(found[next] ?? 0);
  }
  return places;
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

const NO_MATCHES: readonly RegExpExecArray[] = [];

let latest: { readonly text: string; readonly places: readonly number[][] } | undefined;

/**
 * Gives the matches of a sticky pattern, as if it were global. Every match must start with one of the cues, in either
 * letter case. A cue has three characters at least, and more spare the pattern false starts.
 */
export function cued(cues: readonly string[], pattern: RegExp): (text: string) => readonly RegExpExecArray[] {
  const id = patterns++;
  latest = undefined;
  for (const cue of cues) defineCue(cue, id);
  return (text) => {
    if (latest?.text !== text) latest = { text, places: placesIn(text) };
    const places = latest.places[id];
    return places ? matchesAt(pattern, text, places) : NO_MATCHES;
  };
}

/** A detector that judges each match of a cued pattern. */
export function cuedRule(
  cues: readonly string[],
  pattern: RegExp,
  judge: (text: string, match: RegExpExecArray) => Hit | Hit[] | undefined,
): Detector {
  const matchesIn = cued(cues, pattern);
  return (text) => {
    const hits: Hit[] = [];
    for (const match of matchesIn(text)) {
      const found = judge(text, match);
      if (Array.isArray(found)) for (const hit of found) hits.push(hit);
      else if (found) hits.push(found);
    }
    return hits;
  };
}
