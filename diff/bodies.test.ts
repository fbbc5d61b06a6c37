// Pairs of bodies in the forms that real recordings have. All are synthetic.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { parseJson } from '../schema/exact-json.ts';
import { createRandom, ENTRY, edit, honest, loadFiles } from '../test/support/runs.ts';
import { withAudit } from '../verifiers/audit.ts';
import { diffRuns } from './diff.ts';
import { LARGE, LazyJson, splitJson } from './lazy-json.ts';
import { MOST_LISTED } from './listing.ts';
import { movesOf } from './outline/moves.ts';
import { outlineOf } from './outline/outline.ts';
import { plainOf } from './plain.ts';

const g = createRandom('bodies');
const audited = async (files) => withAudit(await loadFiles(files, { unscanned: true }));
const textOf = (body) => (typeof body === 'string' ? body : JSON.stringify(body));

async function diffBodies(a, b, { file = '01-get.json', ...options } = {}) {
  const runOf = (body, day) =>
    audited({
      'transcript.md': `# Probe transcript — acme\n\n| | |\n|---|---|\n| Date | 2026-09-0${day} |\n`,
      [file]: textOf(body),
    });
  return diffRuns(await runOf(a, 1), await runOf(b, 2), options);
}

const brief = ({ changes }) => changes.map(({ how, pointer, line }) => `${how} ${pointer ?? `line ${line}`}`);
const changesOf = async (...pair) => brief(await diffBodies(...pair));
const shown = (diff) => outlineOf(diff).sections.flatMap(({ rows }) => rows.map(({ from, to }) => [from, to]));

test('a score that is raised only in the entry is a change', async () => {
  const diff = diffRuns(await audited(honest()), await audited(edit(honest(), ENTRY, 'score: 59', 'score: 95')));
  assert.deepEqual(diff.changes, [{ kind: 'score', subject: 'published score', from: 59, to: 95, how: 'changed' }]);
  assert.ok(outlineOf(diff).headline.some(({ what, from, to }) => `${what} ${from} ${to}` === 'published 59 95'));
  assert.equal(movesOf(diff.changes), 'published score 59 → 95');
});

test('a large integer is shown as a number, alone or inside a value, and a string as a string', async () => {
  const [low, high] = ['9007199254740992', '9007199254740993'];
  assert.deepEqual(shown(await diffBodies(`{"total":${low}}`, `{"total":${high}}`)), [[low, high]]);
  assert.deepEqual(shown(await diffBodies(`{"total":${high}}`, `{"total":"${high}"}`)), [[high, `"${high}"`]]);
  assert.deepEqual(shown(await diffBodies('{}', `{"a":[${high},"x"]}`)), [[undefined, `[${high},"x"]`]]);
});

const rate = (service, days) => ({ id: `rate_${g.hex(32)}`, carrier: 'Post', currency: 'USD', service, days });

test('an item that moved and changed is one change, whichever way round', async () => {
  const before = [rate('Priority', 3), rate('Ground', 5), rate('First', 4), rate('Express', 1)];
  const after = [rate('Express', 2), rate('Priority', 3), rate('Ground', 5)];
  assert.deepEqual(await changesOf(before, after), ['changed /0/days', 'removed /2']);
  assert.deepEqual(await changesOf(after, before), ['added /2', 'changed /3/days']);
  assert.deepEqual(await changesOf(before.toSpliced(2, 1), after), ['changed /0/days']);
});

test('a mere reordering is one change, and strangers that share a number are not paired', async () => {
  assert.deepEqual(await changesOf([{ n: 'a' }, { n: 'b' }], [{ n: 'b' }, { n: 'a' }]), ['reordered ']);
  const [before, after] = [
    [rate('First', 4), rate('Ground', 5)],
    [rate('Ground', 5), rate('Drone', 4)],
  ];
  assert.deepEqual(await changesOf(before, after), ['removed /0', 'added /1']);
});

