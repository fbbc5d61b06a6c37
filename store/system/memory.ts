import { setFlagsFromString } from 'node:v8';

/**
 * A long stream makes nothing but short-lived garbage, which V8 answers by growing its young generation and so
 * collecting later. Stopping that growth takes a third off the peak memory, at no cost in speed that we could measure.
 */
export const collectEarly = (): void => setFlagsFromString('--semi-space-growth-factor=1');
