import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BLOCKED, honest, loadFiles } from '../../test/support/runs.ts';
import { withAudit } from '../../verifiers/audit.ts';
import { diffRuns } from '../diff.ts';
import { outlineOf } from './outline.ts';

const diffFiles = async (a, b) => diffRuns(await withAudit(await loadFiles(a)), await withAudit(await loadFiles(b)));

test('a long line is cut around what changed, not around the noise before it', async () => {
  const line = (day, state) => ({ '01-a.out': `Seen on ${day}. ${'So it goes. '.repeat(30)}The account is ${state}.` });
  const [{ rows }] = outlineOf(await diffFiles(line('2026-09-05', 'open'), line('2026-10-02', 'closed'))).sections;
  assert.match(rows[0].from, /^….* is open\.$/);
  assert.match(rows[0].to, /^….* is closed\.$/);
});

test('one noisy body leaves room for the next, and `all` shows every row', async () => {
  const run = (n) => ({
    '01-noisy.json': JSON.stringify(
      Object.fromEntries([...'abcdefghijklmnopqrstuvwxyz'].map((key) => [`${key}_size`, n])),
    ),
    '02-quiet.json': `{"price":${n}}`,
  });
  const diff = await diffFiles(run(1), run(2));
  assert.deepEqual(
    outlineOf(diff)
      .sections[0].rows.slice(-2)
      .map(({ what }) => what),
    ['… and 20 more', '/price'],
  );
  assert.equal(outlineOf(diff, true).sections[0].rows.length, 27);
});

test('a rung that the cap absorbs is explained', async () => {
  const better = honest({ ...BLOCKED, rungs: { ...BLOCKED.rungs, payment: 25 } }, 2);
  const [{ title, rows }] = outlineOf(await diffFiles(honest(), better)).sections;
  assert.equal(title, 'Why the score stayed');
  assert.deepEqual(
    rows.map(({ sign, remark }) => [sign, remark]),
    [
      ['+5', 'Prepaid credit → Free at this volume'],
      ['−5', 'A earned 61, capped at 59; B earned 66, capped at 59'],
    ],
  );
});
