// Publishing and pulling through SeaweedFS. Needs `weed`.
import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { S3Remote } from '../../store/remote/s3.ts';
import { s3Settings } from '../../store/remote/s3-settings.ts';
import { BIN, cleanEnv, scratch } from '../support/cli.ts';
import { createPublisher } from '../support/publisher.ts';
import { remoteContract } from '../support/remote-contract.ts';
import { COMPLETED, honest } from '../support/runs.ts';
import { startSeaweed } from '../support/seaweed.ts';
import { relayTo, serve, start } from '../support/servers.ts';

const AWS = await startSeaweed();
const ENDPOINT = AWS.AWS_ENDPOINT_URL;

const newSite = () => `s3://verdicts/${randomUUID()}`;
const urlOf = (site) => site.replace('s3:/', ENDPOINT);
const pathOf = ({ url }) => url.split('/').slice(3).join('/');
const run = (args, env = AWS) => start(process.execPath, [BIN, ...args, '--json'], { env: cleanEnv(env) });
const publish = ({ store, sign }, site, env) => run(['publish', site, '--sign', sign, '--store', store], env);

async function succeed(command) {
  const { status, stdout, stderr } = await command;
  assert.equal(status, 0, stdout + stderr);
  return JSON.parse(stdout);
}

/** Pulls into an empty store, which must then pass its audit, and gives the ids of its runs. */
async function verifiedRuns({ keys: [key] }, site, env) {
  const flags = ['--key', key, '--store', join(scratch(), 'store')];
  await succeed(run(['pull', site, ...flags], env));
  return (await succeed(run(['audit', '--all', ...flags]))).runs.map(({ run }) => run);
}

/** The variables that reach the server by way of `before`, which is shown each PUT. */
const intercepting = async (t, before) => ({
  ...AWS,
  AWS_ENDPOINT_URL: await serve(
    t,
    relayTo(ENDPOINT, (request) => request.method !== 'PUT' || before(pathOf(request))),
  ),
});

remoteContract('SeaweedFS', () => ({ remote: new S3Remote(s3Settings(`${newSite()}/a b+ü`, AWS)) }));

test('a published site pulls into an empty store: with credentials, without, and as a web site', async () => {
  const [publisher, site] = [await createPublisher(1, honest(COMPLETED, 2)), newSite()];
  await succeed(publish(publisher, site));
  assert.deepEqual(await verifiedRuns(publisher, site), publisher.runs);
  assert.deepEqual(await verifiedRuns(publisher, site, { AWS_ENDPOINT_URL: ENDPOINT }), publisher.runs);
  assert.deepEqual(await verifiedRuns(publisher, urlOf(site)), publisher.runs);

  const served = {
    checkpoint: ['text/plain; charset=utf-8', 'no-cache'],
    'index.html': ['text/html; charset=utf-8', 'no-cache'],
    [`runs/${publisher.runs[0]}.car`]: ['application/vnd.ipld.car', 'no-cache'],
    'tile/0/000.p/2': ['application/octet-stream', 'public, max-age=31536000, immutable'],
  };
  for (const [path, expected] of Object.entries(served)) {
    const { headers } = await fetch(`${urlOf(site)}/${path}`, { method: 'HEAD' });
    assert.deepEqual([headers.get('content-type'), headers.get('cache-control')], expected);
  }
});

test('a wrong secret is reported, and no credential is printed', async () => {
  const env = { ...AWS, AWS_SECRET_ACCESS_KEY: randomUUID() };
  const { status, stdout, stderr } = await publish(await createPublisher(1), newSite(), env);
  assert.equal(status, 2);
  assert.match(stdout, /answered 403 \(SignatureDoesNotMatch\)/);
  for (const value of [env.AWS_ACCESS_KEY_ID, env.AWS_SECRET_ACCESS_KEY]) assert.ok(!(stdout + stderr).includes(value));
});

test('a publish killed at any stage leaves the earlier site valid, and the next one finishes it', async (t) => {
  const [publisher, site] = [await createPublisher(1), newSite()];
  await succeed(publish(publisher, site));
  const added = [await publisher.add(2), await publisher.add(3)];
  for (const stage of [/^tile\//, /^runs\/.*html/, /^index\.json/, /^checkpoint/]) {
    const env = await intercepting(t, (path) => {
      if (stage.test(path)) doomed.child.kill('SIGKILL');
      return !stage.test(path);
    });
    const doomed = publish(publisher, site, env);
    assert.equal((await doomed).status, null);
    assert.deepEqual(await verifiedRuns(publisher, site), publisher.runs);
  }
  assert.deepEqual((await succeed(publish(publisher, site))).uploaded, ['checkpoint']);
  assert.deepEqual(await verifiedRuns(publisher, site), [...publisher.runs, ...added]);
});

test('of two racing publishers, one wins and the other writes nothing', async (t) => {
  const [first, site] = [await createPublisher(1), newSite()];
  await succeed(publish(first, site));
  const racers = [first, first.fork()];
  const added = [await racers[0].add(2), await racers[1].add(3)];

  // Neither may write until both have read the site.
  const [puts, waiting] = [[[], []], []];
  const bothReady = () => new Promise((go) => waiting.push(go) >= 2 && waiting.map((release) => release()));
  const race = async (racer, index) =>
    publish(racer, site, await intercepting(t, (path) => puts[index].push(path) && bothReady()));
  const results = await Promise.all(racers.map(race));

  const winner = results.findIndex(({ status }) => status === 0);
  assert.deepEqual(results.map(({ status }) => status).sort(), [0, 2]);
  assert.equal(JSON.parse(results[1 - winner].stdout).error.code, 'conflict');
  assert.deepEqual(new Set(puts[1 - winner]), new Set(['publishing']));
  assert.deepEqual(await verifiedRuns(first, site), [...first.runs, added[winner]]);
});

test('a bundle too large to hold is streamed both ways, and leaves no temporary file', async () => {
  const film = Buffer.alloc(20 * 2 ** 20, '\x89PNG\r\n\x1a\n\0', 'latin1');
  const [publisher, site, store] = [await createPublisher({ ...honest(), 'film.png': film }), newSite(), scratch()];
  await succeed(publish(publisher, site));
  const { runs } = await succeed(run(['pull', site, '--key', publisher.keys[0], '--store', store]));
  assert.deepEqual([runs[0].run, readdirSync(join(store, 'tmp'))], [publisher.runs[0], []]);
});
