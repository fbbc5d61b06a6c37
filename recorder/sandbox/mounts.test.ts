import assert from 'node:assert/strict';
import { test } from 'node:test';
import { settleMounts } from './mounts.ts';

const settle = (...specs) =>
  settleMounts(specs.map((spec) => ({ kind: spec.split(' ')[0], path: spec.split(' ')[1] }))).map(
    ({ kind, path }) => `${kind} ${path}`,
  );

test('parents are mounted first, so the deepest word on a path holds', () => {
  assert.deepEqual(settle('shown /a/home/probe.sh', 'hidden /a/home', 'shown /a'), [
    'shown /a',
    'hidden /a/home',
    'shown /a/home/probe.sh',
  ]);
});

test('what is not there is not hidden, which would give its name away', () => {
  assert.deepEqual(settle('shown /a', 'hidden /ab/key', 'shown /a/b'), ['shown /a']);
});

test('of two mounts at one path, the later wins', () => {
  assert.deepEqual(settle('shown /a', 'shown /a/store', 'hidden /a/store'), ['shown /a', 'hidden /a/store']);
});
