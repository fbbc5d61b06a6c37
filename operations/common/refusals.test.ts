import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildRun, loadFiles } from '../../test/support/runs.ts';
import { refuseSecrets } from './refusals.ts';

test('a secret in an --exclude pattern refuses the run, and is not quoted', async () => {
  const { files, secrets } = buildRun(1);
  const run = await loadFiles(files);
  refuseSecrets(run);
  const manifest = { ...run.manifest, excludes: ['*.png', `token=${secrets.key}`] };
  assert.throws(
    () => refuseSecrets({ ...run, manifest }),
    (error) => {
      assert.deepEqual([error.code, error.file], ['secret', 'an --exclude pattern']);
      return !JSON.stringify([error, error.message]).includes(secrets.key.slice(-10));
    },
  );
});
