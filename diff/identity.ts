// Recognises an item of a list that has both moved and changed, by a member that no other item has.
import { JsonNumber } from '../schema/exact-json.ts';
import { expand, isMap, type Value } from './lazy-json.ts';
import { senseOf } from './noise/names.ts';

/** The members that could name an item: texts, and numbers that are called ids. A price or a count recurs by chance. */
export function namesOf(item: Value): string[] {
  const open = expand(item);
  if (!isMap(open)) return [];
  return [...open].flatMap(([key, value]) => {
    if (typeof value === 'string') return `${key}=${value}`;
    return value instanceof JsonNumber && senseOf(key) === 'id' ? `${key}=${value.text}` : [];
  });
}

/** The most changes that an item can have and still count as the same item: one for every two members. */
export function leewayOf(item: Value): number {
  const open = expand(item);
  return isMap(open) ? Math.ceil(open.size / 2) : 0;
}
