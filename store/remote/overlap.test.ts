import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { forEach, overlapping } from './overlap.ts';

const ITEMS = Array.from({ length: 30 }, (_, index) => index);

function counted(failing) {
  const tally = { now: 0, most: 0, started: 0 };
  const work = async (item) => {
    tally.started++;
    tally.most = Math.max(tally.most, ++tally.now);
    await sleep(item === failing ? 0 : 5 - (item % 5));
    tally.now--;
    assert.notEqual(item, failing, 'this one fails');
    return item;
  };
  return { tally, work };
}

test('keeps the order, with eight at work at most', async () => {
  const [{ tally, work }, results] = [counted(), []];
  for await (const result of overlapping(ITEMS, work)) results.push(result);
  assert.deepEqual([results, tally.most], [ITEMS, 8]);
});

test('a failure stops the rest, once those at work have ended', async () => {
  const { tally, work } = counted(2);
  await assert.rejects(forEach(ITEMS, work), /this one fails/);
  assert.deepEqual([tally.now, tally.started], [0, 10]);
});
