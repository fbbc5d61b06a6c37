import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { LIMITS } from '../../schema/limits.ts';
import { createPublisher } from '../../test/support/publisher.ts';
import { buildRun, edit, writeRun } from '../../test/support/runs.ts';

const { files, secrets } = buildRun(1);
const { cli, path, runs } = await createPublisher(files);
cli('export', runs[0], '--sign', 'publisher.key', '-o', 'run.car');
const bundle = readFileSync(path('run.car'));

const read = (name) => readFileSync(path(name), 'utf8');
const carriedBy = (page) => Buffer.from(/href="data:application\/vnd.ipld.car;base64,([^"]+)/.exec(page)[1], 'base64');

function assertRefused(args, status, code) {
  const result = cli('report', ...args, '-o', 'refused.html', '--json');
  assert.deepEqual([result.status, result.json.error.code], [status, code]);
  assert.ok(!existsSync(path('refused.html')) && !result.stdout.includes(secrets.key));
  return result.json.error;
}

test('a folder and its stored run give one page, which holds no secret and allows only its own code', () => {
  const { json } = cli('report', writeRun(path('raw'), files), '-o', 'folder.html', '--json');
  assert.deepEqual([json.file, json.runs[0].run, json.runs[0].outcome], ['folder.html', runs[0], 'verified']);
  assert.match(
    cli('report', runs[0], '-o', 'stored.html').stdout,
    /score 59; verified\n {2}level .*\nwrote stored.html/,
  );
  const page = read('folder.html');
  assert.ok(page === read('stored.html'));
  for (const secret of Object.values(secrets)) assert.ok(!page.includes(secret) && !carriedBy(page).includes(secret));

  const hashOf = (tag) => {
    const text = page.slice(page.indexOf(`<${tag}>`) + tag.length + 2, page.indexOf(`</${tag}>`));
    return `'sha256-${createHash('sha256').update(text).digest('base64')}'`;
  };
  assert.equal(
    /Content-Security-Policy" content="([^"]+)/.exec(page)[1].replaceAll('&apos;', "'"),
    `default-src 'none'; style-src ${hashOf('style')}; script-src ${hashOf('script')}; worker-src blob:; base-uri 'none'; form-action 'none'`,
  );
});

test('a damaged bundle gets a page that fails, and is carried byte for byte', () => {
  const damaged = bundle.subarray(0, -100);
  writeFileSync(path('damaged.car'), damaged);
  const { status, json } = cli('report', 'damaged.car', '-o', 'damaged.html', '--json');
  assert.deepEqual([status, json.runs[0].outcome], [0, 'failed']);
  assert.ok(carriedBy(read('damaged.html')).equals(damaged));
});

test('a secret refuses the page, even in bytes that belong to no file', () => {
  const leak = `Authorization: Bearer ${secrets.key}`;
  assertRefused([writeRun(path('leaky'), edit(files, 'transcript.md', '## 8.', `${leak}\n\n## 8.`))], 1, 'secret');
  writeFileSync(path('padded.car'), Buffer.concat([bundle, Buffer.from(`\n${leak}\n`)]));
  assert.match(assertRefused(['padded.car'], 1, 'secret').message, /outside its files/);
});

test('a bundle too large for a page is refused, with what to do instead', () => {
  writeFileSync(path('large.car'), bundle);
  truncateSync(path('large.car'), LIMITS.pageBundleBytes + 1);
  assert.match(assertRefused(['large.car'], 2, 'limit').hint, /probeseal export/);
});

test('it needs runs or --viewer, and never writes over its input', () => {
  assertRefused([], 2, 'usage');
  assertRefused(['run.car', '--viewer'], 2, 'usage');
  assert.equal(cli('report', 'run.car', '-o', './run.car', '--json').json.error.code, 'usage');
  assert.ok(readFileSync(path('run.car')).equals(bundle));
});
