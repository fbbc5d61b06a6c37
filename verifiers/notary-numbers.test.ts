import assert from 'node:assert/strict';
import { test } from 'node:test';
import { checkNumbers } from './notary-numbers.ts';

const use = (run, number, more = {}) => ({ run, number, notary: 'N', host: 'a.test', started: 'Monday', ...more });
const found = (uses, retracted = []) =>
  checkNumbers(uses, new Set(retracted)).map(({ code, message }) => `${code}: ${message}`);

test('each host of each notary is counted apart, from 1', () => {
  assert.deepEqual(
    found([use('x', 2), use('y', 1), use('y', 1, { host: 'b.test' }), use('z', 1, { notary: 'M' })]),
    [],
  );
  assert.deepEqual(found([use('x', 2), use('y', 1e9)]), [
    'notary.gap: no stored run has number 1 and 3 to 999999999 of a.test, as counted by the notary N',
  ]);
});

test('one statement in two runs warns, unless one of them is retracted', () => {
  const uses = [use('x', 1), use('y', 1)];
  assert.deepEqual(found(uses), [
    'notary.reused: x and y rest on one statement: number 1 of a.test, as counted by the notary N',
  ]);
  assert.deepEqual(found(uses, ['x']), []);
});

test("two statements with one number are the notary's fault, whatever became of their runs", () => {
  assert.deepEqual(found([use('x', 1), use('y', 1, { started: 'Friday' })], ['x']), [
    'notary.recounted: 2 different statements have number 1 of a.test, as counted by the notary N',
  ]);
});
