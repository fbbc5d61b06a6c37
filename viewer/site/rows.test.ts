import assert from 'node:assert/strict';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { restore } from '../../operations/restore.ts';
import { PROJECT } from '../../test/support/cli.ts';
import { createPublisher } from '../../test/support/publisher.ts';
import { BLOCKED, COMPLETED, ENTRY, edit, honest } from '../../test/support/runs.ts';
import { createSite, publishing } from '../../test/support/sites.ts';
import { treeOf } from '../../test/support/stores.ts';

const indexOf = (site) => JSON.parse(site.text('index.json'));
const rowOf = (site, id) => indexOf(site).runs.find(({ run }) => run === id);
const on = (day, facts) => honest({ ...facts, day }, day);

test('a row says what moved since the run before, and follows when that becomes another', async () => {
  const site = await createSite(on(1, BLOCKED), on(5, COMPLETED), on(9, BLOCKED));
  const [first, second, third] = site.runs;
  assert.equal(rowOf(site, first).movement, null);
  assert.deepEqual(rowOf(site, third).movement, {
    since: second,
    points: -39,
    moves: ['verdict completed → blocked', 'blocker none → sms', 'access 25 → 0', 'completion 20 → 8'],
    regressions: ['the verdict fell from completed to blocked', 'the score fell from 98 to 59'],
  });

  await site.retract(second);
  const { uploaded } = await site.publish();
  assert.deepEqual(rowOf(site, third).movement, { since: first, points: 0, moves: [], regressions: [] });
  assert.ok(!uploaded.some((path) => path.includes(third)));

  const late = await site.add(on(7, COMPLETED));
  await site.publish();
  assert.deepEqual([rowOf(site, late).movement.since, rowOf(site, third).movement.since], [first, late]);
});

test("a purge takes its bytes out of the next run's movement too", async () => {
  const site = await createSite(on(1, { ...BLOCKED, refused: ['private-name'] }), on(5, BLOCKED));
  const holders = () => Object.entries(treeOf(site.site)).filter(([, bytes]) => bytes.includes('private-name'));
  assert.ok(holders().some(([path]) => path === 'feed.xml'));
  for (const path of ['egress.log', 'transcript.md']) await site.purge(site.runs[0], path);
  await site.publish();
  assert.deepEqual(
    holders().map(([path]) => path),
    [],
  );
  assert.match(
    site.text('targets/quillbase.html'),
    /Purged<\/strong> <code>egress.log<\/code> on \S+: “holds a cookie”/,
  );
});

test('a corrected archive takes the place of its failed first one, which says why it failed', async () => {
  const site = await createSite(edit(honest(), ENTRY, 'score: 59', 'score: 88'), honest());
  assert.equal(indexOf(site).targets[0].latest, site.runs[1]);
  assert.equal(rowOf(site, site.runs[0]).why, 'score: the published score is 88, and the rubric gives 59');
  assert.deepEqual(
    indexOf(site).runs.map(({ movement }) => movement),
    [null, null],
  );
  assert.match(site.text('badges/quillbase.svg'), /audit verified/);
});

test('damage to an earlier run in the store does not hold up a new one', async () => {
  const site = await createSite(on(1, BLOCKED));
  site.tamper("UPDATE objects SET bytes = x'00'");
  const later = await site.add({ 'transcript.md': '# Probe transcript — quillbase\n\n| Date | 2026-12-01 |\n' });
  assert.deepEqual(
    (await site.publish()).runs.map(({ run }) => run),
    [later],
  );
});

test("a site of format 1 gains movements and badges, and its runs' files are left as they are", async () => {
  const site = publishing(await createPublisher());
  cpSync(join(PROJECT, 'test/golden/v1/site'), site.site, { recursive: true });
  await restore(site.site, { store: site.store, keys: [site.at('key.pub')] });
  const old = indexOf(site).runs;
  const added = await site.add(honest({ ...BLOCKED, slug: 'inkwell' }));
  const { uploaded } = await site.publish();
  assert.deepEqual(uploaded.filter((path) => /^(?:runs|badges|targets)\//.test(path)).sort(), [
    ...['badges/inkwell.svg', 'badges/quillbase.svg', `runs/${added}.car`, `runs/${added}.html`],
    ...['targets/inkwell.html', 'targets/quillbase.html'],
  ]);
  for (const row of old) assert.deepEqual({ ...rowOf(site, row.run), ...row }, rowOf(site, row.run));
  const { movement, purges } = rowOf(site, old[2].run);
  assert.deepEqual([movement.since, movement.points, purges.length], [old[0].run, 0, 1]);

  await site.add(honest({ ...BLOCKED, slug: 'inkwell', day: 7 }, 2));
  assert.ok(!(await site.publish()).uploaded.some((path) => path.includes('quillbase')));
});
