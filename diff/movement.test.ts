import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BLOCKED, COMPLETED, honest, loadFiles, RUBRIC } from '../test/support/runs.ts';
import { withAudit } from '../verifiers/audit.ts';
import { diffRuns } from './diff.ts';
import { movementBetween } from './movement.ts';
import { repeatsAmong } from './repeats.ts';
import { snapshotOf } from './snapshot.ts';

const brief = (changes) => changes.map(({ kind, subject, how, from, to }) => [kind, subject, how, from, to]);
const kept = ({ run, report }) => JSON.parse(JSON.stringify(snapshotOf(run, report)));

test('snapshots give the same regressions as a diff, and the same changes of the judgement and the hosts', async () => {
  const folders = [
    honest(BLOCKED),
    honest(COMPLETED),
    honest({ ...BLOCKED, blocker: 'kyc', bonuses: [], refused: ['ads'] }),
    honest({ ...COMPLETED, rungs: { ...COMPLETED.rungs, docs: 0 }, rubric: { ...RUBRIC, version: '2.0' } }),
  ];
  const runs = await Promise.all(folders.map(async (files) => withAudit(await loadFiles(files))));
  const kinds = ['verdict', 'blocker', 'score', 'level', 'rubric', 'rung', 'bonus', 'finding', 'egress'];
  for (const a of runs) {
    for (const b of runs) {
      const [moved, diff] = [movementBetween(kept(a), kept(b)), diffRuns(a, b)];
      assert.deepEqual(brief(moved.changes), brief(diff.changes.filter(({ kind }) => kinds.includes(kind))));
      assert.deepEqual([moved.points, moved.regressions], [diff.score.points, diff.regressions]);
    }
  }
  assert.match(movementBetween(kept(runs[1]), kept(runs[0])).regressions[0], /verdict fell from completed to blocked/);
});

test('a transcript counts as its first verified archive, or else as its first', () => {
  const repeats = (...outcomes) =>
    [...repeatsAmong(outcomes.map((outcome, index) => ({ run: `r${index}`, transcript: 't', outcome })))].map((pair) =>
      pair.join('>'),
    );
  assert.deepEqual(repeats('failed', 'verified', 'verified'), ['r0>r1', 'r2>r1']);
  assert.deepEqual(repeats('failed', 'incomplete'), ['r1>r0']);
  assert.deepEqual(repeats('verified', 'failed'), ['r1>r0']);
  const bare = ['a', 'b'].map((run) => ({ run, transcript: null, outcome: 'incomplete' }));
  assert.equal(repeatsAmong(bare).size, 0);
});
