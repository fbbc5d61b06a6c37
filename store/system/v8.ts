/** Settings of V8 that suit one kind of work. They change when it compiles and collects, and never a result. */
import { createRequire } from 'node:module';

const load = createRequire(import.meta.url);

function setFlags(flags: string): void {
  const v8: typeof import('node:v8') = load('node:v8');
  v8.setFlagsFromString(flags);
}

/**
 * A long stream makes nothing but short-lived garbage, which V8 answers by growing its young generation and so
 * collecting later. Stopping that growth takes a third off the peak memory, at no cost in speed that we could measure.
 */
export const collectEarly = (): void => setFlags('--semi-space-growth-factor=1');

/**
 * Reading one run takes some 450 patterns, most of them for a few lines, and V8 would compile each twice: that is a
 * fifth of the time. This is for a command with no threads, since code caches are void once a flag has changed.
 */
export function interpretRarePatterns(): void {
  // Node's own modules have code caches too, so the largest that is still to come is loaded first.
  load('node:crypto');
  setFlags('--regexp-tier-up-ticks=200 --no-regexp-peephole-optimization');
}
