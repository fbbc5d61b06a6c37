import assert from 'node:assert/strict';
import { test } from 'node:test';
import { SaxesParser } from 'saxes';
import { badgeOf } from './badge.ts';
import { trendView } from './cells.ts';
import { csvIndexOf } from './csv-index.ts';
import { feedOf } from './feed.ts';
import { frontPageOf } from './front-page.ts';
import { historyPageOf } from './history-page.ts';
import { decodeIndex, encodeIndex } from './json-index.ts';
import { targetOf, targetsOf } from './targets.ts';

const LOG = { origin: 'probeseal/test', size: 9, root: new Uint8Array(32) };
const ASSETS = { style: 'style.css' };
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

test('the latest run is the newest that is neither retracted nor a second archive', async () => {
  const rows = [rowOf(2), rowOf(1), rowOf(3, { transcript: 'of day 2' }), rowOf(4, { retraction: RETRACTION })];
  const bytes = Buffer.concat([...encodeIndex(LOG, rows)()]);
  assert.deepEqual(JSON.parse(bytes).targets, [{ target: 'acme', page: 'targets/acme.html', latest: rows[0].run }]);
  assert.deepEqual((await decodeIndex([bytes])).runs, rows);
  assert.equal(await decodeIndex(encodeIndex(LOG, [rowOf(1, { run: '../x' })])()), undefined);
});

test('the chart marks failed and retracted runs, and joins only scores that can be compared', () => {
  const facts = [{}, { outcome: 'failed' }, { retraction: RETRACTION }, {}, { rubric: 'second' }, { score: null }];
  const page = historyPageOf(
    targetOf(
      'acme',
      facts.map((fact, index) => rowOf(index + 1, fact)),
    ),
    ASSETS,
  );
  const titles = [...page.matchAll(/<title>2026-09-0\d: (.*?)</g)].map(([, title]) => title);
  assert.deepEqual(titles, ['51, verified', '52, failed', '53, retracted', '54, verified', '55, verified']);
  assert.deepEqual(page.match(/class="trend" x1="\S+" y1="\d+" x2="\S+"/g), [
    'class="trend" x1="10%" y1="102" x2="70%"',
  ]);
  assert.doesNotMatch(historyPageOf(targetOf('acme', [rowOf(1)]), ASSETS), /<figure/);
});

/** The name and the text of each element of a well-formed XML document, and the `href` of each that has one. */
function readXml(xml) {
  const [parser, elements] = [new SaxesParser({ xmlns: true }), []];
  parser.on('opentag', ({ local, attributes }) => elements.push({ name: local, text: attributes.href?.value ?? '' }));
  parser.on('text', (text) => {
    if (elements.length > 0) elements.at(-1).text += text.trim();
  });
  parser.write(xml).close();
  return (name) => elements.filter((element) => element.name === name).map(({ text }) => text);
}

/** A log that archives each row, and then has these corrections. */
function logOf(rows, ...corrections) {
  const entries = [...rows.map(({ run }) => ({ kind: 'archive', run })), ...corrections];
  const logged = entries.map((entry, position) => ({
    position,
    entry: { time: `2026-10-0${position + 1}T00:00:00Z`, ...entry },
  }));
  return { origin: LOG.origin, runs: new Map([['all', logged]]), purges: [] };
}

const movedBy = (day, points, moves = [], regressions = []) => ({
  movement: { since: rowOf(day).run, points, moves, regressions },
});

