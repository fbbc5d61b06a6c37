import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { loadRun } from '../../evidence/load.ts';
import {
  asBundle,
  BLOCKED,
  COMPLETED,
  createRandom,
  ENTRY,
  edit,
  FORMAT_1,
  honest,
  sealFiles,
  withManifest,
  without,
} from '../../test/support/runs.ts';
import { sourceOf } from '../../test/support/tables.ts';
import { auditRun } from '../audit.ts';
import { auditCoreRun, loadForCore } from '../audit-core.ts';

async function both(files, manifest) {
  const source = asBundle(withManifest(await sealFiles(files), manifest));
  return { core: await auditCoreRun(await loadForCore(source, {})), full: await auditRun(await loadRun(source)) };
}

const idsOf = ({ checks }, wanted) => checks.filter(({ status }) => !wanted || status === wanted).map(({ id }) => id);

test("the core's report has the full one's keys, and says what it left out", async () => {
  const { core, full } = await both(honest({ ...BLOCKED, cites: true }));
  assert.deepEqual(Object.keys(core), Object.keys(full));
  assert.deepEqual([core.outcome, core.level, core.score], ['verified', 'evidenced', full.score]);
  assert.ok(!idsOf(core).includes('claims') && !idsOf(core).includes('redaction'));
  assert.match(core.summary, /the transcript and secrets were not checked/);
});

test('the core gives the same checks whatever the transcript says', async () => {
  const [plain, other] = [
    await both(honest()),
    await both(edit(honest(), 'transcript.md', '| access | 0 |', '| access | 9 |')),
  ];
  assert.deepEqual(other.core.checks, plain.core.checks);
  assert.equal(other.full.outcome, 'failed');
});

test('what only a reader could supply is unchecked', async () => {
  const files = honest(COMPLETED);
  const traced = {
    ...without(files, '05-get.json', '05-get.headers'),
    '05-get.txt': files['05-get.headers'] + files['05-get.json'],
  };
  const { core, full } = await both(traced);
  assert.deepEqual([idsOf(core, 'unchecked'), core.outcome, full.outcome], [['task'], 'incomplete', 'verified']);
  assert.deepEqual(idsOf((await both(without(files, ENTRY))).core, 'unchecked'), [
    'rubric',
    'score',
    'verdict',
    'task',
  ]);
});

test('the core prints no secret that a bundle holds in clear', async () => {
  const token = ['ghp', createRandom('core').alnum(36)].join('_');
  const run = await loadForCore(sourceOf(edit(honest(COMPLETED), '05-get.json', 'ACTIVE', token)), {});
  const printed = JSON.stringify(await auditCoreRun(run));
  assert.match(printed, /the stored value is/);
  assert.ok(!printed.includes(token.slice(-20)));
});

test('a check that the core fails, the full audit fails too', async () => {
  const runs = [
    honest(),
    honest(COMPLETED),
    honest({ ...BLOCKED, cites: true }),
    honest({ ...COMPLETED, cites: true }),
  ];
  const pick = (list, at) => list[at % list.length];
  const inEntry = (change) => (files, at) => {
    const lines = files[ENTRY]?.split('\n');
    return lines
      ? {
          ...files,
          [ENTRY]: lines.flatMap((line, index) => (index === at % lines.length ? change(line) : line)).join('\n'),
        }
      : files;
  };
  const inStep = (change) => (files, at) => {
    const path = pick(
      Object.keys(files).filter((name) => /^0[357]-/.test(name)),
      at,
    );
    return { ...files, ...change(path, files[path]) };
  };
  const changes = [
    inEntry(() => []),
    inEntry((line) => line.replace(/\b\d\d?$/, '15').replace('false', 'true')),
    (files, at) => without(files, pick(Object.keys(files), at)),
    inStep((path, text) => ({ [path]: text.replace('false', 'true').replace(' 200 \r', ' 500 \r') })),
    inStep((path, text) => ({ [path]: `HTTP/2 200\r\n\r\n${text}` })),
    inStep((path, text) => ({ [path]: `${text}05-get http=200 time=0.1s size=1\n` })),
    inStep((path) => ({ [`retry/${path}`]: '{}' })),
  ];
  const edits = fc.array(fc.tuple(fc.constantFrom(...changes), fc.nat(1000)), { minLength: 1, maxLength: 3 });
  const seen = new Set();
  await fc.assert(
    fc.asyncProperty(
      fc.constantFrom(...runs),
      edits,
      fc.constantFrom(undefined, FORMAT_1),
      async (run, chosen, manifest) => {
        const { core, full } = await both(
          chosen.reduce((files, [change, at]) => change(files, at), run),
          manifest,
        );
        seen.add(core.outcome);
        assert.deepEqual(
          idsOf(core, 'fail').filter((id) => !idsOf(full, 'fail').includes(id)),
          [],
        );
      },
    ),
    { seed: 14, numRuns: 120 },
  );
  assert.equal(seen.size, 3);
});
