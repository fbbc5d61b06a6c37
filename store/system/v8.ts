/** Settings of V8 that suit one kind of work. They change when it compiles and collects, and never a result. */
import { statSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';

/**
 * A long stream makes nothing but short-lived garbage, which V8 answers by growing its young generation and so
 * collecting later. Stopping that growth takes a third off the peak memory, at no cost in speed that we could measure.
 */
export const collectEarly = (): void => setFlagsFromString('--semi-space-growth-factor=1');

/** Some 450 patterns each read a few lines. V8 would compile each to bytecode and then to machine code, optimising both. */
const PATTERNS = '--regexp-tier-up-ticks=0 --no-regexp-peephole-optimization --no-regexp-optimization';
const CODE = '--no-sparkplug --wasm-tiering-budget=100000000';

/** By V8's major version, since it complains on stderr of a flag that it does not know. These are of Node 20, 22 and 24. */
const COMPILE_LATE: Readonly<Record<number, string>> = {
  11: `${PATTERNS} ${CODE} --interrupt-budget=600000`,
  12: `${PATTERNS} ${CODE}`,
  13: `${PATTERNS} ${CODE}`,
};

/** On a large proxy log, V8's own settings are a sixth quicker. */
const SMALL_BYTES = 4 * 2 ** 20;

/** Up to here, collecting often is quicker than touching fresh memory. At 3 MB it is a twentieth slower. */
const TINY_BYTES = 2 ** 20;

/** Nothing for a folder or a stored run. */
function fileSize(path: string): number | undefined {
  try {
    const stats = statSync(path);
    return stats.isFile() ? stats.size : undefined;
  } catch {
    return undefined;
  }
}

/**
 * Reading one small run is over before compiled code could repay its cost, so V8 is told to compile only what proves hot.
 * This is for a command with no threads, since code caches are void once a flag has changed.
 */
export function compileLate(reference: string): void {
  const flags = COMPILE_LATE[Number.parseInt(process.versions.v8, 10)];
  const size = fileSize(reference);
  if (!flags || (size ?? 0) > SMALL_BYTES) return;
  // Node's own modules have code caches too, so the largest that is still to come is loaded first.
  process.getBuiltinModule?.('node:crypto');
  setFlagsFromString(flags);
  if (size !== undefined && size <= TINY_BYTES) collectEarly();
}
