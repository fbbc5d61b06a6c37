// What a publish asks of a bucket is counted here, so the bucket is held in memory and the runs are tiny.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { archive } from '../../operations/archive.ts';
import { BIN, cleanEnv, scratch } from '../support/cli.ts';
import { createPublisher } from '../support/publisher.ts';
import { BLOCKED, honest, writeRun } from '../support/runs.ts';
import { awsEnv, memoryBucket, serve, start } from '../support/servers.ts';
import { tiny } from '../support/sites.ts';

test('one more run on a site of 1,000 uploads twelve files, and asks after no other run', async (t) => {
  const [{ store, sign, add }, bucket, asked] = [await createPublisher(), memoryBucket(), []];
  const endpoint = await serve(t, (request, response) => {
    asked.push({ method: request.method, path: request.url.replace('/verdicts/', '') });
    return bucket(request, response);
  });
  async function publish() {
    asked.length = 0;
    const args = [BIN, 'publish', 's3://verdicts', '--sign', sign, '--store', store, '--json'];
    const { status, stdout, stderr } = await start(process.execPath, args, { env: cleanEnv(awsEnv(endpoint)) });
    assert.equal(status, 0, stdout + stderr);
    return JSON.parse(stdout);
  }

  const folders = Array.from({ length: 1000 }, (_, seed) => writeRun(scratch(), tiny(seed, `target-${seed % 50}`)));
  await archive(folders, { store });
  assert.equal((await publish()).runs.length, 1000);

  const id = await add(honest({ ...BLOCKED, slug: 'target-7' }));
  await publish();
  const own = [`runs/${id}.car`, `runs/${id}.html`, 'tile/0/003.p/233', 'tile/entries/003.p/233'];
  const shared = [
    'publishing',
    'badges/target-7.svg',
    'targets/target-7.html',
    'index.html',
    'index.csv',
    'feed.xml',
    'index.json',
    'checkpoint',
  ];
  const puts = asked.filter(({ method }) => method === 'PUT').map(({ path }) => path);
  assert.deepEqual(puts.sort(), [...own, ...shared].sort());
  assert.deepEqual(
    asked.filter(({ path }) => path.startsWith('runs/') && !path.includes(id)),
    [],
  );
});
