import type { Place } from '../schema/text.ts';

/** Something that a file says, and where it says so. */
export interface Claim<T> {
  readonly value: T;
  readonly place: Place;
}

/** What a draft holds where a judgement is still to be made. */
export const isPlaceholder = (text: string): boolean => /^\W{0,3}(?:todo|tbd)\b/i.test(text);

export const isNone = (text: string): boolean => /^(?:(?:none|null|nil|no|n\/a)(?![\w-])|[-–—]?$)/i.test(text);
