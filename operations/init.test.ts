import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { writeRun } from '../examples/synthetic-run.mjs';
import { scratch } from '../test/support/cli.ts';
import { CHECKLIST, ownRepository, passOrFail, SHAPES } from '../test/support/own-shapes.ts';
import { honest, sha256 } from '../test/support/runs.ts';
import { audit } from './audit.ts';
import { exportBundle } from './export.ts';
import { init } from './init.ts';
import { rescore } from './rescore.ts';

const [MAPS, LISTS] = Object.values(SHAPES);
const codes = ({ checks }) => checks.flatMap(({ findings }) => findings.map(({ code }) => code));

async function initialised(shape, score) {
  const home = writeRun(scratch(), ownRepository(shape, score));
  const result = await init(home);
  const [profile, run] = [join(home, 'probeseal.yaml'), join(home, 'runs/quillbase')];
  const guessed = readFileSync(profile, 'utf8');
  const under = (from, to) => {
    assert.notEqual(guessed.replace(from, to), guessed, `the profile has no ${from}`);
    writeFileSync(profile, guessed.replace(from, to));
    return audit(run);
  };
  return { home, result, profile, run, guessed, under };
}

for (const [name, shape] of Object.entries(SHAPES)) {
  test(`${name}: incomplete before init, and then verified, also as a bundle and by the core`, async () => {
    const before = await audit(join(writeRun(scratch(), ownRepository(shape)), 'runs/quillbase'));
    assert.equal(before.outcome, 'incomplete');
    assert.match(JSON.stringify(before), /probeseal init/);

    const { result, run, guessed } = await initialised(shape);
    assert.deepEqual(result.missing, []);
    const bundle = join(scratch(), 'run.car');
    await exportBundle(run, bundle);
    for (const core of [false, true]) {
      const { outcome, score, blocker, profile } = await audit(bundle, { core });
      assert.deepEqual([outcome, score.total, blocker, profile], ['verified', 59, 'sms', sha256(guessed)]);
    }
  });

  test(`${name}: a raised score fails, and gets the same profile`, async () => {
    const [raised, honest] = [await initialised(shape, 61), await initialised(shape)];
    assert.equal(raised.guessed, honest.guessed);
    assert.ok(codes(await audit(raised.run)).includes('score.mismatch'));
    assert.ok(codes(await raised.under(/ +cap\.points.*\n/, '')).includes('score.unused'));
    assert.notEqual((await raised.under('- completed', '- blocked')).outcome, 'verified');
  });
}

test('no pointer lifts the cap', async () => {
  const { under } = await initialised(MAPS, 60);
  assert.ok(codes(await under('/caps/*/max', '/verification_line')).includes('score.unused'));
  const uncapped = await initialised(MAPS, 61);
  const disguises = ['version: /caps/unverified/max', 'findings.name: /caps/*#\n    findings.points: /caps/*/max'];
  for (const disguise of disguises)
    assert.equal((await uncapped.under(/cap\.points.*/, disguise)).outcome, 'incomplete', disguise);
  assert.equal((await uncapped.under('score: /score', 'score: /dimensions/docs')).outcome, 'failed');
});

test('a pointer that does not fit is named with its line and what the file has there', async () => {
  const { under, guessed } = await initialised(LISTS);
  const messageUnder = async (from, to) => {
    const report = await under(from, to);
    assert.equal(report.outcome, 'incomplete');
    return report.checks.find(({ id }) => id === 'schema').findings[0].message;
  };
  const line = guessed.split('\n').findIndex((text) => text.includes('/result/finalScore')) + 1;
  assert.match(
    await messageUnder('/result/finalScore', '/result/status'),
    new RegExp(
      `^probeseal.yaml:${line}: .score. points to /result/status, where services/quillbase/service.json:\\d+ has "blocked": .*whole number`,
    ),
  );
  assert.match(
    await messageUnder('/result/finalScore', '/result/gone'),
    /points to \/result\/gone, where \S+ has nothing$/,
  );
  assert.doesNotMatch(JSON.stringify(await under('/passThreshold', '/gone')), /probeseal init/);
  assert.match(await messageUnder('/passThreshold', '/criteria'), /has a list: a cap must be a whole number$/);
});

