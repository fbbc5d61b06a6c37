import { isElided } from '../evidence/quotes/loose-json.ts';
import type { Body } from '../schema/body.ts';
import { type Json, parseJson } from '../schema/exact-json.ts';
import type { LocatedDifference } from './collector.ts';
import { lineDifferences } from './lines.ts';
import type { Sides } from './model.ts';
import { Position } from './position.ts';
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

function differences(
  comparer: Comparer,
  contents: Sides<ComparedBody>,
  skip?: RegExp,
): Omit<LocatedDifference, 'kind'>[] | undefined {
  const { from, to } = contents;
  const [a, b] = [from.body, to.body];
  if (a.sha256 !== undefined && a.sha256 === b.sha256) return [];
  if ((from.form === 'excerpt') !== (to.form === 'excerpt')) return undefined;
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
  return lineDifferences(comparer, a.text, b.text, { from: extentOf(from), to: extentOf(to) }, skip);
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
