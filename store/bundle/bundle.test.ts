import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadRun } from '../../evidence/load.ts';
import { collect } from '../../schema/bytes.ts';
import { encodeCbor } from '../../schema/cbor.ts';
import { cidOf } from '../../schema/cid.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { leafText } from '../../schema/log-entry.ts';
import { asBundle, honest, sealFiles, sha256 } from '../../test/support/runs.ts';
import { checkIntegrity } from '../../verifiers/core/integrity.ts';
import { encodeFrame, encodeHeader, readHeader, readSection } from './car.ts';
import { readBundle, slicesOf } from './read.ts';
import { writeBundle } from './write.ts';

const SMALL = { 'a.txt': 'alpha', 'b.txt': 'beta', 'copy.txt': 'alpha', empty: '' };
const bundleOf = async (files, attachments) =>
  Buffer.from(await collect(writeBundle(asBundle(await sealFiles(files), attachments))));
const open = (bytes) => readBundle(slicesOf(bytes), 'x.car');

/** The status of `integrity`, or the code of the error that kept the bundle from opening. Anything else is a crash. */
async function verdictOn(bytes) {
  try {
    return checkIntegrity(await loadRun(open(bytes), { unscanned: true }), {}).status;
  } catch (error) {
    if (error instanceof ProbesealError) return error.code;
    throw error;
  }
}

/** The header, then each block with its frame. */
function piecesOf(bytes) {
  const ends = [readHeader(slicesOf(bytes), 'x.car').end];
  while (ends.at(-1) < bytes.length) {
    const { offset, size } = readSection(slicesOf(bytes), ends.at(-1));
    ends.push(offset + size);
  }
  return ends.map((end, index) => bytes.subarray(ends[index - 1] ?? 0, end));
}

function carOf(root, ...blocks) {
  const bytes = encodeCbor(root);
  const cid = cidOf('dag-cbor', bytes);
  return Buffer.concat([encodeHeader(cid), encodeFrame(cid, bytes.length), bytes, ...blocks]);
}

test('a bundle that is read and written again has the same bytes, and holds shared bytes once', async () => {
  const bytes = await bundleOf(honest());
  assert.deepEqual(Buffer.from(await collect(writeBundle(open(bytes)))), bytes);
  assert.equal(await verdictOn(bytes), 'pass');
  assert.equal(piecesOf(await bundleOf(SMALL)).length, 1 + 2 + 3);
});

test('no flipped bit, cut or addition passes, in any block', async () => {
  const bytes = await bundleOf(SMALL, { signature: Buffer.from('{}'), proof: encodeCbor({}) });
  assert.equal(await verdictOn(bytes), 'pass');
  const refusals = ['fail', 'damaged', 'invalid'];
  for (let at = 0; at < bytes.length; at++) {
    for (const bits of [0x01, 0x20, 0x80, 0xff]) {
      const flipped = Buffer.from(bytes);
      flipped[at] ^= bits;
      assert.ok(refusals.includes(await verdictOn(flipped)), `byte ${at} ^ ${bits}`);
    }
    assert.ok(refusals.includes(await verdictOn(bytes.subarray(0, at))), `cut at ${at}`);
  }
  assert.match(open(Buffer.concat([bytes, Buffer.of(0)])).faults[0], /1 surplus byte/);
});

test('blocks that are repeated or left out are damage, and another order is named as such', async () => {
  const [header, root, manifest, first, second, third] = piecesOf(await bundleOf(SMALL));
  const faultOf = (...blocks) => open(Buffer.concat([header, root, manifest, ...blocks])).faults[0];
  assert.match(faultOf(second, first, third), /^the blocks of the bundle are in another order/);
  assert.match(faultOf(second, second, third), /damaged: .* not the one that the root lists/);
  assert.match(faultOf(second, first, third, third), /damaged: .* surplus/);
  assert.match(faultOf(first, second, third, third), /surplus/);
  assert.match(faultOf(first, second), /ends 1 block early/);
  assert.throws(() => open(Buffer.concat([header, manifest, root])), {
    code: 'damaged',
    message: /first block is not its root/,
  });
});

test('a root cannot drop a file, gain a key or be of a later version', async () => {
  const source = await sealFiles(SMALL);
  const [, , manifest] = piecesOf(await bundleOf(SMALL));
  const root = { version: 2, manifest: cidOf('dag-cbor', source.manifestBytes), files: [], corrections: [] };
  assert.match(open(carOf(root, manifest)).faults[0], /does not list the files of its manifest/);
  assert.throws(() => open(carOf({ ...root, note: 1 }, manifest)), { code: 'invalid' });
  assert.throws(() => open(carOf({ ...root, version: 3 }, manifest)), { code: 'unsupported-version' });
});

test('a root or a header that is not exactly as it would be written is refused', async () => {
  const [raw, record] = [cidOf('raw', Buffer.of()), cidOf('dag-cbor', Buffer.of())];
  const leaf = leafText({ kind: 'archive', run: String(record), time: '2026-01-01T00:00:00Z' });
  const root = { version: 1, manifest: record, files: [raw], corrections: [] };
  assert.throws(() => open(carOf(root)), { code: 'damaged', message: /manifest is missing/ });
  const changes = [
    ...[0, '1', null].map((version) => ({ version })),
    ...[raw, null].flatMap((link) => [{ manifest: link }, { proof: link }]),
    ...[record, null].flatMap((link) => [{ signature: link }, { files: [link] }]),
    ...[null, [1], [leaf], ['no leaf']].map((corrections) => ({ corrections })),
    { files: null },
  ];
  for (const change of changes) assert.throws(() => open(carOf({ ...root, ...change })), { code: 'invalid' });

  for (const change of [{ version: 0 }, { roots: [] }, { roots: [raw, raw] }, { roots: ['x'] }, { note: 1 }]) {
    const header = encodeCbor({ version: 1, roots: [raw], ...change });
    assert.throws(() => open(Buffer.of(header.length, ...header)), { code: 'invalid', message: /CARv1 header/ });
  }
  const overlong = Buffer.from(encodeHeader(record));
  overlong[0]++;
  assert.throws(() => open(overlong), { code: 'invalid', message: /CARv1 header/ });
});

test('a purged file is left out on the record, and a correction of another run is damage', async () => {
  const { id } = await sealFiles(SMALL);
  const purge = { kind: 'purge', run: id, time: '2026-01-01T00:00:00Z', sha256: sha256('beta'), reason: 'a leak' };
  const bytes = await bundleOf(SMALL, { corrections: [purge] });
  assert.deepEqual([bytes.includes('beta'), await verdictOn(bytes)], [false, 'unchecked']);
  assert.match(
    open(await bundleOf(SMALL, { corrections: [{ ...purge, sha256: sha256('other') }] })).faults[0],
    /another run/,
  );
});

test('a huge length is refused before anything is allocated', async () => {
  const cid = cidOf('dag-cbor', Buffer.from('x'));
  const head = Buffer.concat([encodeHeader(cid), encodeFrame(cid, 2 ** 40)]);
  assert.throws(() => open(head), { code: 'damaged' });
  assert.throws(() => readBundle({ ...slicesOf(head), size: 2 ** 41 }, 'x.car'), { code: 'limit' });
});
