import { platform } from '#platform';
import { toUtf8 } from '../schema/bytes.ts';
import type { Window } from './decode/windows.ts';
import { isWarning } from './hit.ts';
import type { Mark } from './marks.ts';
import { encodeMask, TEXT_MASKS } from './mask.ts';
import { detach } from './memo.ts';
import { isWordy } from './randomness.ts';
import type { Span } from './spans.ts';

const CONTEXT_WORDS = 6;
const CONTEXT_BYTES = 1024;
const MOST_CONTEXTS = 100_000;

/** Each mask in each encoding, with one character for each byte. */
const WRITTEN_MASKS = TEXT_MASKS.flatMap((mask) =>
  (['bytes', 'utf-16le', 'utf-16be'] as const).map((form) => platform.latin1(encodeMask(mask, form))),
);

function masksIn({ text, base, coreStart, coreEnd }: Window): Span[] {
  const spans: Span[] = [];
  // One byte is found much faster than a whole mask: a zero in UTF-16, or the first byte of the ellipsis in UTF-8.
  for (const mask of WRITTEN_MASKS.filter((mask) => text.includes(mask.includes('\0') ? '\0' : '\xe2'))) {
    for (let at = text.indexOf(mask, coreStart); at >= 0 && at < coreEnd; at = text.indexOf(mask, at + 1)) {
      spans.push({ start: base + at, end: base + at + mask.length });
    }
  }
  return spans;
}

function lastWordsOf(lead: string, afterSecret: boolean): string[] {
  const tokens = lead.replaceAll('\0', '').split(/[\s"'`,:=;&?|<>{}()[\]\\]+/);
  // The first and last tokens are glued to a value.
  return tokens
    .slice(afterSecret ? 1 : 0, -1)
    .filter(Boolean)
    .slice(-CONTEXT_WORDS);
}

/** The plain words before a value, back to anything that is or may be another secret. Masking changes none of them. */
function contextOf(lead: string, afterSecret: boolean): string {
  const words = lastWordsOf(lead, afterSecret);
  const odd = words.findLastIndex(
    (word) => !/^[A-Za-z_./$#*-]{1,40}$/.test(word) || !word.split(/[^A-Za-z]/).every(isWordy),
  );
  return words.slice(odd + 1).join(' ');
}

export interface Fingerprinted {
  readonly fingerprint: string;
  /** For a certain secret: what earlier rules may have hashed into its fingerprint. It is never shown. */
  readonly inputs?: { readonly words: readonly string[]; readonly count: number; readonly valueDigest: string };
}

/** `words` gives the words before the mark, of which its context is the last few. */
export function fingerprinted(mark: Mark, fingerprint: string, words: () => string[], count: number): Fingerprinted {
  if (mark.tier !== 'certain' || mark.rule === 'known-value') return { fingerprint };
  const valueDigest = platform.sha256Hex(toUtf8(mark.values.join()));
  return { fingerprint, inputs: { words: words().map(detach), count, valueDigest } };
}

/**
 * Names one file's findings by rule, path and context, never by value. Findings with the same context are numbered,
 * and masks are counted among them, so that a finding keeps its name when the secrets around it are masked.
 */
export class Fingerprints {
  readonly #path: string;
  readonly #counts = new Map<string, number>();
  #end = 0;

  constructor(path: string) {
    this.#path = path;
  }

  /** Windows must come in order. The result has one fingerprint for each mark. */
  of(window: Window, marks: readonly Mark[]): Map<Span, Fingerprinted> {
    const names = new Map<Span, Fingerprinted>();
    const places: (Mark | (Span & { rule?: undefined; offset?: undefined }))[] = [...marks, ...masksIn(window)];
    for (const place of places.sort((a, b) => a.start - b.start)) {
      const start = place.offset ?? place.start;
      const from = Math.max(this.#end, start - CONTEXT_BYTES, window.base);
      const leadFrom = (at: number) =>
        window.text.slice(Math.max(0, at - window.base), Math.max(at, start) - window.base);
      const context = contextOf(leadFrom(from), from > 0);
      const secret = !isWarning(place.rule ?? '');
      const key = `${secret ? '' : place.rule}:${context}`;
      const count = this.#counts.get(key) ?? 0;
      if (place.rule || this.#counts.size < MOST_CONTEXTS) this.#counts.set(key, count + 1);
      if (secret) this.#end = Math.max(this.#end, place.end);
      if (place.rule === undefined) continue;
      const words = () => lastWordsOf(leadFrom(start - CONTEXT_BYTES), false);
      names.set(place, fingerprinted(place, fingerprintOf(place.rule, this.#path, context, count), words, count));
    }
    return names;
  }
}

export const fingerprintOf = (rule: string, path: string, context: string, count: number): string =>
  platform.sha256Hex(toUtf8(JSON.stringify([rule, path, context, count]))).slice(0, 16);
