// A published site as its auditors meet it: over TLS, and through the CI recipe of docs/publishing.md.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { BIN, cleanEnv, PROJECT, probeseal, scratch } from '../support/cli.ts';
import { ENTRY, edit, honest } from '../support/runs.ts';
import { filesIn, serve, start } from '../support/servers.ts';
import { createSite } from '../support/sites.ts';

const inflated = () => edit(honest(), ENTRY, /^score: .*/m, 'score: 88');

test('the CI recipe passes an honest site, and fails on a vanished run or a false verdict that stands', async (t) => {
  const doc = readFileSync(join(PROJECT, 'docs/publishing.md'), 'utf8');
  const [, recipe] = /## Audit every published verdict in CI.*?```sh\n(.*?)```/s.exec(doc);
  const [site, cwd] = [await createSite(1, 2), scratch()];
  copyFileSync(site.keys[0], join(cwd, 'publisher.pub'));
  writeFileSync(join(cwd, 'probeseal'), `#!/bin/sh\nexec "${process.execPath}" "${BIN}" "$@"\n`, { mode: 0o755 });
  const env = cleanEnv({ SITE: await serve(t, filesIn(site.site)), PATH: cwd + delimiter + process.env.PATH });
  async function job(expected, words) {
    const { status, stdout, stderr } = await start('sh', ['-c', recipe], { cwd, env });
    assert.match(stdout + stderr, words);
    assert.equal(status, expected);
  }

  await job(0, /2 audited, 0 failed/);
  await site.retract(site.runs[0]);
  await site.publish();
  await job(0, /2 audited, 0 failed/);
  rmSync(site.at(`runs/${site.runs[1]}.car`));
  await job(1, /is gone/);
  const forged = await site.add(inflated());
  await site.publish({ all: true });
  await job(1, /3 audited, 1 failed/);
  await site.retract(forged);
  await site.publish();
  await job(0, /3 audited, 0 failed/);
  assert.match(probeseal(['audit', '--all', '--store', 'audited'], { cwd }).stdout, /failed +retracted; fails /);
});

test('a pull over TLS needs a good certificate, and follows no redirect out of TLS', async (t) => {
  const [site, cwd] = [await createSite(1), scratch()];
  const request =
    'req -x509 -newkey ed25519 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', request.split(' '), { cwd, stdio: 'ignore' });
  const tls = { key: readFileSync(join(cwd, 'key')), cert: readFileSync(join(cwd, 'cert')) };
  const pull = (url, env = { NODE_EXTRA_CA_CERTS: 'cert' }) =>
    start(process.execPath, [BIN, 'pull', url, '--key', site.keys[0], '--store', 'store'], { cwd, env: cleanEnv(env) });

  const [secure, plain] = [await serve(t, filesIn(site.site), tls), await serve(t, filesIn(site.site))];
  assert.match((await pull(secure)).stdout, /1 new run/);
  assert.match((await pull(secure, {})).stderr, /self.signed certificate/);
  const downgrade = ({ url }, response) => response.writeHead(302, { location: plain + url }).end();
  assert.match((await pull(await serve(t, downgrade, tls))).stderr, /less secure/);
});