test('a profile holds no number and no unknown key', async () => {
  const { under } = await initialised(MAPS);
  for (const [to, detail] of [
    ['cap.points: 100', /must be/],
    ['cap.point: /x', /unknown key `cap.point`/],
  ]) {
    await assert.rejects(
      under(/cap\.points.*/, to),
      ({ code, details }) => code === 'invalid' && /^line \d+: /.test(details[0]) && detail.test(details[0]),
    );
  }
});

test("the auditor's profile governs in place of the sealed one", async () => {
  const { home, run, guessed, under } = await initialised(LISTS, 60);
  assert.equal((await under('cap: below', 'cap: value')).outcome, 'verified');
  const [bundle, profile] = [join(home, 'run.car'), join(home, 'mine.yaml')];
  await exportBundle(run, bundle);
  writeFileSync(profile, guessed);
  const report = await audit(bundle, { profile });
  assert.deepEqual([report.outcome, report.profile], ['failed', sha256(guessed)]);
});

test("a profile in the run's own folder draws in nothing from outside", async () => {
  const { home, guessed } = await initialised(LISTS);
  const other = writeRun(scratch(), { ...ownRepository(LISTS), 'runs/quillbase/probeseal.yaml': guessed });
  assert.equal((await audit(join(other, 'runs/quillbase'))).score.published, null);
  await assert.rejects(init(home), { code: 'exists' });
});

