import { ProbesealError } from '../schema/errors.ts';
import { parsePointer } from '../schema/exact-json.ts';
import type { DiffRules } from './model.ts';

/** A header's name, or the keys of a JSON Pointer. */
export type Address = string | readonly (string | number)[];

interface Pattern {
  readonly option: 'ignore' | 'keep';
  readonly text: string;
  readonly covers: (address: Address) => boolean;
}

const wildcard = (text: string, flags = ''): RegExp =>
  new RegExp(`^${text.replace(/[\\^$.+?()[\]{}|]/g, '\\$&').replace(/\*+/g, '.*')}$`, `s${flags}`);

function readPattern(option: Pattern['option'], text: string): Pattern {
  const keys = text === '' ? undefined : parsePointer(text)?.map((key) => wildcard(key));
  if (keys) {
    const covers = (address: Address) =>
      typeof address !== 'string' && keys.every((key, at) => at < address.length && key.test(String(address[at])));
    return { option, text, covers };
  }
  if (!/^[\w!#$%&'*+.^`|~-]+$/.test(text)) {
    throw new ProbesealError('usage', `--${option} "${text}" is neither a JSON Pointer nor a header name`, {
      hint: 'Write a pointer such as /data/*/price, with ~1 for a slash in a key, or a name such as x-served-by.',
    });
  }
  const name = wildcard(text, 'i');
  return { option, text, covers: (address) => typeof address === 'string' && name.test(address) };
}

/**
 * The user's --ignore and --keep patterns. A pointer covers all that lies below it, and `*` stands for any part of a
 * key.
 */
export class Overrides {
  readonly #patterns: readonly Pattern[];
  readonly #used = new Set<Pattern>();

  constructor({ ignore = [], keep = [] }: DiffRules) {
    this.#patterns = [
      ...keep.map((text) => readPattern('keep', text)),
      ...ignore.map((text) => readPattern('ignore', text)),
    ];
  }

  get empty(): boolean {
    return this.#patterns.length === 0;
  }

  /** What to do with a difference at any of these addresses. */
  optionFor(addresses: readonly Address[]): Pattern['option'] | undefined {
    const matches = this.#patterns.filter(({ covers }) => addresses.some(covers));
    for (const pattern of matches) this.#used.add(pattern);
    return matches[0]?.option;
  }

  /** A sentence for each pattern that did nothing, as a misspelt one would. */
  unused(): string[] {
    return this.#patterns
      .filter((pattern) => !this.#used.has(pattern))
      .map(({ option, text }) =>
        text.startsWith('/')
          ? `--${option} ${text} matches no difference`
          : `--${option} ${text} matches no header that differs; a pointer into a body starts with "/"`,
      );
  }
}
