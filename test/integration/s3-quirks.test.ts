// The command against mocks of the buckets that differ from Amazon's, and through a proxy. Needs openssl.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { QUIRKY_BUCKETS } from '../support/buckets.ts';
import { BIN, cleanEnv, PROJECT, scratch } from '../support/cli.ts';
import { startForwardProxy } from '../support/forward-proxy.ts';
import { createPublisher } from '../support/publisher.ts';
import { awsEnv, memoryBucket, serve, start } from '../support/servers.ts';
import { tiny } from '../support/sites.ts';

/** Publishes a run, then its retraction, which replaces files, and pulls the result. Gives all that was printed. */
async function publishTwiceAndPull(env) {
  const { sign, store, keys, runs } = await createPublisher(tiny(1));
  const publish = ['publish', 's3://verdicts/site', '--sign', sign, '--store', store];
  const retract = ['retract', runs[0], '--reason', 'a stale cache', '--store', store];
  const pull = ['pull', 's3://verdicts/site', '--key', keys[0], '--store', scratch()];
  let printed = '';
  for (const args of [publish, retract, publish, pull]) {
    const { status, stdout, stderr } = await start(process.execPath, [BIN, ...args], { env: cleanEnv(env) });
    assert.equal(status, 0, stdout + stderr);
    printed += stdout + stderr;
  }
  assert.match(printed, /1 new run, .*\n.*retracted[\s\S]* has 2 entries/);
  return printed;
}

for (const [quirk, bucket] of Object.entries(QUIRKY_BUCKETS)) {
  test(`publishes again and again to a bucket that ${quirk}`, async (t) => {
    await publishTwiceAndPull(awsEnv(await serve(t, bucket(memoryBucket()))));
  });
}

test('publishes and pulls over TLS through HTTPS_PROXY, and prints no password even under DEBUG', async (t) => {
  const folder = scratch();
  const certify = 'req -x509 -noenc -newkey ed25519 -subj /CN=s3.test -addext subjectAltName=DNS:s3.test';
  execFileSync('openssl', `${certify} -keyout key -out cert`.split(' '), { cwd: folder, stdio: 'pipe' });
  const [key, cert] = ['key', 'cert'].map((name) => readFileSync(join(folder, name)));
  const server = await serve(t, memoryBucket(), { key, cert });
  const proxy = await startForwardProxy(t, server);
  const host = `s3.test:${new URL(server).port}`;
  const printed = await publishTwiceAndPull({
    ...awsEnv(`https://${host}`),
    HTTPS_PROXY: proxy.url.replace('//', '//me:hunter2@'),
    DEBUG: '*',
    NODE_EXTRA_CA_CERTS: join(folder, 'cert'),
    NODE_OPTIONS: `--require "${join(PROJECT, 'test/support/loopback-names.cjs')}"`,
  });
  assert.deepEqual(new Set(proxy.asked.map(({ method, url }) => `${method} ${url}`)), new Set([`CONNECT ${host}`]));
  assert.ok(!printed.includes('hunter2'));
});
