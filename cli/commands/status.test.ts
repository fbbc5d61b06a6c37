import assert from 'node:assert/strict';
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PROJECT, scratch, shellIn } from '../../test/support/cli.ts';
import { BLOCKED, COMPLETED, ENTRY, edit, honest, without, writeRun } from '../../test/support/runs.ts';
import { tamper, treeOf } from '../../test/support/stores.ts';

const DAY_MS = 86_400_000;
/** The `day` of a synthetic run that started this many days ago. */
const daysAgo = (days) => Math.floor((Date.now() - Date.UTC(2026, 8, 5)) / DAY_MS) - days;

function indexOf(...runs) {
  const home = scratch();
  const probeseal = shellIn(home);
  const folders = runs.map((files, index) => writeRun(join(home, `r${index}`, 'run'), files));
  const archived = probeseal('archive', ...folders);
  return { probeseal, archived, store: join(home, '.probeseal') };
}

const probe = (slug, facts, days) => honest({ ...facts, slug, day: daysAgo(days) }, `${slug}${days}`);
const { probeseal, store } = indexOf(
  probe('t10', BLOCKED, 2),
  probe('t10', COMPLETED, 20),
  probe('t2', BLOCKED, 90),
  probe('t2', COMPLETED, 60),
  probe('t3', COMPLETED, 9),
  probe('t3', { ...COMPLETED, price: '12.50' }, 3),
  probe('t4', BLOCKED, 45),
);
const namesOf = ({ json }) => json.targets.map(({ target }) => target);
const copy = (from = store) => {
  const to = scratch();
  cpSync(from, to, { recursive: true });
  return to;
};

test("gives each target's latest run and what moved, and says that it read the index", () => {
  const { status, json } = probeseal('status', '--json');
  assert.deepEqual(
    json.targets.map(({ target, score, level, points, regressed }) => [target, score, level, points, regressed]),
    [
      ['t2', 98, 'stated', 39, false],
      ['t3', 98, 'stated', 0, false],
      ['t4', 59, 'stated', null, false],
      ['t10', 59, 'stated', -39, true],
    ],
  );
  assert.deepEqual([status, json.source], [0, 'index']);
  const diff = probeseal('diff', 't10', '--json').json;
  const { run, since, regressions } = json.targets[3];
  assert.deepEqual([run, since, regressions], [diff.to.run, diff.from.run, diff.regressions]);
  const { stdout } = probeseal('status');
  assert.match(stdout, /t10 .* blocked \(sms\) +59 +−39 +stated +regressed: was completed, access 25 → 0/);
  assert.match(stdout, /4 targets: 1 regressed\. From the index/);
});

test('--regressed and --stale filter, and only a regression exits 1', () => {
  const regressed = probeseal('status', '--regressed', '--json');
  assert.deepEqual([regressed.status, namesOf(regressed)], [1, ['t10']]);
  const stale = probeseal('status', '--stale', '30d', '--json');
  assert.deepEqual([stale.status, namesOf(stale)], [0, ['t2', 't4']]);
  const both = probeseal('status', '--stale', '4w', '--regressed');
  assert.deepEqual([both.status, both.stdout.split('.')[0]], [0, '0 of 4 targets regressed and stale']);
  for (const age of ['30', '6m', 'soon', '-1d']) assert.equal(probeseal('status', '--stale', age).status, 2, age);
});

test('a retracted run is passed over, and a target that has no other is named', () => {
  const own = ['--store', copy()];
  for (const target of ['t10', 't4']) probeseal('retract', `${target}@latest`, '--reason', 'A bad probe.', ...own);
  const { status, stdout, stderr } = probeseal('status', '--regressed', ...own);
  assert.deepEqual([status, stdout.split('.')[0]], [0, '0 of 3 targets regressed']);
  assert.match(stderr, /every run is retracted or repeats another: t4/);
});

test('a latest run that has lost its verdict does not pass for one that kept it', () => {
  const header = honest({ ...BLOCKED, day: 1 }, 2)['transcript.md'].split('| Verdict')[0];
  const bare = { 'transcript.md': header };
  const { status, json } = indexOf(honest(), bare).probeseal('status', '--regressed', '--json');
  assert.deepEqual([status, json.undecided], [3, ['quillbase']]);
});

test('--verify finds damage and a falsified index, which the index alone cannot', () => {
  assert.equal(probeseal('status', '--verify').stderr, '');
  const falsified = copy();
  tamper(falsified, "UPDATE run_index SET score = 100 WHERE target = 't4'");
  assert.equal(probeseal('status', '--verify', '--json', '--store', falsified).json.outdated.length, 1);

  const damaged = copy();
  const [{ sha256 }] = probeseal('show', 't4@latest', '--json').json.files.filter(({ role }) => role === 'entry');
  tamper(damaged, "UPDATE objects SET bytes = x'00' WHERE sha256 = ?", sha256);
  assert.equal(probeseal('status', '--store', damaged).status, 0);
  const { status, stdout, stderr } = probeseal('status', '--verify', '--store', damaged);
  assert.equal(status, 1);
  assert.match(stdout, /t4 .* failed[\s\S]*audited just now/);
  assert.match(stderr, /is failed, and the index says verified/);
});

