import assert from 'node:assert/strict';
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch } from '../../test/support/cli.ts';
import { put, remoteContract } from '../../test/support/remote-contract.ts';
import { FolderRemote } from './folder.ts';

remoteContract('folder', () => ({ remote: new FolderRemote(join(scratch(), 'new/site')) }));

test('clears the lock and the partial files that a killed publisher left', async () => {
  const remote = new FolderRemote(scratch());
  await put(remote, 'checkpoint', 'one');
  for (const left of ['lock', 'tmp/elsewhere-1-half']) {
    writeFileSync(join(remote.name, '.partial', left), '');
    utimesSync(join(remote.name, '.partial', left), 0, 0);
  }
  assert.equal(await put(remote, 'checkpoint', 'two'), true);
  assert.deepEqual(readdirSync(join(remote.name, '.partial'), { recursive: true }), ['tmp']);
});

test('says so when the destination is a file', async () => {
  const file = join(scratch(), 'site');
  writeFileSync(file, '');
  await assert.rejects(put(new FolderRemote(file), 'runs/a.car', ''), {
    message: /a part of the path is not a folder/,
  });
});
