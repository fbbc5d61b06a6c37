import assert from 'node:assert/strict';
import { test } from 'node:test';
import { resolveRun } from '../store/sqlite/resolve.ts';
import { createPublisher } from '../test/support/publisher.ts';
import { codesOf, findingOf, sha256 } from '../test/support/runs.ts';
import { audit } from './audit.ts';
import { exportBundle } from './export.ts';
import { fsck } from './fsck.ts';
import { retractRun } from './retract.ts';

const base = await createPublisher(1, 2);
const [run, successor] = base.runs;
const retract = ({ store }, reference, options) => retractRun(reference, { store, ...options });

test('a retracted run keeps its id and evidence, and is incomplete in its store and in any new bundle', async () => {
  const publisher = base.fork();
  const { store, sign, keys, path } = publisher;
  await retract(publisher, run, { reason: 'wrong account', supersededBy: successor.slice(0, 20) });
  await exportBundle(run, path('plain.car'), { store });
  await exportBundle(run, path('signed.car'), { store, sign });
  const reports = [
    await audit(run, { store }),
    await audit(path('plain.car')),
    await audit(path('signed.car'), { keys }),
  ];
  for (const report of reports) {
    assert.deepEqual([report.run, report.outcome, codesOf(report)], [run, 'incomplete', []]);
    assert.match(findingOf(report, 'log.retracted').message, new RegExp(`superseded by ${successor}: wrong account`));
  }
  assert.deepEqual((await fsck({ store })).damage, []);
});

test('@latest passes over a retracted run', async () => {
  const publisher = base.fork();
  const entry = await retract(publisher, 'quillbase@latest', { reason: 'a flaky network' });
  const latest = await publisher.open((store) => resolveRun(store, 'quillbase@latest'));
  assert.deepEqual([entry.run, latest].sort(), [run, successor].sort());
});

test('the same retraction is logged once, even by two commands at once; one that says more is logged again', async () => {
  const publisher = base.fork();
  const both = await Promise.all([1, 2].map(() => retract(publisher, run, { reason: 'wrong' })));
  assert.deepEqual(both.map(({ added, index }) => `${index} ${added}`).sort(), ['2 false', '2 true']);
  assert.equal((await retract(publisher, run, { reason: 'wrong', supersededBy: successor })).index, 3);
});

test('a successor must be another stored run that stands, and a reason must be given', async () => {
  const publisher = base.fork();
  await retract(publisher, successor, { reason: 'wrong' });
  const cases = [
    [
      { reason: 'wrong', supersededBy: run },
      { code: 'usage', message: /itself/ },
    ],
    [
      { reason: 'wrong', supersededBy: successor },
      { code: 'usage', message: /is retracted/ },
    ],
    [{ reason: 'wrong', supersededBy: 'nothing' }, { code: 'not-found' }],
    [{ reason: `leaked ghp_${sha256('a token').slice(0, 36)}` }, { code: 'secret' }],
    [{ reason: '' }, { code: 'usage', message: /--reason/ }],
  ];
  for (const [options, error] of cases) await assert.rejects(retract(publisher, run, options), error);
  assert.equal(await publisher.open(({ log }) => log.size), 3);
});
