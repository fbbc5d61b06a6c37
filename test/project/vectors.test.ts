// test/vectors/ is never made again. If this fails, the core has changed an outcome that a release gave.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { LEVELS } from '../../schema/report.ts';
import { PROJECT } from '../support/cli.ts';
import { pathOf, readVectors, resultOf } from '../support/vectors.ts';

const vectors = readVectors();
const results = vectors.map(({ result }) => result);

test('each vector gives its result', async () => {
  for (const { name, trust, result } of vectors) {
    assert.deepEqual({ name, ...(await resultOf(readFileSync(pathOf(name)), trust)) }, { name, ...result });
  }
});

test('each bundle is one vector', () => {
  assert.deepEqual(readdirSync(dirname(pathOf('any'))).sort(), vectors.map(({ name }) => `${name}.car`).sort());
});

test('the vectors reach every level', () => {
  assert.deepEqual(new Set(results.flatMap(({ level }) => level ?? [])), new Set(LEVELS));
});

test('the vectors show every finding that the specification names, and no other', () => {
  const spec = readFileSync(join(PROJECT, 'docs/spec.md'), 'utf8');
  const codesIn = (text) => Array.from(text.matchAll(/`([a-z-]+)`/g), ([, code]) => code);
  const named = (text) => [
    ...Array.from(text.matchAll(/^\| (`[^|]+) \|/gm), ([, cell]) => codesIn(cell)).flat(),
    ...Array.from(text.matchAll(/(?:error|warning)\s+`([a-z-]+)`/g), ([, code]) => code),
  ];
  const section = (heading) => spec.split(/^#{2,3} /m).find((part) => part.startsWith(heading));
  const codes = Object.keys(results[0].checks).flatMap((id) =>
    named(section(`\`${id}\``)).map((code) => `${id}.${code}`),
  );
  const faults = named(section('5. Judgement')).map((code) => `score.${code}`);
  const signed = ['target', 'verdict', 'score', 'rubric', 'profile'].map((key) => `signature.${key}`);
  const shown = results.flatMap(({ errors = [], warnings = [] }) => [...errors, ...warnings]);
  // A bundle's run id is its manifest's own CID, so only a store can give `integrity.run-id`.
  assert.deepEqual(
    [...new Set([...shown, 'integrity.run-id'])].sort(),
    [...new Set([...codes, ...faults, ...signed])].sort(),
  );
});
