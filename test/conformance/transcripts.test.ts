import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { SHARED } from '../support/cli.ts';
import { flatten, unflatten } from '../support/forms.ts';
import { auditFiles, checkOf, codesOf, findingOf, loadFiles } from '../support/runs.ts';

const ANSWERS = {
  stripe: { blocker: 'kyc', payment: 25, sum: 63, bonuses: ['permissive-tos', 'security-posture'], tables: 3 },
  porkbun: { blocker: 'sms', payment: 20, sum: 58, bonuses: ['permissive-tos'], tables: 2 },
};

for (const [slug, { blocker, payment, sum, bonuses, tables }] of Object.entries(ANSWERS)) {
  const given = readFileSync(join(SHARED, `corpus/transcripts/${slug}.md`), 'utf8');
  const rungs = { access: 0, payment, interface: 20, completion: 8, docs: 10 };

  test(`${slug}: re-expanding changes only white space`, () => assert.equal(flatten(unflatten(given)), given.trim()));

  for (const [form, text] of Object.entries({ flattened: given, ordinary: unflatten(given) })) {
    const audit = (transcript = text, options = {}) => auditFiles({ 'transcript.md': transcript }, options);

    describe(`${slug}, ${form}`, () => {
      test('gives its judgement', async () => {
        const { transcript, assessment } = await loadFiles({ 'transcript.md': text });
        assert.equal(transcript.flattened, form === 'flattened');
        assert.equal(transcript.header.length, 13);
        assert.equal(transcript.blocks.filter(({ kind }) => kind === 'table').length, tables);
        assert.equal(assessment.target, slug);
        assert.deepEqual(assessment.judgement, {
          verdict: 'blocked',
          blocker,
          rungs: new Map(Object.entries(rungs)),
          bonuses,
          findings: [],
        });
      });

      test('is incomplete, with no total, and says what to supply', async () => {
        const report = await audit();
        assert.equal(report.outcome, 'incomplete');
        assert.deepEqual(codesOf(report), []);
        assert.deepEqual(report.score, { rungs: sum, total: null, published: null });
        assert.deepEqual(
          ['schema', 'rubric', 'claims', 'score', 'verdict'].map((id) => checkOf(report, id).status),
          ['pass', 'unchecked', 'unchecked', 'unchecked', 'unchecked'],
        );
        assert.match(findingOf(report, 'claims.no-entry').hint, /--entry/);
        assert.match(findingOf(report, 'rubric.missing').hint, /--rubric/);
        assert.match(findingOf(report, 'score.restated').hint, /--restatement/);
      });

      test('agrees with a true entry, and not with another blocker', async () => {
        const { rubric: sha256 } = await audit();
        const withEntry = (kind) => {
          const entry = { slug, verdict: 'blocked', blocker: { kind }, dimensions: rungs, bonuses, rubric: { sha256 } };
          return audit(text, { entry: { path: 'entry.json', bytes: Buffer.from(JSON.stringify(entry)) } });
        };
        assert.equal(checkOf(await withEntry(blocker), 'claims').status, 'pass');
        assert.deepEqual(codesOf(await withEntry(blocker === 'sms' ? 'kyc' : 'sms')), ['claims.blocker']);
      });

      test('fails on a planted lie, but not on a rung that is merely unknown', async () => {
        const errors = async (from, to) => [...new Set(codesOf(await audit(text.replace(from, to))))];
        assert.deepEqual(await errors('| Verdict | `blocked`', '| Verdict | `completed`'), ['claims.verdict']);
        assert.deepEqual(await errors('| $0.00', '| $4.00'), ['claims.overspent']);
        assert.ok((await errors('| access | 0 |', '| access | 25 |')).includes('verdict.condition'));
        assert.deepEqual(await errors('| docs | 10 |', '| docs | 7 |'), []);
      });
    });
  }
}
