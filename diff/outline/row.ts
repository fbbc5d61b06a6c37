import { excerpt } from '../../schema/words.ts';
import type { Change, Plain } from '../model.ts';
import { noiseBetween } from '../noise/noise.ts';

/** One line of a diff as a person reads it. Every string is text from the evidence, and none is markup. */
export interface Row {
  /** Points, such as "+25"; "+", "−" or "~" for what came, went or changed; or the kind of noise. */
  readonly sign?: string;
  /** The step or file. */
  readonly where?: string;
  readonly what?: string;
  readonly from?: string | undefined;
  readonly to?: string | undefined;
  readonly remark?: string | undefined;
  /** Lines to go below, such as each transcript's reason. */
  readonly notes?: readonly string[];
  readonly tone?: 'better' | 'worse' | undefined;
  /** The change that it shows, or the first of several, by which a page finds the evidence. */
  readonly change?: Change;
}

export interface Section {
  readonly title: string;
  readonly rows: readonly Row[];
  /** How many more rows there would be with `all`. */
  readonly omitted: number;
  /** A long listing, best kept to one line a row. */
  readonly listing?: boolean;
}

export const toneOf = (points: number | null | undefined): Row['tone'] =>
  points ? (points > 0 ? 'better' : 'worse') : undefined;

export const SIGNS: Record<Change['how'], string> = { added: '+', removed: '−', changed: '~', reordered: '~' };

const MOST_CHARACTERS = 90;
const LEAD_IN = 24;

const UNDATED = { name: 'date', parent: '', clocks: { from: undefined, to: undefined } };
const WORD = /[^\s,;&]{1,64}|[\s,;&]/gy;

/** Where two texts first differ in more than an id or a time. If they never do, where they first differ. */
function firstChange(from: string, to: string): [number, number] {
  const wordsB = to.matchAll(WORD);
  let first: [number, number] | undefined;
  for (const { 0: word, index } of from.matchAll(WORD)) {
    const { 0: other = '', index: at = to.length } = wordsB.next().value ?? {};
    if (word === other) continue;
    if (!noiseBetween(word, other, UNDATED)) return [index, at];
    first ??= [index, at];
  }
  const more = wordsB.next().value;
  return more ? [from.length, more.index] : (first ?? [0, 0]);
}

/** Two texts, cut so that what changed is in view. */
function aroundChange(from: string, to: string): [string, string] {
  if (Math.max(from.length, to.length) <= MOST_CHARACTERS) return [from, to];
  const [atA, atB] = firstChange(from, to);
  const cut = (text: string, at: number) => {
    const rest = Math.min(atA, atB) > LEAD_IN ? `…${text.slice(at - LEAD_IN)}` : text;
    return rest.length > MOST_CHARACTERS ? `${rest.slice(0, MOST_CHARACTERS - 1)}…` : rest;
  };
  return [cut(from, atA), cut(to, atB)];
}

/** A change's two values as `show` writes them, less the one that is absent. */
export function valuesOf(
  { from, to, how }: Change,
  show: (value: Plain) => string,
  whole = false,
): Pick<Row, 'from' | 'to'> {
  const texts: [string, string] = [how === 'added' ? '' : show(from), how === 'removed' ? '' : show(to)];
  const [before, after] = whole ? texts : aroundChange(...texts);
  return { from: how === 'added' ? undefined : before, to: how === 'removed' ? undefined : after };
}

/** Unless it is wanted `whole`, at most two lines' worth, cut between words. */
export const sentence = (text: string, whole: boolean): string =>
  whole || text.length <= 160 ? excerpt(text, 4000) : excerpt(text, 160).replace(/ \S{0,20}…$/, ' …');
