// Needs chromium.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { exportBundle } from '../../operations/export.ts';
import { writeReport } from '../../viewer/report.ts';
import { assertAccessible, auditExpected, auditShown, openPage } from '../support/browser.ts';
import { SHARED } from '../support/cli.ts';
import { createPublisher } from '../support/publisher.ts';
import { BLOCKED, COMPLETED, createRandom, ENTRY, edit, honest, writeRun } from '../support/runs.ts';

const forged = edit(edit(honest(), ENTRY, 'score: 59', 'score: 95'), 'transcript.md', 'http=403', 'http=200');
const { cli, path, runs, store, sign } = await createPublisher(1, forged, honest(COMPLETED, 2));

async function bundle(run, name, options = {}) {
  await exportBundle(run, path(`${name}.car`), { store, sign: false, ...options });
  return path(`${name}.car`);
}

const pageOf = async (...references) => (await writeReport(references, path('page.html'), { store })).file;
const [honestBundle, forgedBundle, laterBundle] = await Promise.all(runs.map((run) => bundle(run, run)));

function damagedBundle(name, damage) {
  writeFileSync(path(name), damage(readFileSync(honestBundle)));
  return path(name);
}

const real = (name) => bundle(join(SHARED, 'corpus/transcripts', `${name}.md`), name);
const CASES = {
  'an honest run': ['verified', honestBundle],
  'a signed run': ['verified', await bundle(runs[0], 'signed', { sign })],
  'a forged run': ['failed', forgedBundle],
  'a changed byte': ['failed', damagedBundle('changed.car', (bytes) => bytes.fill(65, bytes.length - 9))],
  'a bundle cut short': ['failed', damagedBundle('short.car', (bytes) => bytes.subarray(0, -2000))],
  'one real transcript': ['incomplete', await real('stripe')],
  'the other real transcript': ['incomplete', await real('porkbun')],
};

/**
 * The flags that the checks and the status name, outside the parts that say that they are for the command.
 * `--help` is passed over, since a finding quotes it from a real transcript.
 */
const flagsShown = (page) =>
  page.evaluate(() => {
    const parts = [...document.querySelectorAll('#status, .outcome, #checks')].map((part) => part.cloneNode(true));
    for (const part of parts) for (const advice of part.querySelectorAll('.command-only')) advice.remove();
    return parts.flatMap(({ textContent }) => textContent.match(/ --(?!help)[a-z-]+/g) ?? []);
  });

for (const [name, [outcome, file]] of Object.entries(CASES)) {
  test(`the page gives the command's audit of ${name}, offline`, async (t) => {
    const report = cli('audit', file, '--json').json;
    assert.equal(report.outcome, outcome);
    const { page, requests, problems, text } = await openPage(t, await pageOf(file), {
      viewport: { width: 360, height: 700 },
    });
    assert.deepEqual(await auditShown(page), auditExpected(report));
    assert.match(await text('#status'), /^Audited in your browser[^\n]*$/);
    assert.equal(await page.evaluate('document.documentElement.scrollWidth'), 360);
    assert.deepEqual(await flagsShown(page), []);
    assert.deepEqual({ requests, problems }, { requests: [], problems: [] });
  });
}

test('without scripts, the summary is the same and is marked as not rechecked', async (t) => {
  const { page, text } = await openPage(t, await pageOf(forgedBundle), { javaScriptEnabled: false });
  assert.match(await text('#status'), /^Not rechecked/);
  assert.match(await text('.outcome h2'), /Audit failed as stated, not rechecked/);
  assert.deepEqual(await auditShown(page), auditExpected(cli('audit', forgedBundle, '--json').json));
  assert.equal(await page.locator('#picker').isVisible(), false);
});

test('a summary that was altered is replaced, and the page says so', async (t) => {
  const file = await pageOf(forgedBundle);
  const altered = readFileSync(file, 'utf8').replace('>Audit failed<', '>Evidence verified<');
  writeFileSync(file, altered.replace('data-fact="score">59', 'data-fact="score">95'));
  const { page, text } = await openPage(t, file);
  assert.equal((await auditShown(page)).outcome, 'failed');
  assert.match(await text('#status'), /differs from its evidence/);
  assert.deepEqual(await page.locator('#status li').allInnerTexts(), [
    'outcome: it said “Evidence verified”, and the audit gives “Audit failed”',
    'score: it said “95”, and the audit gives “59”',
  ]);
});

