// Needs chromium. What the reader brings to a page, and what a site may not bring for them.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import { test } from 'node:test';
import { exportBundle } from '../../operations/export.ts';
import { encodePublicKey } from '../../schema/keys.ts';
import { generateKeys } from '../../store/keys.ts';
import { startAuthority } from '../support/authority.ts';
import { auditExpected, auditShown, give, openPage, says, settled } from '../support/browser.ts';
import { captureFiles } from '../support/captures.ts';
import { PROJECT } from '../support/cli.ts';
import { NOTARY, notarised } from '../support/notary.ts';
import { createPublisher } from '../support/publisher.ts';
import { BLOCKED, COMPLETED, checkOf, honest } from '../support/runs.ts';
import { filesIn, serve } from '../support/servers.ts';
import { createSite, tiny } from '../support/sites.ts';
import { startWitness } from '../support/witness.ts';

const EMPTY_PAGE = join(PROJECT, 'dist/viewer/index.html');

const site = await createSite(honest(BLOCKED), honest({ ...COMPLETED, day: 1 }, 2));
const { cli, path, runs } = site;
await generateKeys(path('stranger'));
copyFileSync(site.at(`runs/${runs[0]}.car`), path('signed.car'));
cli('report', 'signed.car', '--key', 'publisher.pub', '-o', 'page.html');

const auditWith = (...flags) => auditExpected(cli('audit', 'signed.car', '--json', ...flags).json);
const unkeyed = auditWith();
const keyed = {
  'publisher.pub': auditWith('--key', 'publisher.pub'),
  'stranger.pub': auditWith('--key', 'stranger.pub'),
};

async function drop(page, ...names) {
  const files = names.map((name) => [name, [...readFileSync(path(name))]]);
  await page.evaluate((files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    dispatchEvent(new DragEvent('drop', { dataTransfer }));
  }, files);
  await settled(page);
}

/** The first run's page, from a host that lets `interfere` answer first. */
async function sitePage(t, interfere = () => false) {
  const files = filesIn(site.site);
  const url = await serve(t, (request, response) => interfere(request, response) || files(request, response));
  return `${url}/runs/${runs[0]}.html`;
}

test("the maker's key serves the summary, and only the reader's public key is trusted", async (t) => {
  const stated = await openPage(t, path('page.html'), { javaScriptEnabled: false });
  assert.deepEqual(await auditShown(stated.page), keyed['publisher.pub']);

  const { page, text } = await openPage(t, path('page.html'));
  assert.deepEqual(await auditShown(page), unkeyed);
  assert.doesNotMatch(await text('#status'), /differs/);

  await drop(page, 'publisher.key');
  assert.match(await text('#status'), /A file was not used: publisher.key holds a private key/);
  assert.deepEqual(await auditShown(page), unkeyed);

  assert.equal(await page.locator('input[type=file]').count(), 1);
  for (const key of ['stranger.pub', 'publisher.pub']) {
    await give(page, path(key));
    assert.deepEqual(await auditShown(page), keyed[key]);
    assert.doesNotMatch(await text('#status'), /differs|not used/);
  }
  for (const [key, left] of Object.entries({ 'publisher.pub': keyed['stranger.pub'], 'stranger.pub': unkeyed })) {
    await page.getByRole('button', { name: `Remove ${key}` }).click();
    await settled(page);
    assert.deepEqual(await auditShown(page), left);
  }
});

test('the empty page that the package ships audits what is dropped on it, and tells files by their content', async (t) => {
  const { page, text, requests, problems } = await openPage(t, EMPTY_PAGE);
  assert.deepEqual([await text('h1'), await text('#status')], ['Audit a bundle', '']);
  copyFileSync(path('publisher.pub'), path('their key.car'));
  copyFileSync(path('signed.car'), path('run.pub'));
  await drop(page, 'run.pub', 'their key.car');
  await says(page, 'from your run.pub');
  assert.deepEqual(await auditShown(page), keyed['publisher.pub']);

  await drop(page, 'page.html');
  assert.match(await text('#status'), /page.html is not a probeseal bundle, a key or a trust file/);
  await drop(page, 'signed.car', 'signed.car', 'run.pub');
  assert.match(await text('#status'), /3 bundles were given/);
  assert.deepEqual(await auditShown(page), keyed['publisher.pub']);

  writeFileSync(path('empty.car'), '');
  await drop(page, 'empty.car');
  assert.match(await text('#status'), /^Nothing could be audited: empty.car is not a probeseal bundle/);
  assert.deepEqual([await text('#view'), await page.locator('a[data-bundle]').count()], ['', 0]);
  await page.goBack();
  await says(page, 'from your run.pub');
  assert.deepEqual({ requests, problems }, { requests: [], problems: [] });
});

