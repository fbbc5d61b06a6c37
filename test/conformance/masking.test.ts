// The corpus's small cases of masking, each a shell line with its right answer.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { test } from 'node:test';
import { BIN, cleanEnv, SHARED, scratch } from '../support/cli.ts';
import { writeRun } from '../support/runs.ts';

const { cases } = await import(join(SHARED, 'corpus/field/cases.mjs'));
const masking = cases.filter(
  ({ name, command }) => /^probeseal redact |probeseal cat /.test(command) || /brotli|gzip/.test(name),
);

test('the corpus has cases of masking', () => assert.ok(masking.length > 30));

for (const { name, files, command, env, expected } of masking) {
  test(`${name}: ${expected.says}`, () => {
    const script = `probeseal() { "${process.execPath}" "${BIN}" "$@"; }; ${command}`;
    const options = { cwd: writeRun(scratch(), files), env: cleanEnv(env), encoding: 'utf8', maxBuffer: 1e8 } as const;
    const { status, stdout } = spawnSync('sh', ['-c', script], options);
    const { exit, has = [], lacks = [], json } = expected;
    assert.equal(status, exit);
    assert.deepEqual(
      [has.filter((text) => !stdout.includes(text)), lacks.filter((text) => stdout.includes(text))],
      [[], []],
    );
    if (json) JSON.parse(stdout);
  });
}
