import { platform } from '#platform';
import { skip, tableOf } from '../patterns.ts';

const IN_RUN = tableOf(/[\w+/.-]/);
const SHORTEST = 20;

/** The long runs of the characters that tokens and base64 are made of. */
export interface Runs {
  /** The text again: a loop reads bytes twice as fast as it reads a string. */
  readonly bytes: Uint8Array;
  /** The same bytes, to be read four at a time. */
  readonly view: DataView;
  /** A start and an end for each run. */
  readonly bounds: readonly number[];
}

/** Whether each of the four bytes at a position belongs in a run. */
function fourInRun(view: DataView, at: number, inRun: Uint8Array): boolean {
  const word = view.getInt32(at, true);
  const low = (inRun[word & 0xff] ?? 0) & (inRun[(word >> 8) & 0xff] ?? 0);
  return (low & (inRun[(word >> 16) & 0xff] ?? 0) & (inRun[word >>> 24] ?? 0)) === 1;
}

/** It looks at four bytes here and there, and spreads out from those that fit, so most of ordinary text is never read. */
function findRuns(bytes: Uint8Array, view: DataView, inRun: Uint8Array): number[] {
  const bounds: number[] = [];
  const last = bytes.length - 4;
  for (let probe = SHORTEST - 4; probe <= last; probe += SHORTEST - 3) {
    if (!fourInRun(view, probe, inRun)) continue;
    let end = probe + 4;
    while (end <= last && fourInRun(view, end, inRun)) end += 4;
    end = skip(bytes, end, bytes.length, inRun);
    let start = probe;
    while (start > 0 && inRun[bytes[start - 1] ?? 0] === 1) start--;
    if (end - start >= SHORTEST) bounds.push(start, end);
    probe = end;
  }
  return bounds;
}

/** The rules and the decoder ask about the same text, one after the other. */
let latest: (Runs & { readonly text: string }) | undefined;

/** A caller that has the text's bytes spares making them again. */
export function runsOf(text: string, known?: Uint8Array): Runs {
  if (latest?.text !== text) {
    const bytes = known ?? platform.fromLatin1(text);
    const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
    latest = { text, bytes, view, bounds: findRuns(bytes, view, IN_RUN) };
  }
  return latest;
}
