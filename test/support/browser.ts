// Chromium, found on PATH, with no network of its own.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after } from 'node:test';
import { pathToFileURL } from 'node:url';
import axe from 'axe-core';
import { chromium } from 'playwright-core';
import { auditIn } from './page-audit.ts';

export { auditExpected } from './page-audit.ts';

const QUIET = [
  '--disable-gpu',
  '--disable-quic',
  '--no-first-run',
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
];

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)))
  .find(existsSync);
assert.ok(executablePath, 'these tests need chromium on PATH');

const browser = await chromium.launch({ executablePath, args: QUIET });
after(() => browser.close());

export const settled = (page) => page.waitForSelector('#view[aria-busy=false]', { state: 'attached' });

/**
 * Opens a file offline, or a URL on loopback, and unless told not to, waits for its audit. `requests` holds every URL but the page's own
 * that was asked for, and `problems` every error, dialog and breach of the page's policy.
 */
export async function openPage(t, place, { fragment = '', wait = true, prepare, ...options } = {}) {
  const served = place.startsWith('http://127.0.0.1:');
  const url = served ? place : pathToFileURL(place).href;
  const context = await browser.newContext({ offline: !served, ...options });
  context.setDefaultTimeout(120_000);
  t.after(() => context.close());
  const page = await context.newPage();
  const [requests, problems] = [[], []];
  context.on('request', (request) => {
    if (request.url() !== url && !request.url().startsWith('blob:')) requests.push(request.url());
  });
  page.on('pageerror', ({ message }) => problems.push(message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  await prepare?.(page);
  await page.goto(url + fragment);
  if (wait && options.javaScriptEnabled !== false) await settled(page);
  return { page, requests, problems, text: (selector) => page.locator(selector).first().innerText() };
}

export const says = (page, words) => page.waitForSelector(`#status:has-text("${words}")`);

/** Chooses files in the page's one picker, and waits for what comes of it. */
export async function give(page, ...files) {
  await page.setInputFiles('input[type=file]', files);
  await settled(page);
}

export const auditShown = (page, within = '#view') => page.evaluate(auditIn, within);

export async function assertFits(page) {
  const [content, screen] = await page.evaluate('[document.documentElement.scrollWidth, innerWidth]');
  assert.equal(content, screen, `${page.url()} is wider than the screen`);
}

/** Nothing that axe-core calls serious or critical. */
export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'] })");
  const serious = violations.filter(({ impact }) => impact === 'serious' || impact === 'critical');
  assert.deepEqual(
    serious.map(({ id, nodes }) => `${id}: ${nodes.slice(0, 3).map(({ html }) => html.slice(0, 200))}`),
    [],
    page.url(),
  );
}
