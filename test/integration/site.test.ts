// A published site as its readers meet it: in Chromium, over TLS, and through the CI recipe of docs/publishing.md.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { auditExpected, auditShown, openPage, settled } from '../support/browser.ts';
import { BIN, cleanEnv, PROJECT, probeseal, scratch } from '../support/cli.ts';
import { COMPLETED, ENTRY, edit, honest } from '../support/runs.ts';
import { filesIn, serve, start } from '../support/servers.ts';
import { createSite } from '../support/sites.ts';

const inflated = () => edit(honest(), ENTRY, /^score: .*/m, 'score: 88');

test("a reader on a phone goes from the front page to a run, and gets the command's audit", async (t) => {
  const site = await createSite(inflated(), honest({ ...COMPLETED, day: 7 }, 2), honest({ ...COMPLETED, day: 9 }, 3));
  const [bundle, unretracted] = [site.at(`runs/${site.runs[2]}.car`), site.path('unretracted.car')];
  copyFileSync(bundle, unretracted);
  await site.retract(site.runs[2]);
  await site.publish();
  const url = await serve(t, filesIn(site.site));
  const opened = await openPage(t, `${url}/runs/${site.runs[2]}.html`, { viewport: { width: 360, height: 700 } });
  const { page, requests, problems, text } = opened;
  const assertFits = async () => assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);

  await page.getByRole('link', { name: 'All targets' }).click();
  assert.match(await text('.rows tbody'), /quillbase\s+completed\s+98\s+verified.*3 \(1 failed, 1 retracted\)/s);
  await assertFits();
  await page.getByRole('link', { name: 'quillbase' }).click();
  assert.match(await text('.legend'), /verified\s+failed\s+retracted/);
  await assertFits();
  await page.locator('.plot a').first().click();
  await settled(page);

  const report = probeseal(['audit', site.at(`runs/${site.runs[0]}.car`), '--json']).json;
  assert.equal(report.outcome, 'failed');
  assert.deepEqual(await auditShown(page), auditExpected(report));
  assert.deepEqual([problems, requests.filter((request) => !request.startsWith(`${url}/`))], [[], []]);

  await t.test('and is told if a bundle has lost the retraction that its page shows', async () => {
    copyFileSync(unretracted, bundle);
    await page.goto(`${url}/runs/${site.runs[2]}.html`);
    await settled(page);
    assert.match(await text('#status'), /retraction: it said “This run was retracted”, and the audit gives nothing/);
  });
});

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
