/**
 * No compiler checks a JavaScript caller. Without these checks, a misspelt option or a string in place of a list would
 * be ignored, and so would the key to trust or the secret to mask that it named.
 */
import { ProbesealError } from '../../schema/errors.ts';
import { listOf } from '../../schema/words.ts';

export type Kind = readonly [description: string, fits: (value: unknown) => boolean];

/** Every option of a function, so that a new one cannot be forgotten. */
export type Kinds<Options> = Readonly<Record<keyof Options, Kind>>;

export const isString = (value: unknown): value is string => typeof value === 'string';

/** Unlike `isRecord`, this accepts an object of any class or realm. */
export const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const listOfKind = (description: string, fits: (item: unknown) => boolean): Kind => [
  `a list of ${description}`,
  (value) => Array.isArray(value) && Array.from(value).every(fits),
];

/** The value is never repeated, since it may be a secret. */
function demand(what: string, value: unknown, [description, fits]: Kind): void {
  if (fits(value)) return;
  throw new ProbesealError('usage', `${what} must be ${description}`, { hint: 'See the types, or docs/library.md.' });
}

function checkOptions(name: string, options: unknown, kinds: Readonly<Record<string, Kind>>): void {
  demand(`the options of ${name}`, options, ['an object', isObject]);
  for (const [key, value] of Object.entries(options ?? {})) {
    if (value === undefined) continue;
    const kind = Object.hasOwn(kinds, key) ? kinds[key] : undefined;
    if (!kind) {
      const known = Object.keys(kinds);
      throw new ProbesealError('usage', `${name} has no option "${key}"`, {
        hint: known.length > 0 ? `Its options are ${listOf(known, known.length)}.` : 'It takes no options.',
      });
    }
    demand(`the option "${key}" of ${name}`, value, kind);
  }
}

/** Wraps `work`, so that its positional arguments and then its options are checked before it runs. */
export function checked<Arguments extends unknown[], Result>(
  name: string,
  work: (...given: Arguments) => Promise<Result>,
  leading: readonly Kind[],
  options: Readonly<Record<string, Kind>>,
): (...given: Arguments) => Promise<Result> {
  return async (...given) => {
    for (const [index, kind] of leading.entries()) demand(`argument ${index + 1} of ${name}`, given[index], kind);
    if (given[leading.length] !== undefined) checkOptions(name, given[leading.length], options);
    return work(...given);
  };
}
