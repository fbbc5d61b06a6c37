import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { fromUint8Array } from '@atcute/car';
import { exportBundle } from '../../operations/export.ts';
import { decodeCbor, encodeCbor } from '../../schema/cbor.ts';
import { cidOf, parseCid } from '../../schema/cid.ts';
import { readSection } from '../../store/bundle/car.ts';
import { readBundle, slicesOf } from '../../store/bundle/read.ts';
import { SHARED, scratch } from '../support/cli.ts';
import { sha256 } from '../support/runs.ts';
import { stored } from '../support/stores.ts';

const vector = (path) => readFileSync(join(SHARED, 'corpus/vectors', path));
const namesIn = (path) => readdirSync(join(SHARED, 'corpus/vectors', path));
const hex = (bytes) => Buffer.from(bytes).toString('hex');

test('dag-cbor fixtures hash to their names, and round-trip unless they are outside our profile', () => {
  const outside = /^(float-|int-18446744073709551615|int--9007199254740993|cid-(array|map)of)/;
  const fixtures = namesIn('ipld-codec').filter((name) => !/^(negative|LICENSE)/.test(name));
  assert.equal(fixtures.length, 36);
  for (const fixture of fixtures) {
    const name = namesIn(`ipld-codec/${fixture}`).find((file) => file.endsWith('.dag-cbor'));
    const bytes = vector(`ipld-codec/${fixture}/${name}`);
    assert.equal(`${cidOf('dag-cbor', bytes)}.dag-cbor`, name);
    const decoded = decodeCbor(bytes);
    if (outside.test(fixture)) assert.match(decoded.fault, /safe integer|not CIDv1/, fixture);
    else assert.equal(hex(encodeCbor(decoded.value)), hex(bytes), fixture);
  }
  const [duplicate] = JSON.parse(vector('ipld-codec/negative/dag-cbor-duplicate-keys.json'));
  assert.match(decodeCbor(Buffer.from(duplicate.hex, 'hex')).fault, /map key "foo"/);
});

test('DASL cases: invalid input is refused, and valid input round-trips unless it is outside our profile', () => {
  const cases = namesIn('dasl')
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => JSON.parse(vector(`dasl/${name}`)))
    .filter(({ tags }) => tags.some((tag) => ['basic', 'dag-cbor', 'dasl-cid'].includes(tag)));
  assert.ok(cases.length > 50);
  for (const { type, data, name } of cases) {
    const decoded = decodeCbor(Buffer.from(data, 'hex'));
    // A float, an integer of 8 bytes or a link that is not sha2-256.
    const outside = /^(fb|[13]b)/.test(data) || /^d82a58..0001..(?!1220)/.test(data);
    if (type !== 'roundtrip' || (outside && 'fault' in decoded)) assert.ok('fault' in decoded, name);
    else assert.equal(hex(encodeCbor(decoded.value)), data, name);
  }
});

test('CID syntax: only a DASL CID is read, and the data model fixtures give theirs', () => {
  const lines = ['valid', 'invalid'].flatMap((kind) => String(vector(`cid/cid_syntax_${kind}.txt`)).split('\n'));
  assert.deepEqual(lines.filter(parseCid), []);
  for (const { cbor_base64, cid } of JSON.parse(vector('cid/data-model-fixtures.json'))) {
    const bytes = Buffer.from(cbor_base64, 'base64');
    assert.ok(cidOf('dag-cbor', bytes).equals(parseCid(cid)));
    assert.equal(hex(encodeCbor(decodeCbor(bytes).value)), hex(bytes));
  }
});

test('CAR fixtures: the frames are read, but two roots, CIDv0 and version 2 are refused', () => {
  const [v1, v2] = ['v1', 'v2'].map((version) => slicesOf(vector(`car/car${version}-basic.car`)));
  for (const { cid, offset, blockOffset, blockLength } of JSON.parse(vector('car/carv1-basic.json')).blocks) {
    const section = readSection(v1, offset);
    if (cid['/'].startsWith('Qm')) assert.match(section, /damaged length or CID/);
    else assert.deepEqual([String(section.cid), section.offset, section.size], [cid['/'], blockOffset, blockLength]);
  }
  assert.throws(() => readBundle(v1, 'v1.car'), { code: 'invalid' });
  assert.throws(() => readBundle(v2, 'v2.car'), { code: 'unsupported-version' });
});

test('an independent reader accepts a bundle: one root, which comes first, and blocks that hash to their CIDs', async () => {
  const { store, run } = await stored();
  const { file } = await exportBundle(run, join(scratch(), 'run.car'), { store });
  const car = fromUint8Array(readFileSync(file));
  const blocks = [...car];
  assert.equal(car.roots.length, 1);
  assert.equal(hex(parseCid(car.roots[0].$link).bytes), hex(blocks[0].cid.bytes));
  assert.equal(hex(parseCid(run).bytes), hex(blocks[1].cid.bytes));
  for (const { cid, bytes } of blocks) assert.equal(sha256(bytes), hex(cid.bytes.subarray(4)));
});
