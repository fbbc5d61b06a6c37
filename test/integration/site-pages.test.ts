// Needs chromium. A published site as its readers meet it, on a phone, a tablet and a desktop.
import assert from 'node:assert/strict';
import { copyFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { archive } from '../../operations/archive.ts';
import { siteAssets } from '../../viewer/site/assets.ts';
import { frontPageOf } from '../../viewer/site/front-page.ts';
import { targetsOf } from '../../viewer/site/targets.ts';
import {
  assertAccessible,
  assertFits,
  auditExpected,
  auditShown,
  openPage,
  says,
  settled,
} from '../support/browser.ts';
import { probeseal, scratch } from '../support/cli.ts';
import { BLOCKED, COMPLETED, ENTRY, edit, honest, writeRun } from '../support/runs.ts';
import { filesIn, serve } from '../support/servers.ts';
import { createSite } from '../support/sites.ts';

const HOST = 'metrics-eu-west';
const on = (day, facts, more) => honest({ ...facts, cites: true, day, ...more }, `${more?.slug} ${day}`);

const site = await createSite(
  edit(on(20, COMPLETED), ENTRY, /^score: .*/m, 'score: 88'),
  { ...on(21, COMPLETED), 'note.txt': 'a private note\n' },
  on(22, COMPLETED),
  on(29, BLOCKED, { refused: ['telemetry', HOST] }),
);
const [forged, purged, before, latest] = site.runs;
const others = [
  ...Array.from({ length: 12 }, (_, day) => on(day, day < 6 ? BLOCKED : COMPLETED)),
  on(1, BLOCKED, { slug: 'api-10' }),
  on(2, COMPLETED, { slug: 'api-10' }),
  on(3, BLOCKED, { slug: 'api-9', cites: false }),
];
await archive(
  others.map((files) => writeRun(scratch(), files)),
  { store: site.store },
);
copyFileSync(site.at(`runs/${forged}.car`), site.path('unretracted.car'));
await site.retract(forged, { supersededBy: purged });
await site.purge(purged, 'note.txt');
await site.publish();

const open = async (t, path, options) =>
  openPage(t, `${await serve(t, filesIn(site.site))}/${path}`, { wait: false, ...options });
const namesIn = (page) => page.locator('[data-label=Target]:visible').allInnerTexts();

async function assertSound(page) {
  await assertFits(page);
  await assertAccessible(page);
}

/** Each is on one line, and wholly on the screen. */
const assertWhole = async (locator) => {
  const broken = await locator.evaluateAll((all) =>
    all.map((element) => {
      const range = document.createRange();
      range.selectNodeContents(element);
      const { height, left, right } = range.getBoundingClientRect();
      const isWhole =
        height < 2 * Number.parseFloat(getComputedStyle(element).fontSize) && left >= 0 && right <= innerWidth;
      return isWhole ? null : element.textContent;
    }),
  );
  assert.ok(broken.length > 0);
  assert.deepEqual(broken.filter(Boolean), []);
};

for (const [width, colorScheme] of [
  [390, 'light'],
  [768, 'dark'],
  [1200, 'light'],
]) {
  const screen = { viewport: { width, height: 800 }, colorScheme, hasTouch: width < 1200 };

  test(`at ${width} px, a reader goes from the index to a comparison, to the cited bytes and to the run`, async (t) => {
    const { page, text, requests, problems } = await open(t, 'index.html', screen);
    const { origin } = new URL(page.url());
    await assertSound(page);
    await page.click('label:has-text("Regressed")');
    assert.deepEqual(await namesIn(page), ['quillbase']);
    assert.match(
      await text('tbody tr:visible'),
      /blocked\s+59\s+▼ −39.*verified\s+evidenced.*1.failed, 1.retracted, 1.purged/s,
    );

    await page.getByRole('link', { name: 'quillbase' }).click();
    assert.match(await text('.history tbody tr'), /−39.*completed → blocked.*access 25 → 0.*probeseal-example 1\.0/s);
    await assertSound(page);

    await page.getByRole('link', { name: 'Compare with the run before' }).first().click();
    await settled(page);
    assert.equal(page.url(), `${origin}/compare.html#compare=${before}..${latest}`);
    assert.equal(await text('[data-fact="change of score"]'), '98 → 59');
    assert.match(await text('.sides-of-diff'), /Run A.*verified\s+evidenced.*Run B.*verified\s+evidenced/s);
    await assertWhole(page.locator('.host:visible, .sign:visible'));
    await assertSound(page);

    await page.click('.change:has-text("access") >> text=B: 07-docs.html');
    await page.waitForSelector('dialog[open]');
    await page.reload();
    assert.equal(await text('dialog[open] #spot .cited'), 'must verify a mobile phone number');
    assert.match(await text('#file-title'), /Run B · quillbase · 2026-10-04/);
    await assertSound(page);
    await page.click('#file-close');

    await page.click('#run-1 >> text=See this run alone');
    await page.waitForSelector('#view[aria-busy=false] .contents');
    assert.deepEqual(
      await auditShown(page),
      auditExpected(probeseal(['audit', site.at(`runs/${latest}.car`), '--json']).json),
    );
    await page.click('text=Every connection');
    await assertWhole(page.locator('.contents a, .host, .figure'));
    await assertSound(page);
    assert.deepEqual([problems, requests.filter((request) => !request.startsWith(`${origin}/`))], [[], []]);
  });

  test(`at ${width} px, each point of the chart opens its own run, with room for a finger`, async (t) => {
    const { page } = await open(t, 'targets/quillbase.html', screen);
    const points = await page.locator('.plot:visible a').evaluateAll((links) =>
      links.map((link) => {
        const { x, y, width, height } = link.querySelector('.point').getBoundingClientRect();
        const opened = [-11, 0, 11].map((off) =>
          document.elementFromPoint(x + width / 2 + off, y + height / 2).closest('a'),
        );
        return opened.every((found) => found === link);
      }),
    );
    assert.deepEqual(points, Array(width === 390 ? 10 : 16).fill(true));
    await page.locator('.plot:visible a').last()[screen.hasTouch ? 'tap' : 'click']();
    await page.waitForURL(`**/${latest}.html`);
  });
}

test('neither list is wider than any screen', async (t) => {
  for (const path of ['index.html', 'targets/quillbase.html']) {
    const { page } = await open(t, path);
    for (const width of [320, 640, 641, 700, 790, 832, 833, 900]) {
      await page.setViewportSize({ width, height: 800 });
      await assertFits(page);
      assert.ok(
        await page.locator('.card:has(table)').evaluate((card) => card.scrollWidth <= card.clientWidth),
        `${width}`,
      );
    }
  }
});

test('the index sorts and searches, and its address keeps the choices', async (t) => {
  const { page, text } = await open(t, 'index.html');
  assert.deepEqual(await namesIn(page), ['api-9', 'api-10', 'quillbase']);
  await page.getByRole('button', { name: 'Moved' }).click();
  assert.deepEqual(await namesIn(page), ['quillbase', 'api-10', 'api-9']);
  await page.getByRole('button', { name: 'Moved' }).click();
  assert.deepEqual(await namesIn(page), ['api-10', 'quillbase', 'api-9']);
  await page.selectOption('#sort', 'Worst audit');
  await page.fill('#search', 'BLOCKED');
  await page.reload();
  assert.deepEqual([await namesIn(page), await text('#count')], [['api-9', 'quillbase'], '2 of 3']);
  await page.click('label:has-text("Improved")');
  assert.deepEqual([await namesIn(page), await text('#count')], [[], 'No target matches']);
});

test('an index of 2,000 targets is filtered without scripts, and searched and sorted with them', async (t) => {
  const index = JSON.parse(site.text('index.json'));
  const models = [before, latest].map((id) => index.runs.find(({ run }) => run === id));
  const rows = Array.from({ length: 2000 }, (_, at) => ({ ...models[Number(at % 100 === 0)], target: `target-${at}` }));
  writeFileSync(site.at('large.html'), frontPageOf(targetsOf(rows), index, 'key', siteAssets().lists));
  const shown = (page) =>
    page.evaluate(() =>
      [...document.querySelectorAll('tbody tr')]
        .filter((row) => row.offsetParent)
        .map((row) => row.cells[0].textContent),
    );

  const plain = await open(t, 'large.html', { javaScriptEnabled: false });
  assert.equal(await plain.page.locator('#search').isVisible(), false);
  await plain.page.click('[for=show-regressed]');
  assert.deepEqual(
    await shown(plain.page),
    Array.from({ length: 20 }, (_, at) => `target-${at * 100}`),
  );

  const { page } = await open(t, 'large.html#q=target-19&sort=score');
  assert.deepEqual((await shown(page)).slice(0, 3), ['target-1900', 'target-19', 'target-190']);
});

test('a history says why a run failed or was purged, and a retracted run leads to its successor', async (t) => {
  const { page, text } = await open(t, 'targets/quillbase.html');
  const row = (run) => `tr:has(td > a[href$="${run}.html"])`;
  assert.match(
    await text(row(forged)),
    /Fails score: the published score is 88.*Retracted.*wrong account.*Superseded/s,
  );
  assert.match(await text(row(purged)), /Purged note.txt on \S+: “holds a cookie”/);
  const [download] = await Promise.all([page.waitForEvent('download'), page.click(`${row(latest)} >> text=Download`)]);
  assert.equal(download.suggestedFilename(), `quillbase-2026-10-04-${latest.slice(7, 15)}.car`);

  await page.click(`${row(forged)} td > a`);
  await settled(page);
  await assertAccessible(page);
  await page.click('.notice:has-text("superseded") a');
  await page.waitForURL(`**/${purged}.html`);
});

test("a badge's snippet shows the badge, and leads to the latest run", async (t) => {
  const { page, text } = await open(t, 'targets/quillbase.html');
  const snippet = await text('h3:text-is("HTML") + pre');
  writeFileSync(site.at('vendor.html'), snippet);
  await page.goto(new URL('../vendor.html', page.url()).href);
  assert.ok(await page.locator('img').evaluate((image) => image.naturalWidth > 100));
  await page.click('img');
  await page.waitForURL(`**/${latest}.html`);
  await page.goBack();
  assert.match(page.url(), /vendor.html$/);
});

test('a reader is told if a bundle has lost the retraction that its page shows', async (t) => {
  const prepare = (page) => page.route('**/*.car', (route) => route.fulfill({ path: site.path('unretracted.car') }));
  const { page } = await open(t, `runs/${forged}.html`, { prepare });
  await says(page, 'retraction: it said “This run was retracted”, and the audit gives nothing');
});
