// Decides which of a quote's missing pieces count as differences from its source, and how certain each is.

import { excerpt } from '../../schema/words.ts';
import type { Difference, Quotation } from './quotation.ts';
import type { Miss, Tally } from './tally.ts';
import type { WordIndex, WordRange } from './word-index.ts';

/** `firm` contradicts the source, `soft` may, and `none` may as well be the author's summary or remark. */
export type Weight = 'firm' | 'soft' | 'none';

export interface Context {
  readonly quotation: Quotation;
  /** The source is one JSON value, so words that are not JSON are a summary of it. */
  readonly isJson: boolean;
  readonly hasHeaders: boolean;
  readonly sum: Tally;
}

const HEADER = /^(?:[a-z][a-z\d]*(?:-\w+)+|age|allow|date|etag|expires|link|location|server|vary|via): /i;

export function kindOf({ text, line, start: offset }: Quotation, { piece: { form, start } }: Miss): Difference['kind'] {
  // Some headers hold JSON.
  if (line?.body && line.quote.headers.length > 0 && offset + start < line.body.start) return 'header';
  if (form === 'member' || form === 'element') return 'body';
  return form === 'field' && HEADER.test(text.slice(start, start + 100)) ? 'header' : 'text';
}

export function weigh(miss: Miss, { quotation, isJson, hasHeaders, sum }: Context): Weight {
  const { tie, rewritten, line } = quotation;
  const { result, alike, reworded, piece } = miss;
  const kind = kindOf(quotation, miss);
  const length = piece.key.length + piece.value.length;
  if (tie === 'cited') return 'firm';
  if (result === 'masked') return 'soft';
  if (kind === 'header' && !hasHeaders && (isJson || !alike)) return 'none';
  const isSummary = kind === 'text' && isJson && (tie === 'step' || sum.found > 0);
  if (result === 'different') {
    if (piece.form === 'field' && !alike) return piece.value.length === 1 || !isSummary ? 'soft' : 'none';
    if (isSummary) return alike && (length >= 5 || piece.form === 'field' || tie !== 'step') ? 'soft' : 'none';
    return alike && !rewritten && !reworded ? 'firm' : 'soft';
  }
  if (rewritten || isSummary || (tie !== 'step' && tie !== 'said')) return 'none';
  if (piece.form === 'member') return line?.body && !line.body.processed ? 'firm' : 'soft';
  return length > 1 || sum.found === 0 ? 'soft' : 'none';
}

/** The source's own text at a range of the index, to the end of its last word. */
export function storedAt(index: WordIndex, [from, to]: WordRange, most = 160): Difference['stored'] {
  const source = index.sourceAt(from);
  if (!source) return undefined;
  const start = index.offsetAt(from);
  let end = start;
  for (let at = from + 1; at <= to && index.offsetAt(at) >= end; at++) end = index.offsetAt(at);
  const text = source.text().slice(start, Math.min(end, start + 4096));
  const opener = source.text()[start - 1] === '"' ? '"' : '';
  return { text: excerpt(opener + text.replace(/[\s,{[<]+["\\/]*$/, ''), most), place: source.place(start) };
}
