/** A table, by character code, of the characters that a pattern matches. */
export const tableOf = (pattern: RegExp): Uint8Array =>
  new Uint8Array(256).map((_, code) => Number(pattern.test(String.fromCharCode(code))));

const IN_RUN = tableOf(/[\w+/.-]/);
const SHORTEST = 20;

/**
 * Calls `visit` with each long run of the characters that tokens and base64 are made of.
 * It looks ahead by the shortest length and walks back, so most of ordinary text is never read.
 */
export function forEachRun(text: string, visit: (start: number, end: number) => void): void {
  for (let start = 0; start + SHORTEST <= text.length; ) {
    let at = start + SHORTEST - 1;
    while (at >= start && IN_RUN[text.charCodeAt(at)] === 1) at--;
    if (at < start) {
      at = start + SHORTEST;
      while (at < text.length && IN_RUN[text.charCodeAt(at)] === 1) at++;
      visit(start, at);
    }
    start = at + 1;
  }
}