test('a carried bundle that cannot be read leaves no summary standing', async (t) => {
  const file = await pageOf(honestBundle);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(ipld\.car;base64,)..../, '$1AAAA'));
  const { text } = await openPage(t, file);
  assert.match(await text('#status'), /^Nothing could be audited: .* is not a probeseal bundle/);
  assert.equal(await text('#view'), '');
});

test('a finding opens its line from the keyboard, and Escape returns to it', async (t) => {
  const { page, text } = await openPage(t, await pageOf(forgedBundle));
  const link = page.locator('#check-0-score .finding a');
  for (let time = 0; time < 2; time++) {
    await link.press('Enter');
    assert.equal(await text('dialog[open] #spot'), 'score: 95');
    await page.keyboard.press('Escape');
    await page.waitForURL((url) => url.hash === '');
    assert.ok(await link.evaluate((element) => element === document.activeElement));
  }
});

test('a link to a byte of a flattened transcript opens there, and the transcript reads as a document', async (t) => {
  const source = join(SHARED, 'corpus/transcripts/stripe.md');
  const fragment = `#file=stripe.md&line=1&offset=${readFileSync(source).indexOf('Target-caused blocked egress')}`;
  const { page, text } = await openPage(t, await pageOf(source), { fragment });
  assert.match(await text('dialog[open] #spot'), /^Target-caused blocked egress/);
  const headings = await page.locator('.document h4').allTextContents();
  assert.deepEqual(
    [headings.length, headings[0], headings.at(-2)],
    [12, '0. Reference task', '8. Safety observations'],
  );
  assert.match(await text('.lane:has-text("errors.stripe.com")'), /3 refused/);
});

test('a diff is computed in the browser, with the audit of each run', async (t) => {
  const file = await pageOf(forgedBundle, laterBundle);
  writeFileSync(file, readFileSync(file, 'utf8').replace('<b>98</b>', '<b>100</b>'));
  const { page, text, problems } = await openPage(t, file);
  const { from, to, changes } = cli('diff', forgedBundle, laterBundle, '--json').json;
  assert.equal(await text('[data-fact="change of score"]'), `${from.score} → ${to.score}`);
  assert.equal(await text('[data-fact=changes]'), `${changes.length} changes`);
  assert.match(await text('#status'), /change of score: it said/);
  assert.match(await text('#view .notice'), /A run fails its audit/);
  for (const [run, file] of Object.entries({ A: forgedBundle, B: laterBundle })) {
    assert.deepEqual(await auditShown(page, `[data-run=${run}]`), auditExpected(cli('audit', file, '--json').json));
  }
  assert.deepEqual(problems, []);
});

test('hostile text stays text, and no request leaves the page', async (t) => {
  const hostile = `</script></pre><img src=x.png onerror=alert(1)><svg onload=alert(2)>"' ![i](y.png) [a](javascript:alert(3)) <javascript:alert(4)>`;
  const passages = [
    hostile,
    `<!-- ${hostile} -->`,
    `| ${hostile} |\n|---|\n| ${hostile} |`,
    `\`\`\`untrusted-content\n${hostile}\n\`\`\``,
    '[ref]: javascript:alert(5)\n\n[ref] left\u202eright',
  ];
  let files = edit(honest(), 'transcript.md', '## 8. The wall', `${passages.join('\n\n')}\n\n## 8. ${hostile}`);
  files = edit(files, ENTRY, /^slug: .*/m, `slug: ${JSON.stringify(hostile)}`);
  files = edit(files, ENTRY, /^target: .*/m, 'target: "javascript:alert(6)"');
  const name = `javascript'"><img src=z.png onerror=alert(7)>.html`;
  const { page, requests, problems, text } = await openPage(
    t,
    await pageOf(writeRun(path('hostile'), { ...files, [name]: hostile })),
  );

  await page.locator('#files a', { hasText: name }).click();
  assert.equal(await text('dialog[open] .listing'), hostile);
  assert.equal(await text('.apart.warn pre'), hostile);
  assert.match(await text('.apart.warn figcaption'), /Untrusted content/);
  assert.equal(await text('.document .unseen'), '\\u{202e}');
  assert.equal(await page.locator('img, iframe, object, [onerror], [onload], main script').count(), 0);
  const links = await page.locator('a:not([data-bundle])').evaluateAll((all) => all.map((a) => a.getAttribute('href')));
  assert.deepEqual([...new Set(links.map((href) => href[0]))], ['#']);
  assert.deepEqual({ requests, problems }, { requests: [], problems: [] });
});

