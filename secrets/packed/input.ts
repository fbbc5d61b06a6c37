import { concat } from '../../schema/bytes.ts';

/**
 * Reads packed data as it arrives. It yields what it has unpacked, 'next-member' before each file, 'waiting' when it
 * needs more input, and a number for work that should count as that many unpacked bytes. It returns whether the data
 * was sound.
 */
export type Reading<Result = boolean> = Generator<Uint8Array | 'next-member' | 'waiting' | number, Result>;

/** The bytes that have arrived and are not yet read. */
export class Input {
  bytes: Uint8Array = new Uint8Array();
  /** How many were read. */
  used = 0;
  #final = false;

  add(bytes: Uint8Array, final: boolean): this {
    this.bytes = this.bytes.length === 0 ? bytes : concat([this.bytes, bytes]);
    this.#final = final;
    return this;
  }

  /** Waits for `count` bytes, and says whether they came. */
  *has(count: number): Reading {
    while (this.bytes.length < count && !this.#final) yield 'waiting';
    return this.bytes.length >= count;
  }

  take(count: number): Uint8Array {
    const taken = this.bytes.subarray(0, count);
    this.bytes = this.bytes.subarray(taken.length);
    this.used += taken.length;
    return taken;
  }

  /** Yields the next `count` bytes as they are. */
  *copy(count: number): Reading {
    const end = this.used + count;
    while (this.used < end && (yield* this.has(1))) yield this.take(end - this.used);
    return this.used === end;
  }
}

/** A reading, without the bytes that it yields. */
export function* skipping(reading: Reading): Reading {
  for (let step = reading.next(); ; step = reading.next()) {
    if (step.done) return step.value;
    if (step.value === 'waiting') yield step.value;
  }
}

/** A little-endian number of `width` bytes. Those past the end count as zero. */
export function numberAt(bytes: Uint8Array, at: number, width: number): number {
  let value = 0;
  for (let index = at + width - 1; index >= at; index--) value = value * 256 + (bytes[index] ?? 0);
  return value;
}

export const bytesOfNumber = (value: number, width: number): Uint8Array =>
  Uint8Array.from({ length: width }, (_, index) => Math.floor(value / 256 ** index) % 256);

/** What one file may still unpack to, with all the files inside it. */
export interface Budget {
  bytes: number;
}

/** All that a reader makes of `bytes`, and how many of them it used. Nothing if they are damaged or the budget runs out. */
export function readWhole(
  read: (input: Input) => Reading,
  bytes: Uint8Array,
  budget: Budget,
): { plain: Uint8Array; used: number } | undefined {
  const input = new Input().add(bytes, true);
  const reading = read(input);
  const pieces: Uint8Array[] = [];
  for (let step = reading.next(); budget.bytes >= 0; step = reading.next()) {
    if (step.done) return step.value ? { plain: concat(pieces), used: input.used } : undefined;
    if (typeof step.value === 'string') continue;
    budget.bytes -= typeof step.value === 'number' ? step.value : step.value.length;
    if (typeof step.value !== 'number') pieces.push(step.value);
  }
  return undefined;
}