test('server-sent events compare by event, without their padding, ids or comments', async () => {
  const event = (name, data) => `id: ${g.hex(12)}\r\nevent: ${name}\r\ndata: ${data}\r\n\r\n`;
  const stream = (padding, ...middle) =>
    [event('start', `{"index":0${padding}}`), ...middle, 'data: [DONE]\n\n'].join('');
  const delta = (text) => event('delta', `{"text":\r\ndata: "${text}"}`);
  const file = '01-chat.txt';
  assert.deepEqual(await changesOf(stream('   ', delta('a')), stream(' ', ': ping\n\n', delta('a')), { file }), []);
  assert.deepEqual(await changesOf(stream('   ', delta('a')), stream('', delta('a'), delta('b')), { file }), [
    'added /2',
  ]);
  const [{ pointer, line }, ...more] = (await diffBodies(stream('', delta('a')), stream('', delta('b')), { file }))
    .changes;
  assert.deepEqual([pointer, line, more], ['/1/data/text', 5, []]);
});

test('so do lines of JSON, while prose and YAML still compare by line', async () => {
  const file = '01-get.txt';
  assert.deepEqual(await changesOf('{"a":1}\n', '{ "a": 1 }\n{"b":2}\n', { file }), ['added /1']);
  assert.deepEqual(await changesOf('id: 1\nname: a\ndata: x\n', 'id: 1\nname: b\ndata: x\n', { file }), [
    'changed line 2',
  ]);
  const page = (price) =>
    `# Pricing\n\nThe API is ${price}.\n\n\`\`\`json\n{\n  "plan": "basic"\n}\n\`\`\`\n\nAsk us.\n`;
  assert.deepEqual(await changesOf(page('free'), page('$50 a month'), { file: '01-docs.md' }), ['changed line 3']);
});

test('a body that a HAR file wrongly calls base64 is still compared', async () => {
  const har = (price) => {
    const content = { encoding: 'base64', mimeType: 'application/json', text: JSON.stringify({ price }) };
    const request = { method: 'GET', url: 'https://acme.test/', headers: [] };
    return { log: { version: '1.2', entries: [{ request, response: { status: 200, headers: [], content } }] } };
  };
  assert.deepEqual(await changesOf(har('1.00'), har('2.00'), { file: '01-get.har' }), ['changed /price']);
});

test('a generated name and a confirmation number are noise', async () => {
  const body = (name, confirmation) => ({ name: `tmp-probe-${name}`, confirmation: `ABC${confirmation}` });
  const diff = await diffBodies(body('20260505043622562-kq7be', 48213907), body('20260927185552494-ndrto', 90177235));
  assert.deepEqual([diff.changes, diff.ignored.length], [[], 2]);
});

test('a large body gives the same changes as a small one, and counts what it does not list', async () => {
  const items = (count, price) =>
    Array.from({ length: count }, (_, index) => ({ name: `n${index}`, price: price(index) }));
  const padded = (data) => JSON.stringify({ data, padding: ' '.repeat(LARGE) }, null, 1);
  const [before, after] = [items(3000, () => 1), items(3000, (index) => (index === 7 ? 2 : 1)).toSpliced(2000, 1)];
  assert.deepEqual(await changesOf(padded(before), padded(after)), ['changed /data/7/price', 'removed /data/2000']);

  const diff = await diffBodies(...[1, 2].map((price) => padded(items(MOST_LISTED + 5, () => price))));
  assert.deepEqual([diff.changes.length, diff.unlisted], [MOST_LISTED, { changes: 5 }]);
  assert.match(outlineOf(diff).total, new RegExp(`^${MOST_LISTED + 5} changes`));
});

test('JSON that is opened a level at a time is the JSON that is parsed whole, and broken JSON throws nothing', () => {
  const plain = (value) => plainOf(value, String).plain;
  const property = fc.property(fc.jsonValue(), fc.nat(2), fc.nat(), (value, indent, cut) => {
    const text = JSON.stringify([value], null, indent);
    assert.deepEqual(plain(splitJson(text)), plain(parseJson(text).value));
    assert.equal(splitJson(`${text} x`), undefined);
    const broken = text.slice(0, cut % text.length);
    assert.deepEqual([splitJson(broken), plain(new LazyJson(broken))], [undefined, broken]);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
