import assert from 'node:assert/strict';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import fc from 'fast-check';
import { runIdOf } from '../../schema/cid.ts';
import { encodeLeaf } from '../../schema/log-entry.ts';
import { SiteLog } from '../../store/remote/site-log.ts';
import { archived } from '../../test/support/signing.ts';
import { createSite, publishing, tiny } from '../../test/support/sites.ts';
import { tamper } from '../../test/support/stores.ts';

const withNote = (seed) => ({ ...tiny(seed), 'note.txt': 'a note' });
const idsOf = ({ runs }) => runs.map(({ run }) => run);

/** Pulls only what is new, and says how many runs were looked at. */
async function pullNew(site) {
  let visited = 0;
  const result = await site.pull({ onlyNew: true, onProgress: () => visited++ });
  return { ...result, visited };
}

async function pulledSite(...runs) {
  const site = await createSite(...runs);
  await site.pull();
  const grow = async (files) => {
    const run = await site.add(files);
    await site.publish();
    return run;
  };
  return { ...site, grow };
}

test('a log that starts from an edge has the roots of the whole log', () => {
  const leaves = Array.from({ length: 70 }, (_, index) => encodeLeaf(archived(runIdOf(Buffer.of(index)))));
  const upTo = (size) => new SiteLog('o', leaves.slice(0, size));
  const sizes = fc.tuple(fc.nat(70), fc.nat(70), fc.nat(70)).map((three) => three.sort((a, b) => a - b));
  const property = fc.property(sizes, ([from, between, size]) => {
    const log = new SiteLog('o', leaves.slice(from, size), {
      size: from,
      runs: from,
      edge: upTo(from).edge(),
      purges: [],
    });
    assert.deepEqual([log.root, log.edge(), log.extends(upTo(between))], [upTo(size).root, upTo(size).edge(), true]);
    assert.ok(from === 0 || !log.extends(upTo(from - 1)));
  });
  fc.assert(property, { seed: 21, numRuns: 100 });
});

test('only the new runs are looked at, until an earlier one is corrected', async () => {
  const site = await pulledSite(tiny(1), tiny(2));
  const third = await site.grow(tiny(3));
  const { visited, unchanged, previousSize, ...result } = await pullNew(site);
  assert.deepEqual([idsOf(result), visited, unchanged, previousSize], [[third], 1, 2, 2]);
  assert.equal((await pullNew(site)).visited, 0);
  await site.retract(site.runs[0]);
  await site.publish();
  const corrected = await pullNew(site);
  assert.deepEqual([idsOf(corrected), corrected.visited], [[site.runs[0]], 3]);
});

test('an earlier purge is still reported, and still reaches a new run', async () => {
  const site = await pulledSite(withNote(1));
  await site.purge(site.runs[0], 'note.txt');
  await site.publish();
  const { unpurged } = await pullNew(site);
  const second = await site.grow(withNote(2));
  const result = await pullNew(site);
  assert.deepEqual([idsOf(result), result.visited, result.unpurged, unpurged.length], [[second], 1, unpurged, 1]);
});

test('a run that was refused is asked for again', async () => {
  const site = await pulledSite(tiny(1));
  const second = await site.grow(tiny(2));
  const path = site.at(`runs/${second}.car`);
  const bundle = readFileSync(path);
  rmSync(path);
  assert.equal((await pullNew(site)).refused.length, 1);
  writeFileSync(path, bundle);
  assert.deepEqual(idsOf(await pullNew(site)), [second]);
});

test('a log that was rewritten before the bookmark is refused', async () => {
  const site = await pulledSite(tiny(1));
  const fork = publishing(site.fork());
  await site.grow(tiny(2));
  await pullNew(site);
  for (const seed of [3, 4]) await fork.add(tiny(seed));
  await fork.publish();
  await assert.rejects(fork.pull({ store: site.mirror, onlyNew: true }), { code: 'untrusted', message: /rewritten/ });
});

test('a damaged bookmark is passed over', async () => {
  const site = await pulledSite(tiny(1));
  tamper(site.mirror, `UPDATE bookmarks SET record = replace(record, '"runs":1', '"runs":7')`);
  const { visited, unchanged } = await pullNew(site);
  assert.deepEqual([visited, unchanged], [1, 1]);
});
