import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { judge, WALLED } from '../../test/support/recorder.ts';

test('from a step to a finished draft, with Node alone', () => {
  const cwd = scratch();
  const run = shellIn(cwd);
  run('step', 'hello', '-o', 'acme', '--', process.execPath, '-p', '"hello"');
  const drafted = run('draft', 'acme');
  assert.match(drafted.stdout, /^Drafted acme from 1 step/);
  assert.match(drafted.stderr, /no --rubric was given/);
  const kinds = [
    'the reference task',
    'in the header: real money spent, human interventions, secrets carried in, verdict, blocker',
    'rungs, each with its reason: access, payment, interface, completion, docs',
    'bonuses: permissive-tos, security-posture',
    'findings: secret-in-url',
  ];
  assert.deepEqual(
    drafted.stdout.split('The TODOs in the transcript:\n')[1].split('\n').slice(0, -2),
    kinds.map((kind) => `  ${kind}`),
  );

  const early = run('draft', 'acme', '--finish');
  assert.equal(early.status, 2);
  assert.match(early.stderr, /is not judged yet\n(?: {2}line \d+: .*\n)+hint: /);

  judge(join(cwd, 'acme'), { ...WALLED, 'Secrets carried in': 'none' });
  const { status, json } = run('draft', 'acme', '--finish', '--json');
  assert.deepEqual([status, json.verdict, json.score, json.notes], [0, 'blocked', 53, []]);
});
