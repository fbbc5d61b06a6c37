import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { equalJson, formatPointer, parseJson, stringifyJson } from '../schema/exact-json.ts';
import { createRandom } from '../test/support/runs.ts';
import { lineDifferences } from './lines.ts';
import { Overrides } from './overrides.ts';
import { Position } from './position.ts';
import { Comparer } from './values.ts';

const g = createRandom('values');
const comparerWith = (options = {}) => new Comparer({ from: undefined, to: undefined }, new Overrides(options));
const jsonOf = (value) => parseJson(JSON.stringify(value)).value;
const show = (value) => (value === undefined ? 'absent' : stringifyJson(value));

function changes(a, b, { extent, side = 'to', ...options } = {}) {
  return comparerWith(options)
    .differences(jsonOf(a), jsonOf(b), Position.ROOT, extent)
    .filter(({ rule }) => !rule)
    .map(({ at, from, to, reordered }) => [
      formatPointer(at.keys(side)),
      ...(reordered ? ['reordered'] : [show(from), show(to)]),
    ]);
}

const item = (name, more = {}) => ({ id: g.uuid(), name, size: name.length, ...more });
const items = (count, more) => Array.from({ length: count }, (_, index) => item(`item ${index}`, more));

test('key order and the spelling of a number do not count', () => {
  const [a, b] = ['{"a":1.0,"b":[100]}', '{"b":[1e2],"a":1}'].map((text) => parseJson(text).value);
  assert.deepEqual(comparerWith().differences(a, b, Position.ROOT), []);
});

test('a change of type is never noise, even in an id', () => {
  assert.deepEqual(changes({ id: 41, cursor: null, at: {} }, { id: '42', cursor: 'x9', at: [] }), [
    ['/id', '41', '"42"'],
    ['/cursor', 'null', '"x9"'],
    ['/at', '{}', '[]'],
  ]);
});

test('a member that comes or goes is a change, even if it holds an id', () => {
  assert.deepEqual(changes({ 'a/b': null }, { id: 7 }), [
    ['/a~1b', 'null', 'absent'],
    ['/id', 'absent', '7'],
  ]);
});

test('one item inserted anywhere is one change, though every id differs', () => {
  for (const at of [0, 17, 40]) {
    const found = changes(items(40), items(40).toSpliced(at, 0, item('new')));
    assert.deepEqual(
      found.map(([pointer, from]) => [pointer, from]),
      [[`/${at}`, 'absent']],
    );
  }
});

test('among items that differ only in their ids, lasting ids show which one is new', () => {
  const ids = [g.uuid(), g.uuid(), g.uuid()];
  assert.deepEqual(changes([ids[0], ids[2]], ids), [['/1', 'absent', `"${ids[1]}"`]]);
});

test('an item changed beside an insertion is still paired with itself', () => {
  const after = items(6).toSpliced(2, 1, item('newcomer'), item('item 2', { size: 9 }));
  assert.deepEqual(
    changes(items(6), after).map(([pointer]) => pointer),
    ['/2', '/3/size'],
  );
});

test('a page that shifts by one while every item gains a member keeps its pairs', () => {
  const found = changes(items(150), [item('the newest'), ...items(149, { draft: true })]);
  assert.deepEqual(
    found.filter(([pointer]) => !pointer.endsWith('/draft')).map(([pointer]) => pointer),
    ['/0', '/149'],
  );
});

test('a new order is one change', () => {
  assert.deepEqual(changes({ list: items(300) }, { list: items(300).reverse() }), [['/list', 'reordered']]);
});

