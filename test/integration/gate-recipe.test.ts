// The workflow in the manual: actionlint reads it, and its shell steps are run against a site in a folder.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { chmodSync, readFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { BIN, cleanEnv, scratch, shellIn } from '../support/cli.ts';
import { blocksOf } from '../support/docs.ts';
import { ENTRY, honest, writeRun } from '../support/runs.ts';

const [workflow] = blocksOf('docs/upkeep.md', 'yaml');
const lint = (input) => spawnSync('actionlint', ['-shellcheck=shellcheck', '-'], { input, encoding: 'utf8' });

test('actionlint accepts the workflow, and would notice a slip in an expression or a script', () => {
  const { status, stdout, error } = lint(workflow);
  assert.deepEqual([error, stdout, status], [undefined, '', 0]);
  assert.match(lint(workflow.replace('runner.temp', 'runner.tmp')).stdout, /"tmp" is not defined/);
  assert.match(lint(workflow.replace('"$SITE"', '$SITE')).stdout, /SC2086/);
});

test('its steps pass an honest repository, and fail a raised score on its line', () => {
  const [home, temp, files] = [scratch(), scratch(), honest()];
  const probeseal = shellIn(home);
  probeseal('archive', writeRun(join(home, 'run'), files));
  probeseal('keygen', '-o', 'index');
  assert.equal(probeseal('publish', 'site', '--sign', 'index.key').status, 0);
  writeRun(home, { 'bin/probeseal': `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n` });
  chmodSync(join(home, 'bin/probeseal'), 0o755);
  const env = cleanEnv({
    PATH: join(home, 'bin') + delimiter + process.env.PATH,
    RUNNER_TEMP: temp,
    SITE: join(home, 'site'),
    KEY: readFileSync(join(home, 'index.pub'), 'utf8'),
  });
  const steps = parse(workflow).jobs.entries.steps.filter(({ run }) => run?.includes('probeseal'));
  const statusesOn = (entry) => {
    const checkout = writeRun(scratch(), { [ENTRY]: entry });
    return steps.map(
      (step) => spawnSync('bash', ['-ec', step.run], { cwd: step['working-directory'] ? temp : checkout, env }).status,
    );
  };

  assert.deepEqual(statusesOn(files[ENTRY]), [0, 0]);
  assert.deepEqual(statusesOn(files[ENTRY].replace('score: 59', 'score: 95')), [0, 1]);
  const [{ locations }] = JSON.parse(readFileSync(join(temp, 'gate.sarif'), 'utf8')).runs[0].results;
  assert.deepEqual(locations[0].physicalLocation, {
    artifactLocation: { uri: ENTRY },
    region: { startLine: files[ENTRY].split('\n').indexOf('score: 59') + 1 },
  });
});
