import type { NoiseRule, Unlisted } from './model.ts';

/** Of changes, and again of noise, in one body. Each takes about a kilobyte until it is printed. */
export const MOST_LISTED = 20_000;

export type UnlistedCounts = { -readonly [Key in keyof Unlisted]: Unlisted[Key] };

/** The differences of one body. Those past the limit are only counted. */
export class Listing<Item extends { readonly rule?: NoiseRule | undefined }> {
  readonly items: Item[] = [];
  readonly #unlisted: UnlistedCounts;
  readonly #listed = { changes: 0, noise: 0 };

  constructor(unlisted: UnlistedCounts) {
    this.#unlisted = unlisted;
  }

  /** Always true, so that a walk goes on. */
  readonly add = (item: Item): boolean => {
    const key = item.rule ?? 'changes';
    if (++this.#listed[item.rule ? 'noise' : 'changes'] <= MOST_LISTED) this.items.push(item);
    else this.#unlisted[key] = (this.#unlisted[key] ?? 0) + 1;
    return true;
  };
}
