import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { isBelow } from '../../schema/report.ts';
import { auditFiles, BLOCKED, COMPLETED, ENTRY, edit, FORMAT_1, honest, without } from '../../test/support/runs.ts';

const cited = (facts = BLOCKED) => honest({ ...facts, cites: true });
const isRaw = (path) => /^\d/.test(path);
const withoutRaw = (files) => without(files, ...Object.keys(files).filter(isRaw));
const passWhen = (text, files = honest(COMPLETED)) => edit(files, ENTRY, /pass_when:.*/s, `pass_when: [${text}]\n`);

/** Such as "verified evidenced", followed by the codes that `basis` and `task` found. */
async function standing(files, options) {
  const { outcome, level, checks } = await auditFiles(files, options);
  const codes = checks
    .filter(({ id }) => id === 'basis' || id === 'task')
    .flatMap(({ findings }) => findings.map(({ code }) => code));
  return [outcome, level ?? [], ...new Set(codes)].flat().join(' ');
}

test('a run whose every point cites stored bytes is evidenced', async () => {
  assert.equal(await standing(cited(), { strict: true, require: 'evidenced' }), 'verified evidenced');
  assert.equal(await standing(cited(COMPLETED), { require: 'recorded' }), 'incomplete evidenced');
});

test("without its raw files it is incomplete, and without its conditions too it is on the operator's word", async () => {
  const bare = withoutRaw(cited());
  assert.match(await standing(bare), /^incomplete .*basis.condition-unchecked/);
  const stated = edit(bare, ENTRY, /pass_when:.*/s, '');
  assert.equal(await standing(stated), 'verified stated');
  assert.equal(await standing(stated, { require: 'evidenced' }), 'incomplete stated');
});

test('a changed sentence fails the judgements that cite it', async () => {
  assert.equal(
    await standing(edit(cited(), '07-docs.html', 'must verify', 'may verify')),
    'failed basis.condition-false',
  );
});

