import { excerpt } from '../../../schema/words.ts';
import type { Change, Plain } from '../model.ts';

/** One line of a diff as a person reads it. Every string is text from the evidence, and none is markup. */
export interface Row {
  /** Points, such as "+25"; or "+", "−" and "~" for what came, went and changed. */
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
}

export interface Section {
  readonly title: string;
  readonly rows: readonly Row[];
  /** How many more rows there would be with `all`. */
  readonly omitted: number;
}

export const signed = (points: number | null): string =>
  points === null ? '?' : points > 0 ? `+${points}` : points < 0 ? `−${-points}` : '0';

export const toneOf = (points: number | null | undefined): Row['tone'] =>
  points ? (points > 0 ? 'better' : 'worse') : undefined;

export const SIGNS: Record<Change['how'], string> = { added: '+', removed: '−', changed: '~', reordered: '~' };

const MOST_CHARACTERS = 90;
const LEAD_IN = 24;

/** Two long texts, cut so that their first difference is in view. */
function aroundDifference(from: string, to: string): [string, string] {
  let same = 0;
  while (same < from.length && from[same] === to[same]) same++;
  const start = Math.max(from.length, to.length) > MOST_CHARACTERS && same > 2 * LEAD_IN ? same - LEAD_IN : 0;
  const cut = (text: string) => {
    const rest = start > 0 ? `…${text.slice(start)}` : text;
    return rest.length > MOST_CHARACTERS ? `${rest.slice(0, MOST_CHARACTERS - 1)}…` : rest;
  };
  return [cut(from), cut(to)];
}

/** A change's two values as `show` writes them, less the one that is absent. */
export function valuesOf(
  { from, to, how }: Change,
  show: (value: Plain) => string,
  whole = false,
): Pick<Row, 'from' | 'to'> {
  const texts: [string, string] = [how === 'added' ? '' : show(from), how === 'removed' ? '' : show(to)];
  const [before, after] = whole ? texts : aroundDifference(...texts);
  return { from: how === 'added' ? undefined : before, to: how === 'removed' ? undefined : after };
}

export const sentence = (text: string, whole: boolean): string => excerpt(text, whole ? 4000 : 180);
