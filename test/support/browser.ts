// Chromium, found on PATH, with no network of its own.
import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { after } from 'node:test';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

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
 * Opens a file offline, or a URL on loopback, and waits for its audit. `requests` holds every URL but the page's own
 * that was asked for, and `problems` every error, dialog and breach of the page's policy.
 */
export async function openPage(t, place, { fragment = '', ...options } = {}) {
  const served = place.startsWith('http://127.0.0.1:');
  const url = served ? place : pathToFileURL(place).href;
  const context = await browser.newContext({ offline: !served, ...options });
  t.after(() => context.close());
  const page = await context.newPage();
  const [requests, problems] = [[], []];
  context.on('request', (request) => {
    if (request.url() !== url && !request.url().startsWith('blob:')) requests.push(request.url());
  });
  page.on('pageerror', ({ message }) => problems.push(message));
  page.on('console', (message) => message.type() === 'error' && problems.push(message.text()));
  page.on('dialog', (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  await page.goto(url + fragment);
  if (options.javaScriptEnabled !== false) await settled(page);
  return { page, requests, problems, text: (selector) => page.locator(selector).first().innerText() };
}

/** The audit as a reader finds it in the page. */
export const auditShown = (page, within = '#view') =>
  page.locator(within).evaluate((view) => ({
    run: view.querySelector('[data-fact=run]').textContent,
    outcome: view.querySelector('[data-fact=outcome]').textContent.split(' ').at(-1),
    score: view.querySelector('[data-fact=score]').textContent,
    summary: view.querySelector('.closing').firstChild.textContent,
    checks: [...view.querySelectorAll('.check')].map((check) => ({
      id: check.querySelector('h3').textContent,
      status: check.querySelector('[data-fact]').textContent.replace('n/a', 'not-applicable'),
      summary: (check.querySelector('.answer summary') ?? check.querySelector('.answer')).textContent,
      findings: [...check.querySelectorAll('.finding > p')].map(({ textContent }) => textContent).sort(),
    })),
  }));

/** The command's report, in the shape of `auditShown`. */
export const auditExpected = ({ run, outcome, score, summary, checks }) => ({
  run,
  outcome,
  score: String(score.total ?? 'unknown'),
  summary,
  checks: checks.map(({ id, status, summary, findings }) => ({
    id,
    status,
    summary,
    findings: findings.map(({ severity, message, code }) => `${severity} ${message} ${code}`).sort(),
  })),
});