test('the report says which points cite nothing', async () => {
  const { grounds } = await auditFiles(
    edit(cited(), ENTRY, / {2}payment: \[.*\n {2}interface: \[.*\n/, '  payment: the price list\n'),
  );
  assert.deepEqual(
    [grounds.meaning, grounds.uncited],
    ["on the operator's word: 2 rungs cite no evidence", ['payment', 'interface']],
  );
});

test('evidence for no known judgement leaves the run incomplete, and that for a withheld bonus is tested', async () => {
  assert.equal(await standing(edit(cited(), ENTRY, '  docs: [', '  doc: [')), 'incomplete basis.unknown-judgement');
  const withheld = edit(cited(), ENTRY, 'because:', 'because:\n  security-posture: [{ step: 07-docs, status: 404 }]');
  assert.equal(await standing(withheld), 'failed basis.condition-false');
});

test('conditions may stand in a file of their own', async () => {
  const files = cited(COMPLETED);
  const [conditions] = /pass_when:.*/s.exec(files[ENTRY]);
  const apart = edit(files, ENTRY, conditions, '');
  assert.equal(await standing({ ...apart, 'evidence.yaml': conditions }), 'verified evidenced');
  assert.equal(await standing({ ...files, 'evidence.yaml': 'because: [' }), 'incomplete basis.unreadable');
});

test('in format 1, `because` means nothing', async () => {
  const contradicted = edit(cited(), '07-docs.html', 'must verify', 'may verify');
  assert.equal(await standing(contradicted, { manifest: FORMAT_1 }), 'verified stated');
});

test("a rubric's `requires` holds for every run that is given the rung", async () => {
  const rubric = JSON.parse(
    readFileSync(new URL('../../rubric/shipped/example-requires.json', import.meta.url), 'utf8'),
  );
  const files = cited({ ...BLOCKED, rubric, rungs: { ...BLOCKED.rungs, interface: 12 } });
  const fetched = (status) => {
    const entry = {
      request: { method: 'GET', url: 'https://api.quillbase.test/llms.txt' },
      response: { status, content: { text: '# Docs' } },
    };
    return { ...files, 'browser.har': JSON.stringify({ log: { entries: [entry] } }) };
  };
  assert.equal(await standing(files), 'incomplete basis.condition-unchecked');
  assert.equal(await standing(fetched(200)), 'verified evidenced');
  assert.equal(await standing(fetched(404)), 'failed basis.condition-false');
});

test('conditions that would hold of a task not done leave it incomplete, and only warn in format 1', async () => {
  const weak = [
    passWhen('{ step: 05-get, path: /error, exists: false }'),
    passWhen('{ step: 06-balance, contains: "{" }'),
    without(passWhen('{ step: 06-balance, contains: "{" }'), '06-balance.headers'),
    edit(honest(COMPLETED), ENTRY, 'mode: e2e', 'mode: gate'),
    edit(honest(COMPLETED), 'transcript.md', '`e2e` after `gate`', '`gate`'),
  ];
  for (const files of weak) assert.equal(await standing(files), 'incomplete task.weak');
  assert.equal(await standing(weak[0], { manifest: FORMAT_1 }), 'verified stated task.weak');
  assert.equal(await standing(passWhen('{ step: 06-balance, status: 403, contains: Claim }')), 'verified stated');
});

test('a test that was left without its value is not dropped, except in format 1', async () => {
  for (const key of ['quote', 'header']) {
    const files = passWhen(`{ step: 05-get, status: 200, ${key}: }`);
    assert.equal(await standing(files), 'incomplete task.condition-unchecked', key);
    assert.equal(await standing(files, { manifest: FORMAT_1 }), 'verified stated', key);
  }
});

test('a run whose traffic all went elsewhere is incomplete', async () => {
  const moved = (text) =>
    text.replaceAll('api.quillbase.test', 'api.other.test').replaceAll('telemetry.quillbase', 'telemetry.other');
  const files = Object.fromEntries(Object.entries(honest()).map(([path, text]) => [path, moved(text)]));
  const { outcome, checks } = await auditFiles(edit(files, 'transcript.md', / · API `.*?`/, ''));
  assert.deepEqual(
    [outcome, checks.find(({ id }) => id === 'claims').findings[0].code],
    ['incomplete', 'claims.other-target'],
  );
});

test('removing, masking or renaming what a condition reads never raises the level, and never verifies a false run', async () => {
  const runs = [
    cited(),
    cited(COMPLETED),
    edit(cited(), '07-docs.html', 'must verify', 'may verify'),
    edit(cited(), ENTRY, 'equals: "11.08"', 'equals: "1.08"'),
    edit(cited(COMPLETED), ENTRY, 'equals: ACTIVE', 'not_equals: ACTIVE'),
    edit(
      cited(),
      ENTRY,
      '{ step: 02-ping,',
      '{ step: 02-ping, header: x-api-version, exists: false }, { step: 02-ping,',
    ),
  ];
  const before = await Promise.all(runs.map((files) => auditFiles(files)));
  assert.deepEqual(
    before.map(({ outcome }) => outcome),
    ['verified', 'verified', 'failed', 'failed', 'failed', 'failed'],
  );
  const read = Object.keys(runs[0]).filter((path) => isRaw(path) && runs[0][ENTRY].includes(path.split('.')[0]));
  const harms = [
    (files, path) => [without(files, path)],
    (files, path) => [{ ...without(files, path), [`notes-${path}`]: files[path] }],
    (files, path) => [{ ...without(files, path), [path.replace(/^\d+/, '77')]: files[path] }],
    (files, path, at) => [files, { secrets: [files[path].slice(at % files[path].length).slice(0, 24)] }],
  ];
  const cases = fc.tuple(fc.nat(runs.length - 1), fc.constantFrom(...read), fc.constantFrom(...harms), fc.nat(400));
  await fc.assert(
    fc.asyncProperty(cases, async ([index, path, harm, at]) => {
      const after = await auditFiles(...harm(runs[index], path, at));
      assert.ok(!isBelow(before[index].level, after.level));
      assert.ok(after.outcome !== 'verified' || before[index].outcome === 'verified');
    }),
    { seed: 17, numRuns: 80 },
  );
});
