import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { writeRun } from '../../examples/synthetic-run.mjs';
import { probeseal, scratch } from '../../test/support/cli.ts';
import { INDEXES, madeUp } from '../../test/support/made-up-indexes.ts';
import { sha256 } from '../../test/support/runs.ts';
import { audit } from '../audit.ts';
import { init } from '../init.ts';

const [WORDY, GROUPED, LISTED, FLAT] = Object.values(INDEXES);
const checkOf = ({ checks }, name) => checks.find(({ id }) => id === name);

async function initialised(index, options) {
  const { files, runs } = madeUp(index, options);
  const home = writeRun(scratch(), files);
  const result = await init(home);
  const profile = join(home, 'probeseal.yaml');
  const audits = () => Promise.all(runs.map(({ folder }) => audit(join(home, folder))));
  const edit = (change) => writeFileSync(profile, change(readFileSync(profile, 'utf8')));
  const text = result.profile && readFileSync(profile, 'utf8');
  return { home, files, runs, result, text, audits, edit };
}

const outcomes = (reports) => reports.map(({ outcome }) => outcome);
/** The first target passed, and has no `pass_when` to show it. */
const HONEST = ['incomplete', 'verified', 'verified'];
const UNCHECKED = ['incomplete', 'incomplete', 'incomplete'];

for (const [name, index] of Object.entries(INDEXES)) {
  test(`${name}: with no pins, init names each digest and writes nothing`, async () => {
    const { home, files, runs, result } = await initialised(index, { pinned: false });
    const pin = (entry, of, file) => ({ entry, of, file, sha256: sha256(files[file]) });
    assert.deepEqual(
      result.pins,
      runs.flatMap((run) => [
        pin(run.entryPath, 'rubric', run.rubricPath),
        pin(run.entryPath, 'transcript', run.transcriptPath),
      ]),
    );
    assert.ok(!existsSync(join(home, 'probeseal.yaml')));
  });

  if (index === FLAT) continue;
  test(`${name}: one layout reads every run, whatever score is published`, async () => {
    const { runs, result, text, audits } = await initialised(index);
    assert.deepEqual([result.missing, result.layouts.length], [[], 2]);
    const reports = await audits();
    assert.deepEqual(outcomes(reports), HONEST);
    assert.deepEqual(
      reports.map(({ target, score }) => [target, score.total]),
      runs.map(({ slug, score }) => [slug, score]),
    );
    assert.equal((await initialised(index, { raise: 1 })).text, text);
  });
}

test('the digests that the command prints can be pasted into an entry', async () => {
  const { files, runs } = madeUp(GROUPED, { pinned: false });
  const cwd = writeRun(scratch(), files);
  const { stdout, status } = probeseal(['init'], { cwd });
  assert.equal(status, 3);
  for (const { entryPath } of runs) {
    const lines = stdout.split(`${entryPath}\n`)[1].split('\n').slice(0, 2);
    writeFileSync(join(cwd, entryPath), files[entryPath] + lines.map((line) => line.trim()).join('\n'));
  }
  assert.deepEqual((await init(cwd)).missing, []);
  assert.equal((await audit(join(cwd, runs[1].folder))).outcome, 'verified');
});

test('no digest is offered where two files fit equally well', async () => {
  const { files } = madeUp(LISTED, { pinned: false });
  const twins = { 'db/next.json': `${files['db/scheme.json']}\n`, 'drafts/alder/log.md': '# Another' };
  const { pins } = await init(writeRun(scratch(), { ...files, ...twins }));
  assert.deepEqual(
    pins.slice(0, 4).map(({ file }) => file),
    [null, null, null, 'logs/birch/log.md'],
  );
});

test('bands are known by their use, and a pass by its lack of a blocker', async () => {
  const { text, result } = await initialised(WORDY);
  assert.match(text, /bands.from: \/ribbons\/\*\n/);
  assert.match(result.assumed.join(), /^`DELIVERED` is assumed/);
});

test('points that could be added or taken away fail no run, and the layout works once it says which', async () => {
  const { result, audits, edit } = await initialised(FLAT);
  assert.match(result.missing[0], /points at \/sweeteners\/\*: say whether/);
  assert.deepEqual(
    result.layouts.map((layout) => layout.in),
    ['', 'RULES.yml'],
  );
  assert.deepEqual(outcomes(await audits()), UNCHECKED);
  edit((text) =>
    text
      .replace(/^ {2}# (?=- | {2})/gm, '  ')
      .replace('    score:', '    bonuses.name: /tags/*\n$&')
      .replace('    cap.points:', '    bonuses.name: /sweeteners/*/tag\n    bonuses.points: /sweeteners/*/plus\n$&'),
  );
  assert.deepEqual(outcomes(await audits()), HONEST);
});

test('rungs and bonuses may share one list', async () => {
  const entry = (facts) => {
    const { status, ...rest } = GROUPED.entry(facts);
    const checks = [...status.checks, ...facts.bonuses.map((ref) => ({ ref, award: 1 }))];
    return { ...rest, status: { ...status, checks, credits: undefined } };
  };
  assert.deepEqual(outcomes(await (await initialised({ ...GROUPED, entry })).audits()), HONEST);
});

test('a guess that the rubric contradicts is not written, and fails no run', async () => {
  const withRungs = (change) => ({
    ...WORDY,
    entry: (facts) => WORDY.entry({ ...facts, rungs: facts.rungs.flatMap(change) }),
  });
  for (const [field, index] of Object.entries({
    'dimensions.name': withRungs((rung, at) => (at > 0 ? [] : rung)),
    'dimensions.points': withRungs((rung) => ({ ...rung, points: rung.at })),
    verdict: { ...GROUPED, rubric: { ...GROUPED.rubric, outcomes: ['passed', 'failed'] } },
  })) {
    const { result, text, audits } = await initialised(index);
    assert.ok(text.includes(`# ${field}: not found`), field);
    assert.match(result.missing.join('\n'), new RegExp(`is not written as .${field}.`));
    assert.deepEqual(outcomes(await audits()), UNCHECKED, field);
  }
});

test('a score that fails under a profile has a hint that names the profile', async () => {
  for (const [from, to] of [
    ['/status/score', '/metadata/generation'],
    ['/status/checks/*/award', '/status/checks/*/attempts'],
  ]) {
    const { audits, edit } = await initialised(GROUPED);
    edit((text) => text.replace(from, to));
    const [{ severity, hint }] = checkOf((await audits())[1], 'score').findings;
    assert.equal(severity, 'error');
    assert.match(hint, /check the pointers and rules in probeseal\.yaml/);
  }
});

test("evidence in an index's own form is sent to a file of conditions", async () => {
  const { audits, edit } = await initialised(WORDY);
  edit((text) => text.replace('    score:', '    pass_when: /result/seen\n    because: /sheet/perks/*/seen\n$&'));
  const [report] = await audits();
  assert.match(checkOf(report, 'schema').findings[0].message, /must point to one map .* in a file of conditions$/);
  const [{ message, hint }] = checkOf(report, 'task').findings;
  assert.match(message, /^the condition "\{file\}" could not be tested/);
  assert.match(hint, /take `pass_when` out of the profile and write a file of conditions/);
});