test('what init cannot find is marked, and an empty folder gets no profile', async () => {
  const { result, guessed } = await initialised({
    ...MAPS,
    entry: (facts) => ({ ...MAPS.entry(facts), score: undefined }),
  });
  assert.deepEqual(result.missing, ['`score` was not found in the entries']);
  assert.match(guessed, /# score: not found/);
  const empty = scratch();
  assert.equal((await init(empty)).missing.length, 2);
  assert.ok(!existsSync(join(empty, 'probeseal.yaml')));
});

test('files in our own shape verify under their guessed profile too', async () => {
  const home = writeRun(scratch(), honest());
  assert.deepEqual((await init(home)).missing, []);
  assert.match(readFileSync(join(home, 'probeseal.yaml'), 'utf8'), /cap.points: \/verdicts\/\S+\/cap\n/);
  assert.deepEqual(codes(await audit(home)), ['redaction.live-secrets']);
});

test("an index that keeps no blockers is not taken to deny the transcript's", async () => {
  const { run } = await initialised({ ...MAPS, entry: (facts) => ({ ...MAPS.entry(facts), blockers: undefined }) });
  const [full, core] = [await audit(run), await audit(run, { core: true })];
  assert.deepEqual([full.outcome, full.blocker, core.outcome], ['verified', 'sms', 'verified']);
  const denied = await initialised({ ...MAPS, entry: (facts) => ({ ...MAPS.entry(facts), blockers: [] }) });
  const report = await denied.under('    score:', '    blocker.kind: /blockers/*/kind\n    score:');
  assert.ok(codes(report).includes('claims.blocker'));
});

test('a profile that leaves out what the rubric requires does not verify', async () => {
  const extras = LISTS.rubric.extras.map((extra) => ({ ...extra, proof: [{ step: '02-ping', status: 418 }] }));
  const { run, under } = await initialised({ ...LISTS, rubric: { ...LISTS.rubric, extras } });
  assert.ok(codes(await audit(run)).includes('basis.condition-false'));
  const report = await under(/ +bonuses\.requires.*\n/, '');
  assert.deepEqual([report.outcome, codes(report).includes('basis.unused')], ['incomplete', true]);
});

async function passOrFailIndex(files = passOrFail()) {
  const home = writeRun(scratch(), files);
  const result = await init(home);
  const profile = join(home, 'probeseal.yaml');
  const holm = (options) => audit(join(home, 'raw/holm'), { transcript: join(home, 'diaries/holm.md'), ...options });
  return { result, profile, guessed: readFileSync(profile, 'utf8'), holm };
}

test('pins are told apart by what they pin, and a pass-or-fail rubric may score 0', async () => {
  const site = JSON.stringify({ origin: 'a', root: '', targets: [], runs: [sha256(passOrFail()['diaries/holm.md'])] });
  for (const rubric of [undefined, { tests: { timetable: 30, booking: 70 } }]) {
    const { result, profile, guessed, holm } = await passOrFailIndex({
      ...passOrFail(rubric),
      'site/index.json': site,
    });
    assert.deepEqual(
      result.layouts.map((layout) => layout.in),
      ['ports', 'method.json'],
    );
    assert.match(guessed, /rubric.sha256: \/method\/digest\n +transcript.sha256: \/diary\/digest/);
    for (const core of [false, true]) {
      const { outcome, score, checks } = await holm({ core });
      assert.deepEqual([outcome, score.total], ['verified', 30]);
      assert.match(checks.find(({ id }) => id === 'score').details[0], /every dimension may also score 0/);
    }
    writeFileSync(profile, guessed.replace('zero: true', 'zero: false'));
    const [finding] = (await holm()).checks.find(({ id }) => id === 'score').findings;
    assert.equal(finding.code, 'score.off-ladder');
    assert.match(finding.hint, /zero: true/);
  }
});

test('the rule `zero` allows no other number, and is not guessed for ladders', async () => {
  const { holm } = await passOrFailIndex(passOrFail(undefined, { holm: ['stopped', 35] }));
  assert.ok(codes(await holm()).includes('score.off-ladder'));
  assert.doesNotMatch((await initialised(LISTS)).guessed, /zero/);
});

test('a word for a pass that no file has is never written in silence', async () => {
  const unknown = await passOrFailIndex();
  assert.match(unknown.result.missing.join('|'), /^the entries give `stopped` and `booked`: list under `passed`[^|]*$/);
  assert.match(unknown.guessed, /# Check this: .*\nrules:\n +passed: \[\]/);
  const { result, guessed } = await initialised(MAPS);
  for (const text of [result.assumed.join(), guessed]) assert.match(text, /`completed` is assumed/);
  assert.deepEqual((await initialised(Object.values(SHAPES)[2])).result.assumed, []);
});

test('a rubric that cannot be read gets a template, and the pin and the marks are still found', async () => {
  const { result, guessed } = await passOrFailIndex(passOrFail({ timetable: { max: 30 }, booking: { max: 70 } }));
  assert.ok(result.missing.includes('`rungs.points` was not found in the rubrics'));
  assert.match(guessed, /rubric.sha256: \/method\/digest\n.*dimensions.points: \/marks\/\*\n/s);
  assert.match(guessed, /# - in: method.json\n.*# {3}dimensions.name: \/LIST/s);
  const { 'method.json': _, ...others } = passOrFail();
  const files = Object.entries(others).filter(([path]) => !path.startsWith('raw/'));
  assert.match((await passOrFailIndex(Object.fromEntries(files))).guessed, /rubrics:\n +# A layout looks like this/);
});

test("cited evidence is not taken for the rungs, nor one verdict's flags for the verdicts", async () => {
  const because = { access: [{ step: '02-ping', status: 200 }] };
  for (const name of Object.keys(MAPS.rubric.dimensions)) because[name] = because.access;
  const { result, guessed } = await initialised({
    ...MAPS,
    rubric: { ...MAPS.rubric, verdicts: { booked: { task_passed: true }, blocked: {} } },
    entry: (facts) => ({ because, ...MAPS.entry(facts) }),
  });
  assert.match(guessed, /dimensions.points: \/dimensions\/\*\n/);
  assert.doesNotMatch(`${guessed}${result.rules}`, /task.passed`|\/verdicts\/booked/);
});

test('a pass carries over to a rubric that gives it other points', async () => {
  const { 'diaries/holm.md': diary, ...files } = passOrFail();
  const next = JSON.stringify(CHECKLIST).replace('30', '45').replace('70', '55');
  const home = writeRun(scratch(), { ...files, 'raw/holm/diary.md': diary, 'next.json': next });
  await init(home);
  const { runs } = await rescore(join(home, 'raw/holm'), { rubric: join(home, 'next.json') });
  assert.deepEqual([runs[0].from, runs[0].to], [30, 45]);
});

test("a probe's date is known by its key or by the transcript's path, and no other date is taken for it", async () => {
  const transcript = honest()['transcript.md'];
  const dateWith = async (members) => {
    const entry = { vendor: 'acme', outcome: 'done', diary: sha256(transcript), scale: sha256('{}'), ...members };
    const files = { 'cards/acme.json': JSON.stringify(entry), 'runs/2026-09-05/notes.md': transcript };
    const { layouts } = await init(writeRun(scratch(), files));
    return layouts[0].fields.find(({ field }) => field === 'probe.date')?.pointer;
  };
  assert.equal(await dateWith({ added: '2025-01-01', day: '2026-09-06' }), '/day');
  assert.equal(await dateWith({ added: '2025-01-01', visit: '2026-09-05' }), '/visit');
  assert.equal(await dateWith({ added: '2025-01-01' }), undefined);
});
