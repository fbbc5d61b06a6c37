import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { equalJson, parseJson, stringifyJson } from '../../schema/exact-json.ts';
import { readLooseJson } from './loose-json.ts';

test('a quote gives what it shows, and whether it leaves something out', () => {
  for (const [quote, shown, isElided = true] of [
    ['{"a":1,…,"b":2,…} and so on', '{"a":1,"b":2}'],
    ['{"a":1, ... "b":2}', '{"a":1,"b":2}'],
    ['{"a":…,"b":"…","…":"…"}', '{}'],
    ['[1, … 40 more items, 2,]', '[1,2]'],
    ['{"id":99…,… 907 other prices …,"b":2}', '{"b":2}'],
    ['[1, /* the rest */ ]', '[1]'],
    ['{"a":{"b":1,… (truncated)', '{"a":{"b":1}}'],
    ['{"a":"one tw…', '{"a":"one tw…"}'],
    ['{"a":1,"na…', '{"a":1}'],
    ['{"a":"one\ntwo…"}', '{"a":"one two…"}', false],
  ]) {
    const { value, gaps } = readLooseJson(quote);
    assert.deepEqual([stringifyJson(value), gaps.has(value)], [shown, isElided], quote);
  }
});

test('what stops with no ellipsis, or nests without end, is no JSON', () => {
  assert.deepEqual([readLooseJson('{"a":1'), readLooseJson('['.repeat(1e6))], [undefined, undefined]);
});

test('strict JSON with no dots in it reads as it does strictly', () => {
  const property = fc.property(fc.jsonValue(), fc.nat(2), (value, indent) => {
    const text = JSON.stringify(value, null, indent);
    fc.pre(!/\.\.\.|…/.test(text));
    assert.ok(equalJson(readLooseJson(text).value, parseJson(text).value), text);
  });
  fc.assert(property, { seed: 3, numRuns: 300 });
});
