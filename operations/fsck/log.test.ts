import assert from 'node:assert/strict';
import { test } from 'node:test';
import { runIdOf } from '../../schema/cid.ts';
import { createPublisher } from '../../test/support/publisher.ts';
import { TIME } from '../../test/support/signing.ts';
import { fsck } from '../fsck.ts';
import { purgeFile } from '../purge.ts';
import { findLogDamage } from './log.ts';

const early = await createPublisher(1, 2);
const base = early.fork();
const runs = [...early.runs, await base.add(3), await base.add(4)];
const since = await base.checkpoint();

async function faultsAfter(sql, publisher = base.fork(), options = {}) {
  publisher.tamper(sql);
  const { damage } = await fsck({ store: publisher.store, ...options });
  return damage
    .filter(({ kind }) => kind === 'log')
    .map(({ code, run }) => (run ? `${code} ${runs.indexOf(run)}` : code));
}

test('a run removed, added or reordered behind the log is found, and named', async () => {
  assert.deepEqual(await faultsAfter('DELETE FROM runs WHERE seq = 2'), ['run-removed 1']);
  assert.deepEqual(await faultsAfter('UPDATE runs SET seq = 9 WHERE seq = 2'), ['run-reordered 2']);
  const copy = `ATTACH '${base.path('.probeseal/probeseal.db')}' AS other; INSERT INTO runs SELECT * FROM other.runs WHERE seq = 3`;
  assert.deepEqual(await faultsAfter(copy, early.fork()), ['run-added 2']);
});

test('an entry or hash that was changed, moved or removed is found', async () => {
  const swap =
    'UPDATE log SET position = position + 10 WHERE position < 2; UPDATE log SET position = 11 - position WHERE position > 9';
  const cases = [
    ["UPDATE log SET leaf = replace(leaf, 'time 2', 'time 1') WHERE position = 1", ['hash 1']],
    ["UPDATE log SET leaf = 'nonsense' WHERE position = 1", ['hash', 'entry', 'run-added 1']],
    [swap, ['hash 1', 'hash 0', 'run-reordered 0']],
    ['DELETE FROM log WHERE position = 1; DELETE FROM runs WHERE seq = 2', ['entry']],
    ['DELETE FROM log WHERE position = 3; DELETE FROM runs WHERE seq = 4', ['entry']],
    [
      'DELETE FROM log WHERE position = 1; DELETE FROM runs WHERE seq = 2; DELETE FROM log_nodes WHERE level = 0 AND position = 1',
      ['entry'],
    ],
    ['UPDATE log_nodes SET hash = zeroblob(32) WHERE level = 1 AND position = 0', ['hash']],
    ['DELETE FROM log_nodes WHERE level = 2', ['hash']],
  ];
  for (const [sql, expected] of cases) assert.deepEqual(await faultsAfter(sql), expected, sql);
});

test('--since passes on a log that has grown, and finds one that was cut short, forked or replaced', async () => {
  const [grown, forked] = [base.fork(), early.fork()];
  await grown.add(5);
  for (const seed of [4, 3, 5]) await forked.add(seed);
  const cases = [
    [base, []],
    [grown, []],
    [early.fork(), ['cut-short']],
    [forked, ['forked']],
    [await createPublisher(1), ['other-log']],
  ];
  for (const [publisher, expected] of cases) {
    assert.deepEqual(await faultsAfter('', publisher), []);
    assert.deepEqual(await faultsAfter('', publisher, { since }), expected);
  }
});

test('purged bytes that are back are found, and purging again removes them', async () => {
  const publisher = base.fork();
  const purge = () => purgeFile(runs[0], '02-ping.err', { store: publisher.store, reason: 'a cookie' });
  await purge();
  assert.deepEqual(await faultsAfter("UPDATE objects SET bytes = x'41' WHERE erased", publisher), ['purge-undone 0']);
  await purge();
  assert.deepEqual(await faultsAfter('', publisher), []);
});

test('a log of several pages is replayed to the same root', async () => {
  await base.fork().open((store) => {
    const run = runIdOf(new Uint8Array());
    store.database.write(() => {
      for (let count = 0; count < 1100; count++)
        store.log.append({ kind: 'retract', run, time: TIME, reason: `${count}` });
    });
    assert.deepEqual(findLogDamage(store, store.log.state()), []);
    assert.equal([...store.log.range(2, 1103)].length, 1101);
  });
});
