import { Input, type Reading } from '../packed/input.ts';

/** Reads the packed data that starts a file, and then whatever follows it, but for padding, as one more member. */
export function* withTail(read: (input: Input) => Reading, input: Input): Reading {
  if (!(yield* read(input))) return false;
  while ((yield* input.has(1)) && input.bytes[0] === 0) {
    const filled = input.bytes.findIndex((byte) => byte !== 0);
    input.take(filled < 0 ? input.bytes.length : filled);
  }
  yield 'next-member';
  yield* input.copy(Number.POSITIVE_INFINITY);
  return true;
}

/** Unpacks a stream in bounded memory. */
export class Unpacker {
  /** The data is cut short, corrupt, encrypted or packed by an unknown method. */
  damaged = false;
  readonly #input = new Input();
  readonly #reading: Reading;
  #ended = false;

  constructor(read: (input: Input) => Reading) {
    this.#reading = read(this.#input);
  }

  /** How many of the bytes were packed data. */
  get used(): number {
    return this.#input.used;
  }

  /** A number is work that counts as that many unpacked bytes. */
  *push(bytes: Uint8Array, final: boolean): Generator<Uint8Array | 'next-member' | number> {
    if (!this.#ended) this.#input.add(bytes, final);
    while (!this.#ended) {
      const step = this.#reading.next();
      if (step.done) [this.#ended, this.damaged] = [true, !step.value];
      else if (step.value === 'waiting') return;
      else yield step.value;
    }
  }
}
