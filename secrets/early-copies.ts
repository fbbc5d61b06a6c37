import { LIMITS } from '../schema/limits.ts';
import type { Layer } from './decode/layer.ts';
import type { Window } from './decode/windows.ts';
import type { KnownSecrets } from './known.ts';
import type { Mark } from './marks.ts';
import { marksIn } from './search.ts';

/**
 * Copies can be sought only once every secret is known, which takes a second decoding of a large file. But its secrets
 * often all come early. So while nothing new turns up, copies are sought in the layers that the rules are reading.
 */
export class EarlyCopies {
  readonly #known: KnownSecrets;
  /** By the base of their window. */
  readonly #marks = new Map<number, Mark[]>();
  #revision: number;
  #count = 0;

  constructor(known: KnownSecrets) {
    this.#known = known;
    this.#revision = known.revision;
  }

  /** Yields a window's layers, and notes the copies in each as it passes. */
  *watch({ base }: Window, layers: Iterable<Layer>): Generator<Layer> {
    const known = this.#known;
    if (known.revision !== this.#revision) {
      this.#marks.clear();
      this.#revision = known.revision;
      return yield* layers;
    }
    if (known.size === 0) return yield* layers;
    const marks: Mark[] = [];
    for (const layer of layers) {
      if (this.#count + marks.length <= LIMITS.masksInFile)
        for (const mark of marksIn(layer, known.detect)) marks.push(mark);
      yield layer;
    }
    this.#count += marks.length;
    if (this.#count <= LIMITS.masksInFile) this.#marks.set(base, marks);
  }

  /** Every copy in a window, unless it was not searched or more has been learned since. */
  in({ base }: Window): readonly Mark[] | undefined {
    return this.#known.revision === this.#revision ? this.#marks.get(base) : undefined;
  }
}
