import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { BLOCKED, honest, RUBRIC, without } from '../test/support/runs.ts';
import { folderOf, stored } from '../test/support/stores.ts';
import { auditAll } from './audit-all.ts';

const FIRST = 'rubric/v1.0.json';

test('a rubric that is given for all runs completes those that pin it, and leaves the others as they are', async () => {
  const { store } = await stored(without(honest(), FIRST));
  await stored(honest({ ...BLOCKED, rubric: { ...RUBRIC, version: '2.0' } }, 2), { store });
  await stored({ ...honest(BLOCKED, 3), [FIRST]: `${honest()[FIRST]} ` }, { store });
  const outcomes = async (rubric) => (await auditAll({ store, rubric })).runs.map(({ outcome }) => outcome);
  assert.deepEqual(await outcomes(), ['incomplete', 'verified', 'failed']);
  assert.deepEqual(await outcomes(join(folderOf(), FIRST)), ['verified', 'verified', 'failed']);
});
