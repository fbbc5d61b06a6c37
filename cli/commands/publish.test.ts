import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shellIn } from '../../test/support/cli.ts';
import { createPublisher } from '../../test/support/publisher.ts';
import { ENTRY, edit, honest } from '../../test/support/runs.ts';

test('publishes a failed run too, says so, and then has nothing to do', async () => {
  const { cli } = await createPublisher(2, edit(honest(), ENTRY, /^score: .*/m, 'score: 88'));
  const { status, stdout } = cli('publish', 'site', '--sign', 'publisher.key');
  assert.equal(status, 0);
  assert.match(stdout, /^published 2 runs to .*site, writing \d+ files\n.*verified; level \w+\n.*failed\n/);
  assert.match(stdout, /the site shows 1 run as failed/);
  const { runs, uploaded, size } = cli('publish', 'site', '--sign', 'publisher.key', '--json').json;
  assert.deepEqual([runs, uploaded, size], [[], [], 2]);
});

test('needs a key, and credentials for S3', async () => {
  const cli = shellIn((await createPublisher(1)).folder, { AWS_ENDPOINT_URL: 'http://127.0.0.1:1' });
  assert.match(cli('publish', 'site').stderr, /publishing needs a signing key/);
  const { status, stderr } = cli('publish', 's3://verdicts', '--sign', 'publisher.key');
  assert.equal(status, 2);
  assert.match(stderr, /publishing to s3:\/\/verdicts needs credentials/);
});
