// Needs chromium. What the reader brings to a page, and what a site may not bring for them.
import assert from 'node:assert/strict';
import { copyFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { loadRun } from '../../evidence/load.ts';
import { openBundleFile } from '../../store/bundle/file.ts';
import { generateKeys, loadPublicKey } from '../../store/keys.ts';
import { auditRun } from '../../verifiers/audit.ts';
import { viewerAssets } from '../../viewer/assets.ts';
import { sitePageOf } from '../../viewer/run-page.ts';
import { auditExpected, auditShown, openPage } from '../support/browser.ts';
import { PROJECT } from '../support/cli.ts';
import { createPublisher } from '../support/publisher.ts';
import { serve } from '../support/recorder.ts';
import { BLOCKED, COMPLETED, honest } from '../support/runs.ts';

const EMPTY_PAGE = join(PROJECT, 'dist/viewer/index.html');

const { cli, path, runs } = await createPublisher(honest(BLOCKED), honest({ ...COMPLETED, day: 1 }, 2));
await generateKeys(path('stranger'));
cli('export', runs[0], '--sign', 'publisher.key', '-o', 'signed.car');
cli('export', runs[1], '-o', 'later.car');
cli('report', 'signed.car', '--key', 'publisher.pub', '-o', 'page.html');

const auditWith = (...flags) => auditExpected(cli('audit', 'signed.car', '--json', ...flags).json);
const unkeyed = auditWith();
const keyed = {
  'publisher.pub': auditWith('--key', 'publisher.pub'),
  'stranger.pub': auditWith('--key', 'stranger.pub'),
};
const says = (page, words) => page.waitForSelector(`#status:has-text("${words}")`);

async function drop(page, ...names) {
  const files = names.map((name) => [name, [...readFileSync(path(name))]]);
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  }, files);
}

test("the maker's key serves the summary, and only the reader's public key is trusted", async (t) => {
  const stated = await openPage(t, path('page.html'), { javaScriptEnabled: false });
  assert.deepEqual(await auditShown(stated.page), keyed['publisher.pub']);

  const { page, text } = await openPage(t, path('page.html'));
  assert.deepEqual(await auditShown(page), unkeyed);
  assert.doesNotMatch(await text('#status'), /differs/);

  await drop(page, 'publisher.key');
  await says(page, 'The key was not used');
  assert.match(await text('#status'), /publisher.key holds a private key/);
  assert.deepEqual(await auditShown(page), unkeyed);

  for (const [key, word] of Object.entries({ 'stranger.pub': 'rejected', 'publisher.pub': 'trusted' })) {
    await page.setInputFiles('#key-picker', path(key));
    await page.waitForSelector(`.figure:text-is("${word}")`);
    assert.deepEqual(await auditShown(page), keyed[key]);
  }
});

test('the empty page that the package ships audits what is dropped on it', async (t) => {
  const { page, text, requests, problems } = await openPage(t, EMPTY_PAGE);
  assert.deepEqual([await text('h1'), await text('#status')], ['Audit a bundle', '']);
  await drop(page, 'signed.car', 'publisher.pub');
  await says(page, 'from your signed.car');
  assert.deepEqual(await auditShown(page), keyed['publisher.pub']);

  await drop(page, 'later.car', 'signed.car');
  await says(page, 'later.car');
  assert.equal(await text('[data-fact="change of verdict"]'), 'blocked → completed');

  await page.setInputFiles('#bundle-picker', path('publisher.pub'));
  await says(page, 'Nothing could be audited');
  assert.equal(await text('#view'), '');

  copyFileSync(path('stranger.pub'), path('their key'));
  await drop(page, 'their key', 'page.html');
  await says(page, 'page.html is not a probeseal bundle');
  assert.doesNotMatch(await text('#status'), /key was not used/);
  assert.deepEqual({ requests, problems }, { requests: [], problems: [] });
});

const run = await loadRun(openBundleFile(path('signed.car')));
const report = await auditRun(run, { keys: [loadPublicKey(path('publisher.pub'))] });
const links = { script: 'viewer.js', style: 'viewer.css', bundle: 'signed.car', key: 'publisher.pub' };
writeFileSync(path('viewer.js'), viewerAssets().script);
writeFileSync(path('viewer.css'), viewerAssets().style);
for (const bundle of ['signed', 'later', 'absent']) {
  writeFileSync(path(`${bundle}.html`), sitePageOf(run, report, { ...links, bundle: `${bundle}.car` }));
}

const TYPES = { html: 'text/html', js: 'text/javascript', css: 'text/css' };
const { url } = await serve((request, response) => {
  const file = path(basename(request.url));
  if (!existsSync(file)) return response.writeHead(404).end();
  const policy = request.url.startsWith('/strict/') ? { 'content-security-policy': "worker-src 'none'" } : {};
  response.writeHead(200, { 'content-type': TYPES[file.split('.').at(-1)] ?? 'application/octet-stream', ...policy });
  response.end(readFileSync(file));
});

test("a site's page fetches its bundle, and never its key", async (t) => {
  const { page, requests, problems } = await openPage(t, `${url}/signed.html`);
  assert.deepEqual(await auditShown(page), unkeyed);
  assert.deepEqual(requests.map((request) => basename(request)).sort(), ['signed.car', 'viewer.css', 'viewer.js']);
  assert.deepEqual(problems, []);
});

test('a host that forbids workers still gets its audit', async (t) => {
  const { page } = await openPage(t, `${url}/strict/signed.html`);
  assert.deepEqual(await auditShown(page), unkeyed);
});

test("a site's page tells when its bundle is another run's, or is gone", async (t) => {
  const swapped = await openPage(t, `${url}/later.html`);
  assert.match(
    await swapped.text('#status'),
    new RegExp(`run: it said “${runs[0]}”, and the audit gives “${runs[1]}”`),
  );
  const gone = await openPage(t, `${url}/absent.html`);
  assert.match(await gone.text('#status'), /^Not rechecked\. .*HTTP 404/);
  assert.match(await gone.text('.outcome h2'), /not rechecked/);
});

test("a site's page that is opened as a file says what to do, and that works", async (t) => {
  const { page, text } = await openPage(t, path('signed.html'));
  assert.match(await text('#status'), /^Not rechecked\. .*opened as a file.*choose the bundle yourself/);
  await page.setInputFiles('#bundle-picker', path('signed.car'));
  await says(page, 'Audited in your browser');
  assert.deepEqual(await auditShown(page), unkeyed);
});
