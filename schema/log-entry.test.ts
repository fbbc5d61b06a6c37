import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { sha256 } from '../test/support/runs.ts';
import { TIME } from '../test/support/signing.ts';
import { fromUtf8, toUtf8 } from './bytes.ts';
import { runIdOf } from './cid.ts';
import { decodeLeaf, encodeLeaf } from './log-entry.ts';

const [run, successor] = [runIdOf(toUtf8('one')), runIdOf(toUtf8('two'))];

test('a leaf reads back as it was written, whatever its reason holds', () => {
  const property = fc.property(fc.string({ unit: 'binary' }), (text) => {
    const run = runIdOf(toUtf8(text));
    const reason = `${text}\nsuperseded-by ${run}\u2028"`;
    const entries = [
      { kind: 'import', run, time: TIME },
      { kind: 'retract', run, time: TIME, reason },
      { kind: 'retract', run, time: TIME, reason, supersededBy: successor },
      { kind: 'purge', run, time: TIME, reason, sha256: sha256(text) },
    ];
    for (const entry of entries) assert.deepEqual(decodeLeaf(encodeLeaf(entry)), entry);
  });
  fc.assert(property, { seed: 6 });
});

test('a leaf has one spelling', () => {
  const leaf = fromUtf8(encodeLeaf({ kind: 'retract', run, time: TIME, reason: 'a' }));
  assert.equal(leaf, `probeseal-log/v1\nretract ${run}\ntime ${TIME}\nreason "a"\n`);
  const others = [
    leaf.replace('"a"', '"\\u0061"'),
    leaf.replace(run, run.toUpperCase()),
    leaf.replace(run, `${run.slice(0, -1)}b`),
    leaf.replace('retract', 'archive'),
  ];
  for (const other of [...others, leaf.trim()]) assert.equal(decodeLeaf(toUtf8(other)), undefined);
});
