import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { BLOCKED, COMPLETED, honest, writeRun } from '../../test/support/runs.ts';

const dir = scratch();
const run = shellIn(dir);
const FACTS = [
  BLOCKED,
  { ...BLOCKED, price: '12.50' },
  { ...BLOCKED, price: '0.01' },
  { ...COMPLETED, price: '12.50' },
];
const folders = FACTS.map((facts, day) => writeRun(join(dir, `run-${day}`), honest({ ...facts, day }, day)));
run('archive', ...folders.toReversed(), writeRun(join(dir, 'other'), honest({ ...BLOCKED, slug: 'inkwell' })));
run('retract', 'quillbase@prev', '--reason', 'The probe misread the price.');
run('purge', 'quillbase@latest', '02-ping.json', '--reason', 'It names a customer.');

test('each run is shown with what moved, and with its retraction or purge', () => {
  const { status, stdout } = run('history', 'Quillbase');
  assert.equal(status, 0);
  const lines = stdout
    .replace(/bafy\w+|\d\d:\d\d|(?<= on )[\d-]+/g, '')
    .replace(/ +/g, ' ')
    .split('\n');
  assert.deepEqual(lines.slice(3), [
    '2026-09-05 blocked (sms) 59 stated first run',
    '2026-09-06 blocked (sms) 59 stated /price 11.08 → 12.50',
    '2026-09-07 blocked (sms) 59 incomplete retracted',
    ' retracted on : The probe misread the price.',
    '2026-09-08 completed 98 +39 incomplete access 0 → 25, completion 8 → 20, 2 more changes',
    ' 02-ping.json purged on : It names a customer.',
    '',
    "stated: on the operator's word; evidence cited for every point would raise it",
    '',
  ]);
});

test('with --last, a run is still compared with the last one before it that stands', () => {
  const { runs, earlier } = run('history', 'quillbase', '--last', '1', '--json').json;
  assert.deepEqual([runs.length, earlier, runs[0].points], [1, 3, 39]);
  assert.ok(!runs[0].changes.some(({ subject }) => subject.includes('/price')));
});

test('a target with no run is an error', () => {
  const { status, json } = run('history', 'nobody', '--json');
  assert.deepEqual([status, json.error.code], [2, 'not-found']);
});

test('a run that was retracted twice shows the later reason and successor', () => {
  const own = shellIn(scratch());
  const [first, second] = own('archive', ...folders.slice(0, 2), '--json').json.runs.map(({ run }) => run);
  own('retract', first, '--reason', 'In doubt.');
  own('retract', first, '--reason', 'Probed again.', '--superseded-by', second);
  const { reason, supersededBy } = own('history', 'quillbase', '--json').json.runs[0].retraction;
  assert.deepEqual([reason, supersededBy], ['Probed again.', second]);
});
