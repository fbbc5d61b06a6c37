import assert from 'node:assert/strict';
import { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { cidOf } from '../../schema/cid.ts';
import { encodeFrame, encodeHeader } from '../../store/bundle/car.ts';
import { encodeRoot } from '../../store/bundle/root.ts';
import { probeseal, scratch } from '../support/cli.ts';
import { codesOf, ENTRY, honest, sha256 } from '../support/runs.ts';
import { folderOf, stored, tamper } from '../support/stores.ts';
import { effort } from './effort.ts';

const MiB = 2 ** 20;
const files = honest();

/** The time-out only turns a hang into a failure. */
const underSmallHeap = (...args) =>
  probeseal([...args, '--json'], {
    env: { NODE_OPTIONS: '--max-old-space-size=512', PROBESEAL_STORE: scratch() },
    timeout: 120_000,
  });

function assertLimit(args, named) {
  const { status, json } = underSmallHeap(...args);
  assert.deepEqual([status, json.error.code], [2, 'limit']);
  assert.match(json.error.message, named);
}

function grown(path, size) {
  const folder = folderOf({ 'capture.bin': '', ...files });
  truncateSync(join(folder, path), size);
  return folder;
}

test('each size limit refuses at once, and is named', () => {
  assertLimit(['archive', join(grown('transcript.md', 4096 * MiB), 'transcript.md')], /transcript .* 16 MiB/);
  assertLimit(['archive', grown(ENTRY, 4096 * MiB)], /entry .* 1 MiB/);
  assertLimit(['archive', grown('rubric/v1.0.json', 4096 * MiB)], /rubric .* 1 MiB/);
  assertLimit(['archive', grown('capture.bin', 16 * 1024 * MiB + 1)], /16 GiB/);
  // What is published may be an entry, or a site's much larger index.json.
  assertLimit(['audit', folderOf(files), '--published', join(grown(ENTRY, 2 * MiB), ENTRY)], /1 MiB/);
  assertLimit(['audit', folderOf(files), '--published', join(grown(ENTRY, 4096 * MiB), ENTRY)], /256 MiB/);
  assertLimit(
    ['archive', folderOf(Object.fromEntries(Array.from({ length: 10_001 }, (_, index) => [index, ''])))],
    /10000/,
  );

  const [bundle, cid] = [join(scratch(), 'huge.car'), cidOf('dag-cbor', Buffer.of(0))];
  writeFileSync(bundle, Buffer.concat([encodeHeader(cid), encodeFrame(cid, 4000 * MiB)]));
  truncateSync(bundle, 4096 * MiB);
  assertLimit(['audit', bundle], /root .* 1 MiB/);
});

test('an entry that nests or expands without bound is refused', () => {
  const aliases = Array.from(
    { length: 30 },
    (_, level) => `k${level + 1}: &k${level + 1} [${Array(9).fill(`*k${level}`)}]`,
  );
  for (const text of [`k0: &k0 x\n${aliases.join('\n')}`, `k: ${'['.repeat(400_000)}`, `k:\n${'- '.repeat(400_000)}`]) {
    const { status, json } = underSmallHeap('audit', folderOf({ ...files, [ENTRY]: files[ENTRY] + text }));
    assert.ok(
      status === 2 ? json.error.code === 'limit' : codesOf(json).some((code) => code.startsWith('schema.')),
      JSON.stringify(json),
    );
  }
});

test('a file that passes a decoding limit is withheld, and the rest of its run is stored', () => {
  const member = gzipSync(Buffer.alloc(64 * MiB));
  const layered = [1, 2, 3, 4, 5, 6].reduce((bytes) => gzipSync(bytes), Buffer.from('deep'));
  const { status, json } = underSmallHeap(
    'archive',
    folderOf({ ...files, bomb: Buffer.concat(Array(64).fill(member)), layered }),
  );
  assert.deepEqual([status, json.runs[0].withheld], [0, ['bomb', 'layered']]);
});

test('a transcript of one repeated token, at its limit, is audited', () => {
  const tokens = [
    '|',
    '| a ',
    '`',
    '```\n',
    '<!--',
    '#',
    '\n',
    '[',
    '{"a":',
    '1',
    'a ',
    'Allowlist: `a.test`. ',
    '01-a http=200 ',
    '| a | b |\n|---|---|\n\n',
  ];
  for (const token of tokens) {
    const size = effort(16 * MiB, MiB) - files['transcript.md'].length - 1000;
    const transcript = files['transcript.md'] + token.repeat(size / token.length);
    const { status, stderr, stdout } = underSmallHeap('audit', folderOf({ ...files, 'transcript.md': transcript }));
    assert.ok(
      status === 1 || (status === 2 && JSON.parse(stdout).error.code === 'limit'),
      `${token}: ${status} ${stderr.slice(0, 300)}`,
    );
  }
});

test('a manifest of very many tiny values fails its check', () => {
  const count = 30 * MiB;
  for (const empty of [0x40, 0x80, 0xa0]) {
    const manifest = Buffer.alloc(5 + count, empty).fill(0x9a, 0, 1);
    manifest.writeUInt32BE(count, 1);
    const link = cidOf('dag-cbor', manifest);
    const root = encodeRoot({ version: 1, manifest: link, timestamps: [], files: [], corrections: [] });
    const cid = cidOf('dag-cbor', root);
    const file = join(scratch(), 'run.car');
    const blocks = [encodeFrame(cid, root.length), root, encodeFrame(link, manifest.length), manifest];
    writeFileSync(file, Buffer.concat([encodeHeader(cid), ...blocks]));
    const { status, json } = underSmallHeap('audit', file);
    assert.equal(status, 1);
    assert.match(JSON.stringify(json.checks), /it holds too many values/);
  }
});

test('a stored object that inflates past its stated size is damaged, and archiving again repairs it', async () => {
  const [row, large] = [20_000, 100_000].map((lines) => 'a line of a long capture\n'.repeat(lines));
  const { store, folder, run } = await stored({ ...files, 'row.txt': row, 'large.txt': large });
  const [long, short] = [64 * MiB, MiB / 4].map((size) => gzipSync(Buffer.alloc(size)));
  tamper(store, 'UPDATE objects SET bytes = ? WHERE sha256 = ?', long, sha256(row));
  // Each member is of the usual size, and together they hold 16 GiB.
  writeFileSync(
    join(store, 'objects', readdirSync(join(store, 'objects'))[0]),
    Buffer.concat(Array(65_536).fill(short)),
  );
  const inStore = (...args) => underSmallHeap(...args, '--store', store);
  assert.deepEqual(
    inStore('fsck').json.damage.map(({ file }) => file),
    ['large.txt', 'row.txt'],
  );
  assert.deepEqual(codesOf(inStore('audit', run).json), ['integrity.damaged', 'integrity.damaged']);
  assert.equal(inStore('cat', run, 'row.txt').json.error.code, 'damaged');
  assert.deepEqual([inStore('archive', folder).json.runs[0].repaired, inStore('fsck').json.ok], [2, true]);
});

test('a gzipped bundle that unpacks without end is refused', () => {
  const bomb = join(scratch(), 'bomb.car.gz');
  writeFileSync(bomb, Buffer.concat(Array(256).fill(gzipSync(Buffer.alloc(64 * MiB)))));
  assertLimit(['audit', bomb], /bomb\.car\.gz unpacks to .* 256 MiB/);
});
