import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createSite, tiny } from '../../test/support/sites.ts';
import { decodeIndex, encodeIndex } from './json-index.ts';

const site = await createSite(tiny(1));
const { origin, size, root, runs } = JSON.parse(site.text('index.json'));
const state = { origin, size, root: new Uint8Array(Buffer.from(root, 'base64')) };
const rowsOf = (count) => Array.from({ length: count }, (_, at) => ({ ...runs[0], why: `é ${at}\n  },\n  {\n` }));
const textOf = (rows) => Buffer.concat([...encodeIndex(state, rows)()]).toString();

function cut(text, length) {
  const bytes = Buffer.from(text);
  return Array.from({ length: Math.ceil(bytes.length / length) }, (_, at) =>
    bytes.subarray(at * length, (at + 1) * length),
  );
}

test('an index in chunks is the JSON that would be written whole', () => {
  for (const count of [0, 1, 100, 201]) {
    const text = textOf(rowsOf(count));
    assert.equal(text, `${JSON.stringify({ ...JSON.parse(text), runs: rowsOf(count) }, null, 1)}\n`);
  }
});

test('an index reads the same, however it is laid out and cut', async () => {
  const rows = [...rowsOf(3), { ...runs[0], why: 'long '.repeat(300_000) }, ...rowsOf(2)];
  for (const indent of [0, 1, 2, '\t']) {
    const [short, long] = [rowsOf(3), rows].map((some) => JSON.stringify(JSON.parse(textOf(some)), null, indent));
    for (const length of [1, 7, 1e6]) assert.deepEqual((await decodeIndex(cut(short, length))).runs, rowsOf(3));
    assert.deepEqual((await decodeIndex(cut(long, 65_536))).runs, rows);
  }
});

test('what is cut short, broken or something else is no index', async () => {
  const text = textOf(rowsOf(2));
  for (const other of ['', '[1]', '{"runs":[0]}', text.slice(0, -9), text.replace('"why"', 'why')])
    assert.equal(await decodeIndex(cut(other, 100)), undefined);
});