test('an altered snapshot is not believed, and fsck reports it', () => {
  const own = ['--store', copy()];
  assert.ok(tamper(own[1], `UPDATE run_snapshots SET snapshot = replace(snapshot, '"score":59', '"score":99')`) > 0);
  const { json } = probeseal('status', '--json', ...own);
  assert.deepEqual([json.targets[3].score, json.unindexed.length], [59, 3]);
  assert.equal(probeseal('fsck', '--json', ...own).json.damage[0].kind, 'index');
});

test('a store of version 1 is read from its evidence, and is not written to', () => {
  const old = copy(join(PROJECT, 'test/golden/v1/store'));
  const before = treeOf(old);
  const { status, stdout, stderr } = probeseal('status', '--csv', '--store', old);
  assert.equal(status, 0);
  assert.match(stderr, /"probeseal reindex" adds them/);
  assert.match(probeseal('list', '--csv', '--store', old).stdout, /,blocked,sms,59,/);
  assert.deepEqual(treeOf(old), before);
  probeseal('reindex', '--store', old);
  const again = probeseal('status', '--csv', '--store', old);
  assert.deepEqual([again.stdout, again.stderr.includes('warning')], [stdout, false]);
});

test('a purge leaves nothing of the file in a snapshot', () => {
  const own = indexOf(edit(honest(), ENTRY, 'kind: sms', 'kind: a-private-matter'));
  const holds = () => readFileSync(join(own.store, 'probeseal.db')).includes('a-private-matter');
  assert.ok(holds());
  own.probeseal('purge', 'quillbase@latest', ENTRY, '--reason', 'It is private.');
  assert.ok(!holds());
});

const recordsOf = ({ stdout }) => {
  const cellsOf = (line) => [...line.matchAll(/(?<=^|,)(?:"[^"]*"|[^,]*)/g)].map(([cell]) => cell);
  const [heading, ...rows] = stdout.trimEnd().split('\n').map(cellsOf);
  return rows.map((row) => Object.fromEntries(heading.map((name, index) => [name, row[index]])));
};

test('the spreadsheets give rungs, blocker and band, and no formula', () => {
  for (const command of [['status'], ['list', '--latest']]) {
    const records = recordsOf(probeseal(...command, '--csv'));
    const { blocker, band, score, 'rung.payment': payment } = records.find(({ target }) => target === 't10');
    assert.deepEqual([records.length, blocker, band, score, payment], [4, 'sms', 'unverified', '59', '20']);
  }
  assert.equal(recordsOf(probeseal('status', '--regressed', '--csv'))[0].points, '-39');
  assert.equal(recordsOf(probeseal('list', '--csv')).length, 7);
  const own = indexOf(edit(honest(), ENTRY, 'kind: sms', 'kind: "=1+1"'));
  assert.equal(recordsOf(own.probeseal('list', '--csv'))[0].blocker, "'=1+1");
  assert.equal(probeseal('list', '--csv', '--json').status, 2);
});

test('list --latest filters the latest runs, and does not find the latest that passes', () => {
  const { runs } = probeseal('list', '--latest', '--verdict', 'blocked', '--json').json;
  assert.deepEqual(
    runs.map(({ target }) => target),
    ['t10', 't4'],
  );
});

test('a corrected run takes the place of its failed first archive', () => {
  const { probeseal, archived } = indexOf(edit(honest(), ENTRY, 'score: 59', 'score: 95'), honest());
  assert.match(archived.stdout, /this run counts in the place of that one/);
  const [failed, corrected] = probeseal('history', 'quillbase', '--json').json.runs;
  assert.deepEqual([failed.outcome, failed.repeats, corrected.repeats], ['failed', corrected.run, null]);
  const [{ run, since, outcome }] = probeseal('status', '--json').json.targets;
  assert.deepEqual([run, since, outcome], [corrected.run, null, 'verified']);
  assert.equal(probeseal('show', 'quillbase@latest', '--json').json.run, corrected.run);
});

test('one that only leaves evidence out does not, and archive gives the command that would make it', () => {
  const forged = edit(honest(), ENTRY, 'score: 59', 'score: 95');
  const { probeseal, archived } = indexOf(forged, without(forged, ENTRY));
  const latest = () => probeseal('status', '--json').json.targets[0].outcome;
  assert.equal(latest(), 'failed');
  const [, command] = /to take its place: probeseal (.*)/.exec(archived.stdout);
  assert.equal(probeseal(...command.split(' ')).status, 0);
  assert.equal(latest(), 'incomplete');
});

test('--stale says that a run has no date, and how to give it one', () => {
  const undated = indexOf({ 'transcript.md': '# Probe transcript — t5\n\nVerdict: blocked\n' }).probeseal;
  const { status, stderr } = undated('status', '--stale', '30d');
  assert.equal(status, 0);
  assert.match(stderr, /for want of a date: t5\. .*`probe\.date`/);
  for (const quiet of [undated('status'), probeseal('status', '--stale', '30d')])
    assert.doesNotMatch(quiet.stderr, /probe\.date/);
});
