import assert from 'node:assert/strict';
import { test } from 'node:test';
import { buildRun, createRandom, edit, FORMAT_1, loadFiles } from '../../test/support/runs.ts';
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

test('a run that was sealed under older rules is refused for a certain secret, and not for a likely one', async () => {
  const { files, secrets } = buildRun(1);
  const holding = (key, manifest = {}) =>
    loadFiles(edit(files, 'transcript.md', '## 0.', `X-Api-Key: ${key}\n\n## 0.`), { manifest });
  const guess = createRandom(1).alnum(32);
  refuseSecrets(await holding(guess, FORMAT_1));
  for (const run of [await holding(guess), await holding(secrets.key, FORMAT_1)]) {
    assert.throws(() => refuseSecrets(run), { code: 'secret', file: 'transcript.md' });
  }
});