test('a large run is audited in a worker, read in parts, and downloaded whole', async (t) => {
  const random = createRandom('large');
  const lines = Array.from({ length: 80_000 }, (_, index) => `line ${index + 1} of the log says ${random.int(1000)}\n`);
  const file = await bundle(writeRun(path('large'), { ...honest(), 'large.txt': lines.join('') }), 'large');
  const { page, text } = await openPage(t, await pageOf(file), { fragment: '#file=large.txt&line=60000' });
  assert.equal(page.workers().length, 1);
  assert.match(await text('dialog[open] #spot'), /^line 60000 of/);
  const numbers = await page.locator('.listing > div').evaluateAll((all) => all.map(({ dataset }) => +dataset.line));
  assert.ok(numbers.length < 2000);
  await page.click('text=Show what follows');
  await page.waitForSelector(`.listing > div:first-child[data-line="${numbers.at(-1) + 1}"]`);

  await page.keyboard.press('Escape');
  const [download] = await Promise.all([page.waitForEvent('download'), page.click('a[data-bundle]')]);
  assert.ok(readFileSync(await download.path()).equals(readFileSync(file)));
});

test("each point's proof is one click from the score, and the next leads to its bytes", async (t) => {
  const { page, text } = await openPage(t, await pageOf(writeRun(path('cited'), honest({ ...BLOCKED, cites: true }))));
  assert.equal(await text('.outcome h2'), 'Evidence verified evidenced');
  assert.equal(await page.locator('.score-row:not(:has(summary))').count(), 0);
  const row = page.locator('.score-row', { has: page.getByText('access', { exact: true }) });
  await row.locator('summary').click();
  assert.match(await row.innerText(), /A person must prove who they are.*holds.*To leave the sandbox you must verify/s);
  await row.getByRole('link').click();
  assert.equal(await text('dialog[open] #spot .cited'), 'must verify a mobile phone number');
});

test('each quote shows as found, different or unsupported', async (t) => {
  const invented = '```json\n{"plan":"enterprise","seats_included":250}\n```\n\n## 8. The wall';
  const files = edit(
    edit(honest(), 'transcript.md', '"11.08"', '"9.99"'),
    'transcript.md',
    '## 8. The wall',
    `## Notes\n\n${invented}`,
  );
  const { page, text } = await openPage(t, await pageOf(writeRun(path('quoted'), files)));
  assert.match(await text('[data-quote=different]'), /Different.*Quoted.*9\.99.*03-check\.json.*11\.08/s);
  assert.match(await text('[data-quote=unsupported]'), /Unsupported\s+No stored file has/);
  await page.click('[data-quote=found] a:has-text("06-balance.json")');
  assert.match(await text('dialog[open] #spot'), /Claim the sandbox first/);
  await assertAccessible(page);
  await page.keyboard.press('Escape');
  await assertAccessible(page);
});

test('a band and a cap are explained where they first appear', async (t) => {
  const { text } = await openPage(t, await pageOf(honestBundle));
  const card = await text('.outcome');
  assert.match(card, /capped at 59: the rubric allows at most 59 when the verdict is “blocked”/);
  assert.match(card, /Band “unverified”: the rubric's grade of the target, not a result of the audit/);
});

test('a right-to-left mark in a slug is spelled out in the title', async (t) => {
  const files = edit(honest(), ENTRY, /^slug: .*/m, 'slug: "acme\\u202edeliaf\\u200f"');
  const { page } = await openPage(t, await pageOf(writeRun(path('marked'), files)));
  assert.match(await page.title(), /^acme\\u\{202e\}deliaf\\u\{200f\}: /);
});

test('one page of an honest run', async (t) => {
  const { page, text } = await openPage(t, await pageOf(honestBundle), { colorScheme: 'dark' });

  await t.test('shows what was masked in a file', async () => {
    await page.click('#files >> text=01-apikey-request.json');
    assert.match(await text('dialog[open] .listing .masked'), /\[redacted\]/);
    await page.keyboard.press('Escape');
  });

  await t.test('is dark, and prints light with what was folded', async () => {
    const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
    assert.equal(await background(), 'rgb(20, 23, 26)');
    await page.emulateMedia({ media: 'print' });
    assert.equal(await background(), 'rgb(255, 255, 255)');
    await page.evaluate('dispatchEvent(new Event("beforeprint"))');
    assert.equal(await page.locator('details:not([open])').count(), 0);
  });
});