test('members keyed by id pair by their values, and members keyed by name do not', () => {
  const keyed = (...values) => Object.fromEntries(values.map((value) => [`ord_${g.alnum(14)}`, value]));
  const found = changes(
    keyed({ n: 'a' }, { n: 'b' }, { n: 'c', x: 1 }),
    keyed({ n: 'c', x: 2 }, { n: 'b' }, { n: 'a' }),
  );
  assert.deepEqual(
    found.map(([, ...values]) => values),
    [['1', '2']],
  );
  assert.equal(changes({ basic: 1, 404: 1 }, { premium: 1, 500: 1 }).length, 4);
  assert.equal(changes({ versions: { '2024-01-01': true } }, { versions: { '2025-01-01': true } }).length, 2);
});

test('what an elided quote lacks or shortens is no change, and what it shows is compared', () => {
  const extent = { from: 'whole', to: 'elided' };
  const stored = { note: 'A long sentence.', tags: ['a', 'b', 'c'], price: 1, rest: true };
  assert.deepEqual(changes(stored, { note: 'A long…', tags: ['c'], price: 2, fresh: 1 }, { extent }), [
    ['/price', '1', '2'],
    ['/fresh', 'absent', '1'],
  ]);
});

test('a mask in a quote may stand for a word, and one in a stored file may not', () => {
  const [a, b] = [{ owner: 'pending' }, { owner: '[redacted]' }];
  assert.deepEqual(changes(a, b, { extent: { from: 'whole', to: 'quoted' } }), []);
  assert.equal(changes(a, b).length, 1);
});

test('ignore covers what lies below a pointer, and keep wins over it and over the rules', () => {
  const [a, b] = [1, 2].map((n) => ({ data: [{ rank: n, id: n, deep: { n } }], rank: n }));
  const pointers = (options) => changes(a, b, options).map(([pointer]) => pointer);
  assert.deepEqual(pointers({ ignore: ['/data/*/rank', '/data/0/deep'] }), ['/rank']);
  assert.deepEqual(pointers({ ignore: ['/data', '/rank'], keep: ['/data/*/id'] }), ['/data/0/id']);
  assert.match(
    new Overrides({ ignore: ['rank'] }).unused()[0],
    /no header that differs; a pointer .* starts with "\/"/,
  );
  assert.throws(() => new Overrides({ ignore: ['data/0'] }), { code: 'usage' });
});

test('text is compared by line, with noise set aside', () => {
  const text = (...middle) => [`started ${g.uuid()}`, ...middle, 'done  ', ''].join('\n');
  const whole = { from: 'whole', to: 'whole' };
  const found = lineDifferences(comparerWith(), text('plan: free'), text('', 'please upgrade', 'plan: paid'), whole);
  assert.deepEqual(
    found.filter(({ rule }) => !rule).map(({ line, from, to }) => [line, from, to]),
    [
      [3, undefined, 'please upgrade'],
      [4, 'plan: free', 'plan: paid'],
    ],
  );
});

test('long lists with nothing in common, and deep ones, are compared in full', () => {
  const list = (word) => Array.from({ length: 1000 }, (_, index) => `${word} ${index}`);
  assert.equal(changes(list('old'), list('new')).length, 1000);
  const nested = (leaf, depth = 60) => (depth === 0 ? leaf : ['same', nested(leaf, depth - 1)]);
  assert.equal(changes(nested(1), nested(2)).length, 1);
});

const tree = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, fc.constantFrom(null, true, 1, 2, 'a', 'b'), tie('list'), tie('map')),
  list: fc.array(tie('value'), { maxLength: 6 }),
  map: fc.dictionary(fc.constantFrom('x', 'y', 'z'), tie('value')),
})).list;

test('values with no noise differ exactly when they are unequal, and swapping them mirrors the changes', () => {
  const mirror = ([pointer, ...values]) => [pointer, ...values.reverse()];
  const property = fc.property(tree, tree, (a, b) => {
    assert.deepEqual(changes(a, a), []);
    const forward = changes(a, b);
    assert.equal(forward.length === 0, equalJson(jsonOf(a), jsonOf(b)));
    assert.deepEqual(changes(b, a, { side: 'from' }).map(mirror).sort(), forward.sort());
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});
