import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { BLOCKED, buildRun, COMPLETED, edit, honest, writeRun } from '../../test/support/runs.ts';

const dir = scratch();
const run = shellIn(dir);
const later = { ...COMPLETED, day: 30, price: '12.50', apiVersion: '3.19', balanceStatus: 200, refused: [] };
writeRun(join(dir, 'blocked'), honest());
writeRun(join(dir, 'again'), honest({ ...BLOCKED, day: 1 }, 2));
writeRun(join(dir, 'completed'), honest(later, 3));
run('archive', 'completed', 'blocked');

test("a slug alone compares the target's last two runs, by their own dates", () => {
  const { status, stdout } = run('diff', 'quillbase');
  assert.equal(status, 1);
  assert.match(stdout, /^A {2}quillbase {2}2026-09-05 .*\nB {2}quillbase {2}2026-10-05 /);
  assert.equal(
    stdout.split('\n').slice(3, -2).join('\n'),
    `verdict  blocked → completed
blocker  sms → none
score    59 → 98  (+39, unverified → exemplary)
level    stated  (on the operator's word: 5 rungs and 1 bonus cite no evidence)

Why the score moved
  +25  access      0 → 25  A person must prove who they are → Credentials on request
  +12  completion  8 → 20  Done in a sandbox → Done in production
   +2  cap                 A earned 61, capped at 59

Task
  ~  get /sandbox equals false  not met → met

Steps
  ~  06-balance  403 → 200

Headers
  ~  7 steps  x-api-version  3.18 → 3.19

Bodies
  ~  4 steps     /sandbox  true → false
  ~  03-check    /price    "11.08" → "12.50"
  ~  06-balance  /status   "ERROR" → "SUCCESS"
  −  06-balance  /message  "Claim the sandbox first."
  +  06-balance  /balance  98892

Hosts
  −  telemetry.quillbase.test  gone (was refused)

14 changes.`,
  );
});

test('a bundle and a folder with the same facts exit 0, and --all shows what was set aside', () => {
  run('export', 'quillbase@prev', '-o', 'blocked.car');
  const { status, stdout } = run('diff', 'blocked.car', 'again', '--all');
  assert.equal(status, 0);
  assert.match(stdout, /Latency\n {2}01-apikey-request +\d+ ms → \d+ ms/);
  assert.match(stdout, /02-ping +x-request-id/);
  assert.match(stdout, /No changes\.\nSet aside: \d+ ids, \d+ times/);
});

test('--fail-on regression exits 1 only for a change for the worse', () => {
  assert.equal(run('diff', 'quillbase', '--fail-on', 'regression').status, 0);
  const { status, json } = run('diff', 'quillbase@latest', 'quillbase@prev', '--fail-on', 'regression', '--json');
  assert.equal(status, 1);
  assert.deepEqual(json.regressions, ['the verdict fell from completed to blocked', 'the score fell from 98 to 59']);
});

test('--ignore and --keep take pointers and header names, and one that does nothing is named', () => {
  const options = ['--ignore', '/price', '--ignore', 'X-API-*', '--keep', '/notebook/id', '--keep', '/tpyo'];
  const { changes, ignored, warnings } = run('diff', 'quillbase', '--json', ...options).json;
  assert.ok(changes.some(({ subject }) => subject === 'get /notebook/id'));
  assert.deepEqual([...new Set(ignored.filter(({ rule }) => rule === 'option').map(({ to }) => to))].sort(), [
    '12.50',
    '3.19',
  ]);
  assert.deepEqual(warnings, ['--keep /tpyo matches no difference']);
});

test('no secret of a raw folder is printed, even on request', () => {
  const { stdout } = run('diff', 'blocked', 'again', '--json', '--keep', '/*', '--keep', '*');
  const secrets = [1, 2].flatMap((seed) => Object.values(buildRun(seed).secrets));
  assert.match(stdout, /requestId/);
  assert.deepEqual(
    secrets.filter((secret) => stdout.includes(secret)),
    [],
  );
});

test('evidence stays text in Markdown and in a terminal, and long lists are folded', () => {
  const body = (note, open) => JSON.stringify({ note, rows: Array.from({ length: 50 }, (_, n) => ({ n, open })) });
  writeRun(join(dir, 'plain'), { ...honest(), '09-odd.json': body('fine', true) });
  writeRun(join(dir, 'odd'), { ...honest(), '09-odd.json': body('a|`b`\u001b[2J<img>', false) });
  const markdown = run('diff', 'plain', 'odd', '--markdown').stdout;
  assert.ok(markdown.includes('| `"fine"` | `` "a\\|`b`\\u001b[2J<img>" `` |'), markdown);
  const { stdout } = run('diff', 'plain', 'odd');
  assert.match(stdout, /\/rows\/\*\/open +true → false +in 50 items/);
  assert.ok(!stdout.includes('\u001b'));
});

test('one run alone, or runs of two targets, cannot be compared', () => {
  writeFileSync(join(dir, 'other.md'), edit(honest(), 'transcript.md', /quillbase/g, 'inkwell')['transcript.md']);
  for (const [args, message] of [
    [['blocked'], /needs two/],
    [['blocked', 'other.md'], /different targets/],
  ]) {
    const { status, json } = run('diff', ...args, '--json');
    assert.deepEqual([status, json.error.code], [2, 'usage']);
    assert.match(json.error.message, message);
  }
});

test('a later run with no verdict does not pass as free of regressions', () => {
  writeRun(join(dir, 'cut-short'), { '02-ping.json': honest()['02-ping.json'] });
  const { status, stdout } = run('diff', 'completed', 'cut-short', '--fail-on', 'regression');
  assert.equal(status, 3);
  assert.match(stdout, /warning: run B states no verdict/);
});
