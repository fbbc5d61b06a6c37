// Needs chromium. The view and the address follow one state, whatever the reader does and in whatever order.
import assert from 'node:assert/strict';
import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { auditShown, give, openPage, says, settled } from '../support/browser.ts';
import { PROJECT } from '../support/cli.ts';
import { BLOCKED, COMPLETED, honest } from '../support/runs.ts';
import { filesIn, serve } from '../support/servers.ts';
import { createSite } from '../support/sites.ts';

const EMPTY_PAGE = join(PROJECT, 'dist/viewer/index.html');

const long = Array.from({ length: 4000 }, (_, index) => `line ${index + 1}\n`).join('');
const site = await createSite({ ...honest(BLOCKED), 'long.txt': long }, honest({ ...COMPLETED, day: 7 }, 2));
const [first, second] = site.runs;
const [earlier, later] = ['earlier.car', 'later.car'].map(site.path);
copyFileSync(site.at(`runs/${first}.car`), earlier);
copyFileSync(site.at(`runs/${second}.car`), later);

const shows = (page, run) => page.waitForSelector(`#view[aria-busy=false] [data-fact=run]:text-is("${run}")`);
const fileClosed = (page) => page.waitForURL(({ hash }) => !hash.includes('file='));

for (const width of [390, 768, 1200]) {
  const viewport = { width, height: 800 };

  test(`at ${width} px, all that belongs to a run goes when another is loaded, and comes back with Back`, async (t) => {
    const url = `${await serve(t, filesIn(site.site))}/runs/${first}.html`;
    const { page, text, problems } = await openPage(t, url, { viewport });
    const history = page.getByRole('link', { name: 'History' });
    await page.click('#files >> text=long.txt');
    await page.waitForSelector('dialog[open]');
    await give(page, later);
    await shows(page, second);
    assert.deepEqual([await page.locator('dialog[open]').count(), await history.count()], [0, 0]);
    assert.equal(
      await text('#recheck pre'),
      `probeseal audit quillbase-2026-09-12-${second.slice(7, 15)}.car --expect ${second}`,
    );
    const [download] = await Promise.all([page.waitForEvent('download'), page.click('a[data-bundle]')]);
    assert.match(download.suggestedFilename(), /^quillbase-2026-09-12-/);
    assert.ok(readFileSync(await download.path()).equals(readFileSync(later)));

    await page.click('.contents >> text=Checks');
    assert.deepEqual([page.url(), (await auditShown(page)).run], [`${url}#run=${second}&at=checks`, second]);
    await page.goBack();
    await page.goBack();
    await shows(page, first);
    assert.deepEqual([page.url(), await history.count()], [url, 1]);
    assert.match(await text('#recheck pre'), new RegExp(`--expect ${first}$`));

    await page.getByRole('link', { name: 'Compare with later.car' }).click();
    assert.equal(await text('[data-fact="change of verdict"]'), 'blocked → completed');
    assert.match(await text('.sides-of-diff'), /Run A.*quillbase-2026-09-05-\w+\.car.*Run B.*later\.car/s);
    assert.deepEqual(problems, []);
  });

  test(`at ${width} px, a link names its run, and a reload asks for that bundle`, async (t) => {
    const { page, text } = await openPage(t, EMPTY_PAGE, { viewport });
    await give(page, earlier);
    await page.click('#files >> text=long.txt');
    await page.waitForSelector('dialog[open]');
    assert.equal(new URL(page.url()).hash, `#run=${first}&file=long.txt`);
    await page.reload();
    await says(page, 'Choose its bundle');
    assert.match(await text('#status'), new RegExp(`${first}.*long.txt`, 's'));
    assert.equal(await page.locator('dialog[open]').count(), 0);
    await give(page, earlier);
    assert.match(await text('dialog[open] .listing'), /^line 1\n/);
  });

  test(`at ${width} px, viewed files leave no dead step in the history`, async (t) => {
    const url = await serve(t, filesIn(site.site));
    const { page } = await openPage(t, `${url}/targets/quillbase.html`, { viewport, wait: false });
    await page.getByRole('link', { name: '2026-09-05' }).click();
    const closers = [() => page.keyboard.press('Escape'), () => page.click('#file-close'), () => page.goBack()];
    for (const close of closers) {
      await page.click('#files >> text=long.txt');
      await page.click('text=Show what follows');
      await page.waitForSelector('text=Show what comes before');
      await close();
      await fileClosed(page);
      await page.waitForSelector('dialog', { state: 'hidden' });
    }
    await page.goBack();
    assert.equal(page.url(), `${url}/targets/quillbase.html`);
  });

  test(`at ${width} px, a stalled download blocks nothing, is given up, and can be tried again`, async (t) => {
    const files = filesIn(site.site);
    let isStalled = true;
    const url = await serve(t, (request, response) =>
      isStalled && request.url.endsWith('.car') ? response.write('so far') : files(request, response),
    );
    const prepare = (page) => page.clock.install();
    const { page, text } = await openPage(t, `${url}/runs/${first}.html`, { viewport, wait: false, prepare });
    await says(page, 'Fetching');
    await give(page, later);
    await shows(page, second);

    await page.getByRole('link', { name: 'What this page came with' }).click();
    while (!(await text('#status')).includes('Not rechecked')) await page.clock.fastForward(30_000);
    assert.match(await text('#status'), /nothing came for 20 seconds/);
    assert.match(await text('.outcome h2'), /as stated, not rechecked/);
    isStalled = false;
    await page.getByRole('button', { name: 'Try again' }).click();
    await says(page, "from the page's bundle");
  });
}

test("a link to one run's file does not open another run's file of that name", async (t) => {
  const { page, text } = await openPage(t, EMPTY_PAGE, { fragment: `#run=${first}&file=egress.log` });
  await give(page, later);
  await shows(page, second);
  assert.equal(await page.locator('dialog[open]').count(), 0);
  await page.goBack();
  await says(page, 'Choose its bundle');
  assert.equal(await text('h1'), 'Audit a bundle');
});

test('two bundles are compared in the order of their dates, and a reload waits for both', async (t) => {
  const { page, text } = await openPage(t, EMPTY_PAGE);
  await give(page, later, earlier);
  assert.match(await text('.sides-of-diff'), /Run A.*earlier\.car.*Run B.*later\.car/s);
  await page.getByRole('link', { name: 'Swap A and B' }).click();
  await settled(page);
  await page.reload();
  await give(page, earlier);
  assert.match(await text('#status'), new RegExp(`does not hold: ${second}\\.`));
  await give(page, later);
  assert.equal(await text('[data-fact="change of verdict"]'), 'completed → blocked');
});

test('a file that a link from elsewhere opened closes onto its run', async (t) => {
  const url = `${await serve(t, filesIn(site.site))}/runs/${first}.html`;
  const { page } = await openPage(t, url, { fragment: `#run=${first}&file=long.txt&line=9` });
  await page.click('#file-close');
  await fileClosed(page);
  assert.equal(page.url(), `${url}#run=${first}`);
});
