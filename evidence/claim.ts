import type { Place } from '../schema/text.ts';

/** Something that a file says, and where it says so. */
export interface Claim<T> {
  readonly value: T;
  readonly place: Place;
}
