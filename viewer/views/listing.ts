import type { Mask } from '../../schema/manifest.ts';
import type { Place, TextFile } from '../../schema/text.ts';
import { countAtMost } from '../../secrets/spans.ts';
import { type Content, type Html, html, verbatim } from '../html.ts';
import type { Location } from '../location.ts';

/** One part of a file holds no more than this, whatever the file's size. */
const PART_CHARACTERS = 48_000;
const PART_LINES = 1500;
/** Marking the whole of a longer line would not show the place, so the words at the offset are marked instead. */
const LONG_LINE = 300;
const SPOT_CHARACTERS = 60;

interface Range {
  readonly start: number;
  readonly end: number;
}

interface Highlight extends Range {
  draw(text: Content): Html;
}

/** The first index into the text whose line, or byte offset, is at least `value`. */
const indexOf = (file: TextFile, key: keyof Omit<Place, 'file'>, value: number): number =>
  countAtMost(file.text.length, (index) => file.place(index)[key], value - 1);

/** Where a stretch that begins at `at` and runs one way must stop: at a line's start, unless no line break is in reach. */
function reach(text: string, at: number, way: 1 | -1, share: number): number {
  const bound = Math.max(0, Math.min(text.length, at + way * PART_CHARACTERS * share));
  const [from, to] = way > 0 ? [at, bound] : [bound, at];
  const starts = [...text.slice(from, to).matchAll(/\n/g)].map(({ index }) => from + index + 1);
  if (way < 0) starts.reverse();
  const atEdge = bound === 0 || bound === text.length;
  const stop = starts[PART_LINES * share] ?? (atEdge ? bound : starts.at(-1));
  if (stop !== undefined && (stop !== at || atEdge)) return stop;
  return /[\udc00-\udfff]/.test(text.charAt(bound)) ? bound - 1 : bound;
}

function drawLine(text: string, { start, end }: Range, highlights: readonly Highlight[]): Content {
  let at = start;
  const pieces = highlights.map((highlight) => {
    const [before, from, to] = [at, Math.max(at, highlight.start), Math.min(end, highlight.end)];
    if (from >= to) return false;
    at = to;
    return [verbatim(text.slice(before, from)), highlight.draw(verbatim(text.slice(from, to)))];
  });
  return [pieces, verbatim(text.slice(at, end))];
}

interface Listing {
  readonly lines: Html;
  /** The byte offsets at which the part before and the part after begin, if there are such parts. */
  readonly earlier: number | undefined;
  readonly later: number | undefined;
}

/** The part of a file around a location, with numbered lines, the location marked and each mask shown. */
export function listingOf(
  file: TextFile,
  masks: readonly Mask[],
  at: Location,
  scrub: (text: string) => string,
): Listing {
  const key = at.offset === undefined ? 'line' : 'offset';
  const target = at[key] === undefined ? undefined : indexOf(file, key, at[key]);
  const start = target === undefined ? indexOf(file, 'offset', at.from ?? 0) : reach(file.text, target, -1, 0.5);
  const end = target === undefined ? reach(file.text, start, 1, 1) : reach(file.text, target, 1, 0.5);
  const [first, last] = [file.place(start), file.place(end)];

  // Scrubbing a live secret moves all that follows it, and then only the location is worth finding again.
  const raw = file.text.slice(start, end);
  const text = scrub(raw);
  const spot = target === undefined ? -1 : Math.min(scrub(raw.slice(0, target - start)).length, text.length);
  const inPart = masks.filter(
    ({ offset, length }) => text === raw && offset + length > first.offset && offset < last.offset,
  );
  const highlights = inPart.map(
    ({ offset, length, rule, replaces }): Highlight => ({
      start: indexOf(file, 'offset', offset) - start,
      end: indexOf(file, 'offset', offset + length) - start,
      draw: (mask) => html`<mark class="masked" title="${scrub(rule)}: ${replaces} bytes were removed">${mask}</mark>`,
    }),
  );
  const length = target !== undefined && at.offset !== undefined && text === raw ? at.length : undefined;
  const wordEnd = Math.max(0, text.slice(spot + SPOT_CHARACTERS, spot + 2 * SPOT_CHARACTERS).search(/[ ,]/));
  const marked: Range = {
    start: spot,
    end: length ? indexOf(file, 'offset', (at.offset ?? 0) + length) - start : spot + SPOT_CHARACTERS + wordEnd,
  };
  const spotlight: Highlight = { ...marked, draw: (words) => html`<mark class="spot" id="spot">${words}</mark>` };
  const cited: Highlight = { ...marked, draw: (words) => html`<mark class="cited">${words}</mark>` };

  let next = 0;
  const lines = text
    .replace(/\n$/, '')
    .split('\n')
    .map((line, index) => {
      const range = { start: next, end: next + line.length };
      next = range.end + 1;
      const holds = spot >= range.start && spot <= range.end;
      const long = holds && line.length > LONG_LINE;
      const more = long ? [spotlight] : length && range.end >= marked.start && range.start < marked.end ? [cited] : [];
      const marks = more.length > 0 ? [...highlights, ...more].sort((a, b) => a.start - b.start) : highlights;
      const isSpot = holds && !long && html` class="spot" id="spot"`;
      return html`<div data-line="${first.line + index}"${isSpot}><span>${drawLine(text, range, marks)}</span></div>`;
    });
  return {
    lines: html`<div class="listing">${lines}</div>`,
    earlier: start > 0 ? file.place(reach(file.text, start, -1, 0.5)).offset : undefined,
    later: end < file.text.length ? last.offset : undefined,
  };
}
