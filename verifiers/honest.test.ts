// An honest run never fails, however it was saved.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { auditFiles, BLOCKED, COMPLETED, checkOf, codesOf, createRandom, honest } from '../test/support/runs.ts';
import { FORMS, saveAs } from '../test/support/saved-forms.ts';

const RUNS = 500;
/** These two change more than the saving: the length of a body, and the presence of a binary file. */
const WARNINGS = { 'pretty-printed bodies': ['steps.size'], 'stray and empty files': ['redaction.unscanned'] };

const digest = (report) => ({
  outcome: report.outcome,
  score: report.score,
  errors: codesOf(report),
  checks: report.checks.map(({ id, status }) => `${id} ${status}`),
  steps: checkOf(report, 'steps').summary,
});

for (const form of FORMS) {
  test(`a run saved with ${form} gives the clean run's result`, async () => {
    const files = honest(COMPLETED);
    const saved = saveAs(files, [form]);
    assert.notDeepEqual(saved, files);
    const report = await auditFiles(saved);
    assert.deepEqual(digest(report), digest(await auditFiles(files)));
    const expected = WARNINGS[form] ?? [];
    assert.deepEqual([...new Set(codesOf(report, 'warning'))], expected);
  });
}

test(`${RUNS} seeded runs, each saved in several forms at once, are all verified`, async () => {
  const unverified = [];
  for (let seed = 0; seed < RUNS; seed++) {
    const g = createRandom(`honest:${seed}`);
    const some = (items, odds) => items.filter(() => g.int(odds) === 0);
    const facts = {
      ...(g.int(2) ? BLOCKED : COMPLETED),
      day: g.int(730),
      pages: g.int(25) === 0 ? 1 : 0,
      bonuses: some(['permissive-tos', 'security-posture'], 2),
      refused: some(['telemetry', 'errors', 'cdn'], 3),
      balanceStatus: g.int(2) ? 200 : 403,
    };
    const forms = [FORMS[seed % FORMS.length], ...some(FORMS, 5)];
    const report = await auditFiles(saveAs(honest(facts, seed), forms));
    const gaps = report.checks.filter(({ status }) => status === 'fail' || status === 'unchecked');
    if (gaps.length > 0) unverified.push(`seed ${seed} (${forms}): ${gaps.map(({ id }) => id)} ${codesOf(report)}`);
  }
  assert.deepEqual(unverified.slice(0, 10), []);
});
