import type { Substitution } from '../../../schema/generated/capture.ts';
import type { Piece } from '../message.ts';
import type { Spelling, Unit } from './spellings.ts';

/** How many units of a spelling the quick search looks for. */
const OPENING = 4;

/** Matches a form or, at the end of the text, any start of it. */
const patternOf = (form: string): string =>
  [...form].map((byte) => `(?:\\x${byte.charCodeAt(0).toString(16).padStart(2, '0')}|$)`).join('');

const openingOf = ({ units }: Spelling): string =>
  units
    .slice(0, OPENING)
    .map((forms) => `(?:${[...new Set(forms)].map(patternOf).join('|')})`)
    .join('');

/** Where the longest copy that starts at `start` ends, if one does, and whether more text could yet make one. */
function matchAt(text: string, start: number, units: readonly Unit[]): { end: number | undefined; open: boolean } {
  let [ends, open] = [new Set([start]), false];
  for (const forms of units) {
    const next = new Set<number>();
    for (const at of ends) {
      for (const form of forms) {
        if (text.startsWith(form, at)) next.add(at + form.length);
        else open ||= at + form.length > text.length && form.startsWith(text.slice(at));
      }
    }
    if (next.size === 0) return { end: undefined, open };
    ends = next;
  }
  return { end: Math.max(...ends), open };
}

/** Replaces spellings in a text, or in a stream however it is split. */
export class Replacer {
  readonly #spellings: readonly Spelling[];
  readonly #openings: RegExp;

  constructor(spellings: readonly Spelling[]) {
    this.#spellings = spellings;
    this.#openings = new RegExp(spellings.map(openingOf).join('|') || '$', 'g');
  }

  whole(data: Buffer): Required<Piece> {
    return this.#replace(data.toString('latin1'), true).piece;
  }

  /** For a text with one character for each byte, as Node gives a header. */
  text(text: string): string {
    return this.#replace(text, true).piece.data.toString('latin1');
  }

  /** Passes each chunk on at once, except for a tail that may be the start of a match. */
  async *stream(chunks: AsyncIterable<Buffer>): AsyncGenerator<Piece> {
    let held = '';
    for await (const chunk of chunks) {
      const { piece, rest } = this.#replace(held + chunk.toString('latin1'), false);
      held = rest;
      if (piece.data.length > 0) yield piece;
    }
    if (held) yield this.#replace(held, true).piece;
  }

  #replace(text: string, last: boolean): { piece: Required<Piece>; rest: string } {
    const substituted: Substitution[] = [];
    let [result, copied, stop] = ['', 0, text.length];
    for (let from = 0; from < stop; ) {
      this.#openings.lastIndex = from;
      const start = this.#openings.exec(text)?.index ?? stop;
      if (start === stop) break;
      const matches = this.#spellings.map(({ units, replacement }) => ({
        ...matchAt(text, start, units),
        replacement,
      }));
      const [{ end = 0, replacement = '' } = {}] = matches.sort((a, b) => (b.end ?? 0) - (a.end ?? 0));
      if (!last && matches.some(({ open }) => open)) stop = start;
      else if (end === 0) from = start + 1;
      else {
        result += text.slice(copied, start);
        substituted.push({ offset: result.length, length: replacement.length });
        result += replacement;
        from = copied = end;
      }
    }
    const data = Buffer.from(result + text.slice(copied, stop), 'latin1');
    return { piece: { data, substituted }, rest: text.slice(stop) };
  }
}