test('the picker takes a trust file, with a notary, a witness and a timestamp root', async (t) => {
  const authority = await startAuthority(t, '2026-09-06T00:00:00Z');
  const publisher = await createPublisher({
    ...tiny(1, 'acme'),
    ...notarised(captureFiles([{ step: '01-get', body: '{}' }])),
  });
  const { origin, verifierKey } = publisher.cli('checkpoint', '--sign', 'publisher.key', '--json').json;
  const witness = await startWitness(t, 'witness.test', verifierKey);
  const { store, sign } = publisher;
  await exportBundle(publisher.runs[0], publisher.path('run.car'), {
    store,
    sign,
    tsa: authority.url,
    witnesses: [witness.url],
  });
  writeFileSync(publisher.path('notary.pub'), encodePublicKey(NOTARY.publicKey));
  writeFileSync(publisher.path('root.pem'), authority.root.pem);
  const lists = `keys: [publisher.pub]\nnotaries: [notary.pub]\nwitnesses: ["${witness.key}"]\ntsa_roots: [root.pem]`;
  writeFileSync(publisher.path('trust.yaml'), `${lists}\norigin: ${origin}\n`);
  const report = publisher.cli('audit', 'run.car', '--trust', 'trust.yaml', '--json').json;
  assert.deepEqual(
    ['signature', 'time', 'notary'].map((id) => checkOf(report, id).status),
    ['pass', 'pass', 'pass'],
  );

  const { page, text } = await openPage(t, EMPTY_PAGE);
  await give(page, publisher.path('run.car'), publisher.path('trust.yaml'));
  assert.match(await text('#status'), /the trust file names publisher.pub, which a page cannot open/);
  assert.doesNotMatch(await text('#checks'), / --[a-z]/);
  await give(page, ...['trust.yaml', 'publisher.pub', 'notary.pub', 'root.pem'].map(publisher.path));
  assert.match(await text('#status'), /the notary SHA256:.*the witness witness.test and 1 timestamp root/);
  assert.deepEqual(await auditShown(page), auditExpected(report));
});

test("a site's page fetches its bundle, and never its key", async (t) => {
  const { page, requests, problems } = await openPage(t, await sitePage(t));
  assert.deepEqual(await auditShown(page), unkeyed);
  assert.deepEqual(requests.map((request) => extname(request)).sort(), ['.car', '.css', '.js']);
  assert.deepEqual(problems, []);
});

test('a key lasts for the visit to a site, until it is removed', async (t) => {
  const { page, text } = await openPage(t, await sitePage(t));
  await give(page, path('stranger.pub'), path('publisher.key'));
  assert.match(await text('#status'), /stranger.pub and publisher.key were given together, so none of them is trusted/);
  assert.equal(await page.evaluate('JSON.stringify(sessionStorage).includes("publisher.key")'), false);
  await give(page, path('stranger.pub'));
  await page.getByRole('link', { name: 'History' }).click();
  await page.locator('.history td > a').first().click();
  await says(page, 'Audited in your browser');
  assert.equal(await text('.tile:has-text("Signature") .figure'), 'rejected');
  assert.doesNotMatch(await text('#status'), /differs/);
  await page.getByRole('button', { name: 'Remove' }).click();
  await page.reload();
  await settled(page);
  assert.equal(await text('.tile:has-text("Signature") .figure'), 'unconfirmed');
});

test('a page that stands alone neither keeps a key nor takes one from storage', async (t) => {
  const { page } = await openPage(t, path('page.html'));
  await give(page, path('publisher.pub'));
  assert.equal(await page.evaluate('sessionStorage.length'), 0);
  await page.reload();
  await settled(page);
  assert.deepEqual(await auditShown(page), unkeyed);
});

test('a host that forbids workers still gets its audit', async (t) => {
  const forbid = (_, response) => void response.setHeader('content-security-policy', "worker-src 'none'");
  const { page } = await openPage(t, await sitePage(t, forbid));
  assert.deepEqual([await auditShown(page), page.workers()], [unkeyed, []]);
});

test("a site's page tells when its bundle is another run's, or is gone", async (t) => {
  const swap = ({ url }, response) =>
    url.endsWith('.car') && response.end(readFileSync(site.at(`runs/${runs[1]}.car`)));
  const url = await sitePage(t, swap);
  const swapped = await openPage(t, url);
  assert.match(
    await swapped.text('#status'),
    new RegExp(`run: it said “${runs[0]}”, and the audit gives “${runs[1]}”`),
  );
  const compared = await openPage(t, new URL(`../compare.html#compare=${runs.join('..')}`, url).href);
  assert.match(await compared.text('#status'), /This is not the run that was asked for/);

  const gone = await openPage(
    t,
    await sitePage(t, ({ url }, response) => url.endsWith('.car') && response.writeHead(404).end()),
  );
  assert.match(await gone.text('#status'), /^Not rechecked\. .*HTTP 404/);
  assert.match(await gone.text('.outcome h2'), /not rechecked/);
});

test("a site's page that is opened as a file says what to do, and that works", async (t) => {
  const { page, text } = await openPage(t, site.at(`runs/${runs[0]}.html`), { fragment: '#file=egress.log&line=2' });
  assert.match(await text('#status'), /^Not rechecked\. .*opened as a file.*choose the bundle yourself/);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.click('text=choose the bundle yourself'),
  ]);
  await chooser.setFiles(path('signed.car'));
  assert.match(await text('dialog[open] #spot'), /^CONNECT/);
  assert.deepEqual(await auditShown(page), unkeyed);
});
