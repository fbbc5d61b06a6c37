import { platform } from '#platform';
import { skip, tableOf } from '../patterns.ts';

const IN_RUN = tableOf(/[\w+/.-]/);
const SHORTEST = 20;

/** The long runs of the characters that tokens and base64 are made of. */
export interface Runs {
  /** The text again: a loop reads bytes twice as fast as it reads a string. */
  readonly bytes: Uint8Array;
  /** A start and an end for each run. */
  readonly bounds: readonly number[];
}

/** It looks ahead by the shortest length and walks back, so much of ordinary text is never read. */
function findRuns(bytes: Uint8Array): number[] {
  const bounds: number[] = [];
  const [inRun, length] = [IN_RUN, bytes.length];
  // What lies between `start` and `read` is known to belong to a run.
  for (let start = 0, read = 0; start + SHORTEST <= length; ) {
    const probe = start + SHORTEST;
    let at = probe - 1;
    while (at >= read && inRun[bytes[at] ?? 0] === 1) at--;
    if (at >= read) {
      start = at + 1;
      read = probe;
      continue;
    }
    at = skip(bytes, probe, length, inRun);
    bounds.push(start, at);
    start = at + 1;
    read = start;
  }
  return bounds;
}

/** The rules and the decoder ask about the same text, one after the other. */
let latest: (Runs & { readonly text: string }) | undefined;

/** A caller that has the text's bytes spares making them again. */
export function runsOf(text: string, known?: Uint8Array): Runs {
  if (latest?.text !== text) {
    const bytes = known ?? platform.fromLatin1(text);
    latest = { text, bytes, bounds: findRuns(bytes) };
  }
  return latest;
}
