import { test } from 'node:test';
import { mutate } from '../support/mutate.ts';
import { effort } from './effort.ts';

const MUTATIONS = effort(100_000, 2000);

/** Gives `check` each mutation, with the index of the sample that it came from. A failure names the seed that repeats it. */
export function fuzz(name, samples, check) {
  test(`${MUTATIONS} mutations: ${name}`, async () => {
    for (let seed = 0; seed < MUTATIONS; seed++) {
      const index = seed % samples.length;
      try {
        await check(mutate(samples[index], seed), index);
      } catch (cause) {
        throw new Error(`mutation ${seed} of sample ${index}: ${cause.message}`, { cause });
      }
    }
  });
}
