import assert from 'node:assert/strict';
import { test } from 'node:test';
import { RECORDING_FORMAT, readRecording, secretNamesOf } from './recording.ts';

const lifetime = (names) => ({
  command: 'sh probe.sh',
  mode: 'e2e',
  allowlist: ['a.test'],
  env: [],
  secret_env: names,
  spend_cap_usd: '0',
  log: 'egress.log',
  up: '2026-09-05T13:00:00.000Z',
});
const text = JSON.stringify({ ...RECORDING_FORMAT, target: 'a', lifetimes: [lifetime(['A']), lifetime(['B', 'A'])] });
const read = (text) => readRecording('recording.json', Buffer.from(text));

test('the secret names of every lifetime are listed once', () => {
  assert.deepEqual(secretNamesOf(read(`\ufeff${text}\r\n`)), ['A', 'B']);
});

test("another program's file is not a recording", () => {
  for (const other of ['', '{"version":7}', '[']) assert.equal(read(other), undefined);
});

test('a damaged or newer recording is refused, since it may name a secret', () => {
  assert.throws(() => read(text.slice(0, -1)), { code: 'invalid', details: ['it is not JSON'] });
  assert.throws(() => read(text.replace('egress.log', '../a.log')), { code: 'invalid' });
  assert.throws(() => read(text.replace('"version":1', '"version":2')), { code: 'unsupported-version' });
});
