// Holds probeseal against test/second-verifier/, which was written from docs/spec.md. Needs Debian's Go packages.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PROJECT, scratch } from '../support/cli.ts';
import { createRandom } from '../support/runs.ts';
import { pathOf, readVectors, resultOf } from '../support/vectors.ts';
import { mutate } from '../vectors/make/mutate.ts';

const MUTATIONS = Number(process.env.MUTATIONS ?? 3000);
const [folder, vectors] = [scratch(), readVectors()];
const program = join(folder, 'verify');

execFileSync('go', ['build', '-o', program, '.'], {
  cwd: join(PROJECT, 'test/second-verifier'),
  env: { ...process.env, GO111MODULE: 'off', GOPATH: '/usr/share/gocode', GOFLAGS: '' },
});

/** Fails at the first case, `{ name, bundle, trust, result }`, on which the second verifier has another result. */
function assertAgreement(cases) {
  const input = cases.map(({ bundle, trust }) => `${JSON.stringify({ bundle, trust })}\n`).join('');
  const lines = execFileSync(program, [PROJECT], { input, encoding: 'utf8', maxBuffer: 2 ** 30 })
    .trim()
    .split('\n');
  assert.equal(lines.length, cases.length);
  for (const [at, { name, result }] of cases.entries())
    assert.deepEqual({ name, ...JSON.parse(lines[at]) }, { name, ...result });
}

test('the second verifier gives the result of every vector', () => {
  assertAgreement(vectors.map((vector) => ({ ...vector, bundle: pathOf(vector.name) })));
});

test('both verifiers agree on seeded mutations of the vectors', async () => {
  const open = vectors.filter(({ result }) => result.outcome !== 'refused');
  const cases = [];
  for (let seed = 0; seed < MUTATIONS; seed++) {
    const { name, trust } = open[seed % open.length];
    const [bundle, bytes] = [
      join(folder, `${seed}.car`),
      mutate(readFileSync(pathOf(name)), createRandom(`${name}:${seed}`)),
    ];
    writeFileSync(bundle, bytes);
    cases.push({ name: `${name}, seed ${seed}`, bundle, trust, result: await resultOf(bytes, trust) });
  }
  assert.equal(new Set(cases.map(({ result }) => result.outcome)).size, 4);
  assertAgreement(cases);
});
