/** The long runs of the characters that tokens and base64 are made of. */
import { list } from './found.ts';
import { IN_RUN, isIn } from './layout.ts';
import { type Int, larger } from './machine.ts';

export const SHORTEST_RUN = 20;

/** Lists a start and an end for each. It looks ahead by the shortest length and walks back, so much is never read. */
export function runs(length: Int): void {
  // What lies between `start` and `read` is known to belong to a run.
  for (let start = 0, read = 0; start + SHORTEST_RUN <= length; ) {
    const probe = start + SHORTEST_RUN;
    let at = probe - 1;
    while (at >= read && isIn(IN_RUN, at)) at--;
    if (at < read) {
      for (at = probe; isIn(IN_RUN, at); ) at++;
      list(start);
      list(at);
    }
    start = at + 1;
    read = larger(start, probe);
  }
}