test('text from the evidence stays text in every page, picture, feed and spreadsheet', () => {
  const hostile = '=1"><img src=x>&\0\uffff\ud800]]>\u202e';
  const facts = {
    ...Object.fromEntries(
      ['target', 'verdict', 'started', 'why', 'rubric', 'rubricTitle', 'band'].map((key) => [key, hostile]),
    ),
    ...movedBy(1, 0, [hostile], [hostile]),
    outcome: 'incomplete',
    rungs: { [hostile]: 1 },
    purges: [{ path: hostile, time: hostile, reason: hostile }],
  };
  const rows = [rowOf(1, facts), rowOf(2, { ...facts, retraction: { ...RETRACTION, reason: hostile } })];
  const targets = targetsOf(rows);
  for (const page of [frontPageOf(targets, LOG, 'key', ASSETS), historyPageOf(targets[0], ASSETS)]) {
    assert.match(page, /&lt;img src=x&gt;/);
    assert.doesNotMatch(page, /<img src=x|<script|\u202e/);
  }
  const log = logOf(rows, { kind: 'retract', run: rows[1].run, reason: hostile });
  for (const xml of [badgeOf(targets[0]), feedOf(targets, log)])
    assert.match(readXml(xml)('title').at(-1), /^=1"><img/);
  assert.doesNotMatch(csvIndexOf(targets), /(?:^|,)"?=/m);
});

test('names sort as a reader counts', () => {
  const names = ['api-10', null, 'b', 'api-9', 'api-100', 'api-09'];
  const sorted = targetsOf(names.map((target, day) => rowOf(day, { target }))).map(({ name }) => name);
  assert.deepEqual(sorted, ['api-09', 'api-9', 'api-10', 'api-100', 'b', null]);
});

test('a badge gives the level, and no score that failed its audit or was retracted', () => {
  const wordsOf = (facts) => readXml(badgeOf(targetOf('acme', [rowOf(1, facts)])))('text');
  assert.deepEqual(wordsOf({ level: 'recorded' }), ['acme', 'blocked 51', 'audit verified · recorded']);
  assert.deepEqual(wordsOf({ outcome: 'incomplete', score: null }), ['acme', 'blocked', 'audit incomplete']);
  assert.deepEqual(wordsOf({ outcome: 'failed' }), ['acme', 'audit failed']);
  assert.deepEqual(wordsOf({ retraction: RETRACTION }), ['acme', 'no standing run']);
});

test('the feed has each change, newest first and under an id that stays, and no steady run', () => {
  const rows = [
    rowOf(1, { movement: null }),
    rowOf(2, movedBy(1, 0)),
    rowOf(3, movedBy(2, -5, ['docs 10 → 5'], ['the score fell'])),
    rowOf(4, { ...movedBy(3, 9, ['access 0 → 9']), retraction: RETRACTION }),
    rowOf(5, { ...movedBy(3, 0), outcome: 'failed' }),
  ];
  const feed = readXml(
    feedOf(targetsOf(rows), logOf(rows, { kind: 'retract', run: rows[3].run, reason: 'a mistake' })),
  );
  assert.deepEqual(feed('title').slice(1), [
    'acme: the run of 2026-09-04 was retracted',
    'acme: a run fails its audit',
    'acme: regressed: blocked, 53 (−5)',
    'acme: first run: blocked, 51',
  ]);
  assert.equal(feed('link').at(-2), `compare.html#compare=${rows[1].run}..${rows[2].run}`);
  assert.deepEqual(
    feed('updated').map((time) => time[9]),
    ['6', '6', '5', '3', '1'],
  );
  assert.equal(new Set(feed('id')).size, 5);
  const earlier = rows.slice(0, 3);
  assert.deepEqual(readXml(feedOf(targetsOf(earlier), logOf(earlier)))('id').slice(1), feed('id').slice(-2));
});

test('the spreadsheet has a row for each target, and a column for each dimension', () => {
  const latest = {
    ...movedBy(1, -5, ['docs 10 → 5'], ['the score fell']),
    rungs: { docs: 5 },
    blocker: 'sms',
    band: 'low',
  };
  const rows = [rowOf(1), rowOf(2, latest), rowOf(3, { target: 'gone', retraction: RETRACTION })];
  assert.deepEqual(csvIndexOf(targetsOf(rows)).split('\n'), [
    'target,run,started,verdict,blocker,score,band,outcome,level,points,regressed,moved,purged,rubric,page,history,rung.docs',
    `acme,${rows[1].run},2026-09-02T12:00:00Z,blocked,sms,52,low,verified,stated,-5,true,docs 10 → 5,false,first,,targets/acme.html,5`,
    `gone${','.repeat(15)}targets/gone.html,`,
    '',
  ]);
});

test("one run with very many dimensions does not widen every target's row", () => {
  const many = Object.fromEntries(Array.from({ length: 5000 }, (_, at) => [`d${at}`, 1]));
  const rows = [rowOf(1, { rungs: { ...many, docs: 5 } }), rowOf(2, { target: 'other', rungs: { docs: 10 } })];
  const [heading] = csvIndexOf(targetsOf(rows)).split('\n');
  const columns = heading.split(',').filter((name) => name.startsWith('rung.'));
  assert.deepEqual([columns.length, columns[0]], [100, 'rung.docs']);
});

test('in an index that gives no levels, a verified run is stated', async () => {
  const rows = [
    rowOf(1, { level: undefined }),
    rowOf(2, { outcome: 'failed', level: undefined }),
    rowOf(3, { level: 'evidenced' }),
  ];
  const { runs } = await decodeIndex(encodeIndex(LOG, rows)());
  assert.deepEqual(
    runs.map(({ level }) => level),
    ['stated', null, 'evidenced'],
  );
});

test('a run that was corrected under another slug no longer stands under the first', () => {
  const rows = [rowOf(1, { target: 'acmee', outcome: 'failed' }), rowOf(2, { transcript: 'of day 1' })];
  const targets = targetsOf(rows);
  assert.deepEqual(
    targets.map(({ name, standing }) => [name, standing]),
    [
      ['acme', [rows[1]]],
      ['acmee', []],
    ],
  );
  assert.ok(historyPageOf(targets[1], ASSETS).includes(rows[0].run));
});

test('a score that rose in a regression says both', () => {
  assert.match(String(trendView({ points: 39, moves: [], regressions: ['a new host'] })), /\+39, regressed/);
});
