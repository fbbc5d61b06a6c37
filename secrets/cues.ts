/** One pass over a text finds where every rule's patterns may start, so that no pattern needs a pass of its own. */
import { matchAt } from './patterns.ts';
import { defineCue, sift } from './sieve/sieve.ts';

const patterns: RegExp[] = [];

/** By pattern, with a hole for each that has none. */
function matchAll(text: string): RegExpExecArray[][] {
  const matches = new Array<RegExpExecArray[]>(patterns.length);
  const done = new Array<number>(patterns.length);
  const found = sift(text, 'cues');
  for (let next = 0; next < found.length; next += 2) {
    const at = found[next] ?? 0;
    const id = found[next + 1] ?? 0;
    const pattern = patterns[id];
    const match = pattern && at >= (done[id] ?? 0) && matchAt(pattern, text, at);
    if (!match) continue;
    matches[id] ??= [];
    matches[id].push(match);
    done[id] = pattern.lastIndex;
  }
  return matches;
}

let latest: { readonly text: string; readonly matches: readonly RegExpExecArray[][] } | undefined;

/**
 * Gives the matches of a sticky pattern, as if it were global. Every match must start with one of the cues, in either
 * letter case. A cue has three characters at least, and more spare the pattern false starts.
 */
export function cued(cues: readonly string[], pattern: RegExp): (text: string) => readonly RegExpExecArray[] {
  const id = patterns.push(pattern) - 1;
  latest = undefined;
  for (const cue of cues) defineCue(cue, id);
  return (text) => {
    if (latest?.text !== text) latest = { text, matches: matchAll(text) };
    return latest.matches[id] ?? [];
  };
}
