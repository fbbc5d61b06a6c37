// Where a line or a sentence gives the rung of a dimension.

import { isPlaceholder } from '../../rubric/claim.ts';
import type { Field } from './fields.ts';
import { byLabel, isOnLadder, ladderOf, leadingNumber, numbersIn, POINTS_END, type Rung } from './points.ts';
import { FIRM, HINT, INFERRED, isElsewhere, isPlain } from './statement.ts';
import type { Vocabulary } from './vocabulary.ts';
import { firstSentence, inDigits, isHedged, isSupposed } from './wording.ts';

/** "25 points for access" and "25 (access)". */
const NUMBER_BEFORE =
  /(?<![\d.])(\d{1,9})(?:\s?(?:\/|of|out of)\s?\d+)?(?: points| pts)?\s(\(|(?:for|on|in)\s(?:the\s)?)?`?$/;

/** "Rubric placement: phone verification → `access: 0`" needs no other rung beside it. */
export const isPlacement = ({ lead }: Field): boolean => /\brubric placement\b/i.test(lead) && !isSupposed(lead);

const weakStrength = (field: Field) => (isSupposed(field.lead) || isElsewhere(field) ? HINT : INFERRED);

/** The points straight before or after the name. */
function rungBesideName(field: Field, name: string, vocabulary: Vocabulary): Rung | undefined {
  const { cell, lead, remark, aside } = field;
  const stated = { topic: 'rung', name, at: cell.start } as const;
  const after = leadingNumber(cell.shown) ?? leadingNumber(remark);
  const [, before, joined] = NUMBER_BEFORE.exec(lead) ?? [];
  if (before && (joined || !after)) return { ...stated, value: Number(before), ...weakStrength(field) };
  if (!after || !(POINTS_END.test(after.rest) || vocabulary.rung.get(after.rest.trim().split(' ', 1)[0] ?? '')))
    return undefined;
  // A sentence that compares two rungs does not state either.
  const placed = isPlacement(field) && !aside && !/\d`/.test(lead + firstSentence(after.rest));
  const plain = (isPlain(field) || placed) && !isHedged('', after.rest.replace(/^[^,a-z]*[—–:(].*/is, ''));
  const reason = after.rest.replace(POINTS_END, '').replace(/^\W+/, '') || undefined;
  return { ...stated, value: after.value, reason, ...(plain ? FIRM : weakStrength(field)) };
}

/** The first rung of its ladder in the words that follow the name. A number that counts something only hints. */
function* rungsAfterName(field: Field, name: string, vocabulary: Vocabulary): Generator<Rung> {
  const { cell, opens } = field;
  const stated = { topic: 'rung', name, at: cell.start } as const;
  const whole = inDigits(opens ? cell.shown : firstSentence(cell.shown));
  const words = whole.slice(
    0,
    [...vocabulary.rung.within(whole)].find((other) => other.name !== name && !opens)?.index,
  );
  for (const { value, before, after } of numbersIn(words)) {
    if (!isOnLadder(vocabulary, name, value) || isHedged(before.slice(-9), '')) continue;
    const clear = POINTS_END.test(after) && !isSupposed(before.slice(-40)) && !isHedged('', after);
    yield { ...stated, value, ...(clear ? weakStrength(field) : HINT) };
    if (clear) return;
  }
  const top = Math.max(...ladderOf(vocabulary, name).map(({ points }) => points));
  if (/\b(?:full|top|highest) (?:marks|points|rung)/i.test(words)) yield { ...stated, value: top, ...HINT };
  if (opens) yield* byLabel(name, words, cell.start, vocabulary);
}

/** A firm statement from here stays firm only if the caller finds the rungs of other dimensions beside it. */
export function fieldRungs(field: Field, name: string, vocabulary: Vocabulary): Rung[] {
  const { cell, valueIsBelow, opens } = field;
  const fits = (value: number | undefined) => isOnLadder(vocabulary, name, value);
  // Several rungs under one name are the rubric's ladder.
  if (valueIsBelow && cell.shown.split('\n').filter((line) => fits(leadingNumber(line)?.value)).length > 1) return [];
  const near = rungBesideName(field, name, vocabulary);
  if (near && fits(near.value)) return [near];
  // Points that are on no ladder must be reported, and not treated as if nothing had been said.
  const unread = (near && !near.inferred) || (opens && isPlaceholder(cell.plain));
  const gap: Rung[] = unread ? [{ topic: 'rung', name, value: undefined, at: cell.start, ...INFERRED }] : [];
  return near?.inferred ? [] : [...rungsAfterName(field, name, vocabulary), ...gap];
}
