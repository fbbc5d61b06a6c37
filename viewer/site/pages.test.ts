import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { decodeIndex, encodeIndex } from './json-index.ts';
import { frontPageOf, historyPageOf } from './pages.ts';
import { targetOf, targetPagePath, targetsOf } from './targets.ts';

const LOG = { origin: 'probeseal/test', size: 9, root: new Uint8Array(32) };
const RETRACTION = { time: '2026-10-01T00:00:00Z', reason: 'a mistake', supersededBy: null };

const rowOf = (day, facts) => ({
  run: `bafyrei${'abcdefghij'[day].repeat(52)}`,
  target: 'acme',
  started: `2026-09-0${day}T12:00:00Z`,
  verdict: 'blocked',
  score: 50 + day,
  outcome: 'verified',
  level: 'stated',
  rubric: 'first',
  transcript: `of day ${day}`,
  retraction: null,
  purged: false,
  bundle: '',
  page: '',
  ...facts,
});

test('each target gets a plain file name of its own', () => {
  assert.equal(targetPagePath('api.acme-2.test'), 'targets/api.acme-2.test.html');
  const odd = [null, '', '_unknown', '../index', 'a/b', 'a b', 'A', 'a', 'con', 'nul.x', '.', '日本', 'x'.repeat(999)];
  const names = [...new Set([...odd, ...fc.sample(fc.string({ unit: 'binary' }), { seed: 1 })])];
  const paths = names.map(targetPagePath);
  for (const path of paths) assert.match(path, /^targets\/(?!con\.|nul\.)[a-z\d_][a-z\d_.-]{0,63}\.html$/);
  assert.equal(new Set(paths).size, names.length);
});

test('the latest run is the newest that is neither retracted nor a second archive', () => {
  const rows = [rowOf(2), rowOf(1), rowOf(3, { transcript: 'of day 2' }), rowOf(4, { retraction: RETRACTION })];
  const bytes = Buffer.from(encodeIndex(LOG, rows));
  assert.deepEqual(JSON.parse(bytes).targets, [{ target: 'acme', page: 'targets/acme.html', latest: rows[0].run }]);
  assert.deepEqual(decodeIndex(bytes).runs, rows);
  assert.equal(decodeIndex(Buffer.from(encodeIndex(LOG, [rowOf(1, { run: '../x' })]))), undefined);
});

test('the chart marks failed and retracted runs, and joins only scores that can be compared', () => {
  const facts = [{}, { outcome: 'failed' }, { retraction: RETRACTION }, {}, { rubric: 'second' }, { score: null }];
  const page = historyPageOf(
    targetOf(
      'acme',
      facts.map((fact, index) => rowOf(index + 1, fact)),
    ),
    'style.css',
  );
  const titles = [...page.matchAll(/<title>2026-09-0\d: (.*?)</g)].map(([, title]) => title);
  assert.deepEqual(titles, ['51, verified', '52, failed', '53, retracted', '54, verified', '55, verified']);
  assert.deepEqual(page.match(/class="trend" x1="\S+" y1="\d+" x2="\S+"/g), [
    'class="trend" x1="10%" y1="102" x2="70%"',
  ]);
  assert.doesNotMatch(historyPageOf(targetOf('acme', [rowOf(1)]), 'style.css'), /<figure/);
});

test('text from the evidence stays text', () => {
  const hostile = '"><img src=x>';
  const retraction = { ...RETRACTION, reason: hostile };
  const facts = { target: hostile, verdict: hostile, started: hostile };
  const targets = targetsOf([rowOf(1, facts), rowOf(2, { ...facts, retraction })]);
  for (const page of [frontPageOf(targets, LOG, 'key', 'style.css'), historyPageOf(targets[0], 'style.css')]) {
    assert.match(page, /&lt;img src=x&gt;/);
    assert.doesNotMatch(page, /<img|<script/);
  }
});

test('in an index that gives no levels, a verified run is stated', () => {
  const rows = [
    rowOf(1, { level: undefined }),
    rowOf(2, { outcome: 'failed', level: undefined }),
    rowOf(3, { level: 'evidenced' }),
  ];
  const { runs } = decodeIndex(Buffer.from(encodeIndex(LOG, rows)));
  assert.deepEqual(
    runs.map(({ level }) => level),
    ['stated', null, 'evidenced'],
  );
});
