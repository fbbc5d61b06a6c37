// Needs firefox-esr.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { PROJECT } from '../support/cli.ts';
import { startFirefox } from '../support/firefox.ts';
import { auditExpected, auditIn } from '../support/page-audit.ts';
import { BLOCKED, COMPLETED, honest } from '../support/runs.ts';
import { filesIn, serve } from '../support/servers.ts';
import { createSite } from '../support/sites.ts';

test("Firefox gives the command's audit of a bundle, and goes from a site's index to the cited bytes", async (t) => {
  const site = await createSite(honest({ ...COMPLETED, cites: true }), honest({ ...BLOCKED, cites: true, day: 7 }, 2));
  const command = await startFirefox(t);
  const find = async (value) => Object.values(await command('FindElement', { using: 'css selector', value }))[0];
  const click = async (selector) => command('ElementClick', { id: await find(selector) });

  const [bundle, [key]] = [site.at(`runs/${site.runs[1]}.car`), site.keys];
  await command('Navigate', { url: pathToFileURL(join(PROJECT, 'dist/viewer/index.html')).href });
  await command('ElementSendKeys', { id: await find('#picker'), text: `${bundle}\n${key}` });
  await find('#view[aria-busy=false] .check');
  const shown = await command('ExecuteScript', { script: `return (${auditIn})('#view')`, args: [] });
  assert.deepEqual(shown, auditExpected(site.cli('audit', bundle, '--key', key, '--json').json));
  assert.deepEqual([shown.outcome, shown.level], ['verified', 'evidenced']);

  await command('Navigate', { url: `${await serve(t, filesIn(site.site))}/` });
  await click('[data-label=Moved] a');
  await click('.evidence a + a');
  const cited = await command('GetElementText', { id: await find('dialog[open] .cited') });
  assert.equal(cited, 'must verify a mobile phone number');
});
