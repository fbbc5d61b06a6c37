import assert from 'node:assert/strict';
import { appendFileSync, cpSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { platform } from '#platform';
import { archive } from '../../operations/archive.ts';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { judge } from '../../test/support/recorder.ts';
import { writeRun } from '../../test/support/runs.ts';
import { draft } from './draft.ts';
import { finishDraft } from './finish.ts';

const sha256 = (text) => platform.sha256Hex(Buffer.from(text));

const RUBRIC = '{"checks":[{"key":"menu","worth":[0,40]},{"key":"order","worth":[0,60]}]}';
const NOTES = '# acme\n\nOutcome: stopped.\n\nmenu: 40\norder: 0\n';
const CONDITIONS = `pass_when: [{ step: order, path: /placed, equals: true }]
because:
  menu: [{ step: menu, status: 200 }, { step: prices, path: /tea, equals: 2 }]
  order: [{ step: order, status: 403 }]
  blocker: [{ step: order, quote: captcha required }]
`;
// `rubric`, `transcript` and `blocker` are our keys too, with other meanings.
const PROFILE = `entries:
  - in: shops
    reference_task: /task
    transcript.sha256: /transcript
    rubric.sha256: /rubric
    verdict: /outcome
    blocker.kind: /blocker
    score: /points
    dimensions.name: /marks/*#
    dimensions.points: /marks/*
rubrics:
  - { in: scoring.json, dimensions.name: /checks/*/key, rungs.points: /checks/*/worth/* }
rules: { passed: [ordered] }
`;
const ENTRY = {
  task: 'Order tea.',
  outcome: 'stopped',
  blocker: 'captcha',
  points: 40,
  marks: { menu: 40, order: 0 },
  rubric: sha256(RUBRIC),
  transcript: sha256(NOTES),
};
const STEPS = {
  'menu.headers': 'HTTP/1.1 200 OK\r\n\r\n',
  'menu.json': '{"items":["tea"]}',
  'order.headers': 'HTTP/1.1 403 Forbidden\r\n\r\n',
  'order.json': '{"error":"captcha required"}',
  'prices.json': '{"tea":2}',
};
const FACTS = {
  '| Date': '2026-09-05',
  'Real money spent': '$0.00',
  'Human interventions': '0',
  'Secrets carried in': 'none',
};
const JUDGED = { ...FACTS, '> ': 'Order tea.', Verdict: 'stopped', Blocker: 'captcha', '| menu': '40', '| order': '0' };

/** An index in a shape of its own, with one run archived and another to draft. */
async function index() {
  const root = writeRun(scratch(), {
    'probeseal.yaml': PROFILE,
    'scoring.json': RUBRIC,
    'shops/acme.json': JSON.stringify(ENTRY),
  });
  const store = join(root, '.probeseal');
  const first = writeRun(join(root, 'runs/first'), { ...STEPS, 'notes.md': NOTES, 'conditions.yaml': CONDITIONS });
  const { runs } = await archive([first], { store });
  assert.deepEqual([runs[0].outcome, runs[0].level], ['verified', 'evidenced']);
  return { root, store, folder: writeRun(join(root, 'runs/acme'), STEPS), rubric: join(root, 'scoring.json') };
}

async function archived(folder, store) {
  await finishDraft(folder);
  const [{ outcome, level, verdict, score }] = (await archive([folder], { store })).runs;
  return [outcome, level, verdict, score];
}

test("a rubric in the index's shape is drafted by, and the entry verifies beside the profile", async () => {
  const { folder, store, rubric } = await index();
  await draft(folder, { rubric });
  assert.match(
    readFileSync(join(folder, 'transcript.md'), 'utf8'),
    /own word. Those that say the task passed: ordered/,
  );
  judge(folder, JUDGED);
  appendFileSync(join(folder, 'entries/acme.yaml'), CONDITIONS);
  assert.deepEqual(await archived(folder, store), ['verified', 'evidenced', 'stopped', 40]);
});

test('judgements carry over from a run with a profile and a file of conditions, and the gate takes the entry', async () => {
  const { root, folder, store } = await index();
  const { like, todo } = await draft(folder, { like: 'acme@latest', store });
  assert.deepEqual(
    like.judgements.map(({ was, state }) => `${was} ${state}`),
    ['stopped carried', 'captcha carried', '40 carried', '0 carried'],
  );
  assert.deepEqual(todo, ['in the header: date, real money spent, human interventions, secrets carried in']);
  judge(folder, FACTS);
  assert.deepEqual(await archived(folder, store), ['verified', 'evidenced', 'stopped', 40]);

  cpSync(join(folder, 'entries'), join(root, 'entries'), { recursive: true });
  rmSync(join(root, 'shops/acme.json'));
  const { status, json } = shellIn(root)('audit', '--all', '--published', '.', '--store', store, '--json');
  assert.deepEqual([status, json.entries.map(({ file }) => file)], [0, [join('entries', 'acme.yaml')]]);
});

test("outside the repository, the earlier run's profile comes with its rubric", async () => {
  const { store } = await index();
  const folder = writeRun(scratch(), STEPS);
  await draft(folder, { like: 'acme@latest', store });
  assert.equal(readFileSync(join(folder, 'probeseal.yaml'), 'utf8'), PROFILE);
  judge(folder, FACTS);
  assert.deepEqual(await archived(folder, store), ['verified', 'evidenced', 'stopped', 40]);
});

test("--profile is passed on to each next command, and --task-from reads the index's own entry", async () => {
  const { root, rubric } = await index();
  const cwd = writeRun(scratch(), { 'own.yaml': PROFILE });
  const [folder, run] = [writeRun(join(cwd, 'acme'), STEPS), shellIn(cwd)];
  assert.match(run('draft', 'acme', '--rubric', rubric).stderr, /probeseal init.*--profile/);
  const task = join(root, 'shops/acme.json');
  const drafted = run('draft', 'acme', '--rubric', rubric, '--profile', 'own.yaml', '--task-from', task);
  assert.match(drafted.stdout, /Then: probeseal draft acme --finish --profile own.yaml/);
  assert.match(readFileSync(join(folder, 'transcript.md'), 'utf8'), /^> Order tea.$/m);
  const { '> ': _, ...answers } = JUDGED;
  judge(folder, answers);
  assert.match(run('draft', 'acme', '--finish', '--profile', 'own.yaml').stdout, /archive acme --profile own.yaml/);
});

test('a profile that does not fit the rubric is named by its line, and nothing is written', async () => {
  const { root, folder, rubric } = await index();
  writeRun(root, { 'probeseal.yaml': PROFILE.replace('/checks/*/key', '/tests/*/key') });
  await assert.rejects(draft(folder, { rubric }), ({ details }) => /^probeseal.yaml:12: .*\/tests/.test(details[0]));
  assert.ok(!existsSync(join(folder, 'entries')));
});
