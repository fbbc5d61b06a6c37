import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { BIN, cleanEnv, probeseal } from '../../test/support/cli.ts';
import { createPublisher } from '../../test/support/publisher.ts';
import { honest } from '../../test/support/runs.ts';
import { createSite } from '../../test/support/sites.ts';

const pull = ({ site, keys, mirror }, ...more) =>
  probeseal(['pull', site, '--key', keys[0], '--store', mirror, ...more]);

test('exits 1 on a wrong key or a vanished run, and 2 where there is no site', async () => {
  const site = await createSite(1, 2);
  const wrong = pull({ ...site, keys: (await createPublisher()).keys }, '--json');
  assert.deepEqual([wrong.status, wrong.json.error.code], [1, 'untrusted']);
  assert.equal(pull({ ...site, site: site.at('runs') }).status, 2);
  rmSync(site.at(`runs/${site.runs[0]}.car`));
  const { status, stdout, stderr } = pull(site);
  assert.equal(status, 1);
  assert.match(stdout, /1 new run, 0 updated, 0 unchanged, 1 refused/);
  assert.match(stderr, /\.car is gone/);
});

test("gives a command that follows the publisher's purge, whatever the file's name", async () => {
  const path = "-it's $(a) note.txt";
  const site = await createSite({ ...honest(), [path]: 'a note' });
  await site.pull();
  await site.purge(site.runs[0], path);
  await site.publish();
  const { status, stdout } = pull(site);
  assert.equal(status, 0);
  const script = /^ {2}probeseal (purge .*)/m.exec(stdout)[1];
  assert.equal(spawnSync('sh', ['-c', `"$0" "$1" ${script}`, process.execPath, BIN], { env: cleanEnv() }).status, 0);
  assert.deepEqual(pull(site, '--json').json.unpurged, []);
});
