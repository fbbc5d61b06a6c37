import { isElided } from '../evidence/quotes/loose-json.ts';
import type { Body } from '../schema/body.ts';
import { type Json, parseJson } from '../schema/exact-json.ts';
import type { LocatedDifference } from './collector.ts';
import { LARGE, splitJson, type Value } from './lazy-json.ts';
import { lineDifferences } from './lines.ts';
import type { Sides } from './model.ts';
import { Position } from './position.ts';
import { asStreams, type Stream } from './streams.ts';
import type { Comparer, Extent } from './values.ts';

export interface ComparedBody {
  readonly body: Body;
  /** A `quote` shows the body, perhaps with gaps. An `excerpt` shows some part of it, or a rewriting. */
  readonly form: 'stored' | 'quote' | 'excerpt';
}

export const extentOf = ({ body, form }: ComparedBody): Extent =>
  form === 'stored' ? 'whole' : form === 'excerpt' || isElided(body) ? 'elided' : 'quoted';

const MOST_FALSE_STARTS = 32;

/** A command's output with its one JSON value blanked, so that the other lines keep their numbers. */
function textAround({ text = '', documents: [document] }: Body): string {
  const opener = /^(?:data: ?|\)\]\}',?)?(?=[{[])/gm;
  if (!document || document.end >= text.trimEnd().length) return '';
  for (let tries = 0; tries < MOST_FALSE_STARTS && opener.test(text); tries++) {
    const start = opener.lastIndex++;
    if (parseJson(text.slice(start), { prefix: true })?.end !== document.end) continue;
    const end = start + document.end;
    return text.slice(0, start) + text.slice(start, end).replace(/[^\n]+/g, '') + text.slice(end);
  }
  return '';
}

/** A stored file's other output counts; the words around a quote are the transcript's own. */
function jsonDifferences(comparer: Comparer, { from, to }: Sides<ComparedBody>, json: Sides<Json>, skip?: RegExp) {
  const extent = { from: extentOf(from), to: extentOf(to) };
  const stored = from.form === 'stored' && to.form === 'stored';
  return [
    ...comparer.differences(json.from, json.to, Position.ROOT, extent),
    ...(stored ? lineDifferences(comparer, textAround(from.body), textAround(to.body), extent, skip) : []),
  ];
}

/** Each difference has the pointer of its event among the others, and that event's line. */
function streamDifferences(comparer: Comparer, [from, to]: readonly [Stream, Stream], extent: Sides<Extent>) {
  return comparer.differences(from.events, to.events, Position.ROOT, extent).map((difference) => {
    const side = difference.to === undefined ? 'from' : 'to';
    const [index] = difference.at.keys(side);
    return { ...difference, line: { from, to }[side].lines[Number(index)], event: true as const };
  });
}

/** Both bodies as JSON, if one is too large to be parsed whole. */
function asLargeJson({ from, to }: Sides<ComparedBody>): Sides<Value> | undefined {
  const isLarge = ({ body }: ComparedBody) => (body.text?.length ?? 0) > LARGE;
  if (!isLarge(from) && !isLarge(to)) return undefined;
  const [a, b] = [from, to].map((side) => (isLarge(side) ? splitJson(side.body.text ?? '') : side.body.json));
  return a === undefined || b === undefined ? undefined : { from: a, to: b };
}

function differences(
  comparer: Comparer,
  contents: Sides<ComparedBody>,
  skip?: RegExp,
): Omit<LocatedDifference, 'kind'>[] | undefined {
  const { from, to } = contents;
  const [a, b] = [from.body, to.body];
  if (a.sha256 !== undefined && a.sha256 === b.sha256) return [];
  if ((from.form === 'excerpt') !== (to.form === 'excerpt')) return undefined;
  const extent = { from: extentOf(from), to: extentOf(to) };
  comparer.allowFor((a.text?.length ?? 0) + (b.text?.length ?? 0));
  const large = asLargeJson(contents);
  if (large) return comparer.differences(large.from, large.to, Position.ROOT, extent);
  const streams = asStreams(a.text ?? '', b.text ?? '');
  if (streams) return streamDifferences(comparer, streams, extent);
  if (a.json !== undefined && b.json !== undefined)
    return jsonDifferences(comparer, contents, { from: a.json, to: b.json }, skip);
  if (a.text === undefined || b.text === undefined) {
    if (a.sha256 === undefined || b.sha256 === undefined) return undefined;
    return [{ at: Position.ROOT, from: a.sha256, to: b.sha256, digests: true }];
  }
  if (a.json !== undefined || b.json !== undefined) {
    if ((a.json === undefined ? from : to).form !== 'stored') return undefined;
    return [comparer.judge({ at: Position.ROOT, from: a.json ?? a.text, to: b.json ?? b.text })];
  }
  return lineDifferences(comparer, a.text, b.text, extent, skip);
}

/**
 * Compares JSON by pointer, other text by line (less those that `skip` matches) and anything else by digest.
 * Gives nothing if one side is only quoted, and in another form than the other, such as a summary of a JSON body.
 */
export const contentDifferences = (
  comparer: Comparer,
  contents: Sides<ComparedBody>,
  skip?: RegExp,
): LocatedDifference[] | undefined =>
  differences(comparer, contents, skip)?.map((difference) => ({ ...difference, kind: 'body' }));
