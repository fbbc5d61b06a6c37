import type { Sides } from './model.ts';
import type { Address } from './overrides.ts';

type Key = string | number;

/** Where a pair of values stands. An item may have another index in each run, and an id another spelling. */
export class Position {
  /** A body, or a text. */
  static readonly ROOT = new Position('', '');

  /** The names that the noise rules go by. An array's items take the array's. */
  readonly name: string;
  readonly parent: string;
  readonly #header: string | undefined;
  readonly #link: (Sides<Key> & { readonly above: Position }) | undefined;

  static header(header: string, part?: string): Position {
    return part === undefined ? new Position(header, '', header) : new Position(part, header, header);
  }

  private constructor(name: string, parent: string, header?: string, link?: Sides<Key> & { above: Position }) {
    this.name = name;
    this.parent = parent;
    this.#header = header;
    this.#link = link;
  }

  below(from: Key, to: Key): Position {
    const link = { from, to, above: this };
    return typeof to === 'string' && from === to
      ? new Position(to, this.name, undefined, link)
      : new Position(this.name, this.parent, undefined, link);
  }

  keys(side: keyof Sides<Key>): Key[] {
    return this.#link ? [...this.#link.above.keys(side), this.#link[side]] : [];
  }

  addresses(): Address[] {
    return this.#header === undefined ? [this.keys('from'), this.keys('to')] : [this.#header];
  }
}
