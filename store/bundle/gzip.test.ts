import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { audit } from '../../operations/audit.ts';
import { exportBundle } from '../../operations/export.ts';
import { importBundles } from '../../operations/import.ts';
import { scratch } from '../../test/support/cli.ts';
import { folderOf } from '../../test/support/stores.ts';
import { writeReport } from '../../viewer/report.ts';
import { kindOfPath } from '../open.ts';
import { plainBundle } from './gzip.ts';

const { file, run } = await exportBundle(folderOf(), join(scratch(), 'run.car'));
const plain = readFileSync(file);
const packed = gzipSync(plain);

function saved(name, bytes) {
  const path = join(scratch(), name);
  writeFileSync(path, bytes);
  return path;
}

test('a gzipped bundle, under any name and in any number of members, is the same bundle', async () => {
  const members = Buffer.concat([gzipSync(plain.subarray(0, 100)), gzipSync(plain.subarray(100))]);
  for (const path of [saved('run.car.gz', packed), saved('download', members), saved('run.car', packed)]) {
    assert.deepEqual(await audit(path), await audit(file));
    assert.equal((await importBundles([path], { store: scratch() })).runs[0].run, run);
  }
  assert.equal(kindOfPath(saved('notes.gz', gzipSync('# Notes'))), 'folder');
});

test('a report carries the plain bundle', async () => {
  const page = await writeReport([saved('run.car.gz', packed)], join(scratch(), 'run.html'));
  assert.ok(readFileSync(page.file, 'utf8').includes(`base64,${plain.toString('base64')}"`));
});

test('gzip data that is broken, cut short or followed by more is damage', async () => {
  const flipped = Buffer.from(packed).fill(packed[500] ^ 1, 500, 501);
  const cases = [
    [flipped, /broken or cut short/],
    [packed.subarray(0, -1), /broken or cut short/],
    [packed.subarray(0, 2), /broken or cut short/],
    [Buffer.concat([packed, Buffer.from('more')]), /other bytes follow/],
  ];
  for (const [bytes, message] of cases)
    await assert.rejects(audit(saved('run.car.gz', bytes)), { code: 'damaged', message });
});

test('unpacking stops at the limit, and not before it', () => {
  const unpack = (size) => plainBundle(gzipSync(Buffer.alloc(size)), 'x.car.gz', 'recordBytes');
  assert.equal(unpack(2 ** 20).length, 2 ** 20);
  assert.throws(() => unpack(2 ** 20 + 1), { code: 'limit', message: /x\.car\.gz .* 1 MiB/, hint: /gunzip/ });
});
