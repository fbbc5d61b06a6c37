// One contract for the three things that an audit reads.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { loadRun } from '../evidence/load.ts';
import { exportBundle } from '../operations/export.ts';
import { collect } from '../schema/bytes.ts';
import { runIdOf } from '../schema/cid.ts';
import { validate } from '../schema/generated/validate-report.js';
import { scratch } from '../test/support/cli.ts';
import { codesOf, honest, sha256 } from '../test/support/runs.ts';
import { stored } from '../test/support/stores.ts';
import { auditRun } from '../verifiers/audit.ts';
import { withRuns } from './open.ts';
import { manifestOf } from './verified.ts';

const large = 'a line of a long capture\n'.repeat(50_000);
const files = {
  ...honest(),
  'notes/empty.txt': '',
  'notes/café menu.txt': 'twin',
  'notes/twin.txt': 'twin',
  'large.txt': large,
};

for (const origin of ['folder', 'store', 'bundle']) {
  describe(`a ${origin}`, () => {
    let run = {};
    let reference = '';
    before(async () => {
      run = await stored(files);
      const bundle = join(scratch(), 'run.bin');
      await exportBundle(run.run, bundle, run);
      reference = { folder: run.folder, store: run.run, bundle }[origin];
    });
    const withSource = (use) => withRuns(run, async (runs) => use(await runs.open(reference)));

    test('gives the same run id, which is the hash of its manifest', () =>
      withSource((source) => {
        assert.deepEqual(
          [source.origin, source.id, runIdOf(source.manifestBytes), source.faults],
          [origin, run.run, run.run, []],
        );
      }));

    test('gives every file, as often as asked, and nothing for another', () =>
      withSource(async (source) => {
        const listed = manifestOf(source).files;
        assert.deepEqual(listed.map(({ path }) => path).sort(), Object.keys(files).sort());
        for (const file of [...listed, ...listed])
          assert.equal(sha256(await collect(source.readUnverified(file))), file.sha256);
        assert.equal(
          source.readUnverified({ path: 'absent', role: 'other', size: 1, sha256: sha256('absent') }),
          undefined,
        );
      }));

    test('audits as verified, in a report that fits the schema', () =>
      withSource(async (source) => {
        const report = await auditRun(await loadRun(source));
        assert.deepEqual(
          [report.outcome, codesOf(report), report.score],
          ['verified', [], { rungs: 58, total: 59, published: 59 }],
        );
        assert.ok(validate(report), JSON.stringify(validate.errors));
      }));
  });
}
