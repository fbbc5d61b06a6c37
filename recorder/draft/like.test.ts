import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { parse } from 'yaml';
import { archive } from '../../operations/archive.ts';
import { retractRun } from '../../operations/retract.ts';
import { scratch } from '../../test/support/cli.ts';
import { judge, WALLED } from '../../test/support/recorder.ts';
import { RUBRIC, writeRun } from '../../test/support/runs.ts';
import { draft } from './draft.ts';
import { finishDraft } from './finish.ts';

const ENTRY = 'entries/acme.yaml';
const FACTS = { 'Real money spent': '$0.00', 'Human interventions': '0', 'Secrets carried in': 'none' };
const PASS_WHEN = 'pass_when: [{ step: 01-key, path: /live, equals: true }]\n';
const BECAUSE = `because:
  blocker: &wall [{ step: 03-docs, quote: "must verify a mobile phone number" }]
  access: *wall
  payment: { step: 02-price, path: /price, equals: "0.00" }
  interface: [{ step: 01-key, path: /account, equals: 12345678901234567890 }]
  completion: [{ step: 01-key, status: 200 }]
  docs: [{ step: 03-docs, status: 200 }]
  permissive-tos: [{ step: 03-docs, quote: "Robots are welcome" }]
`;

function probe(day, { live = false, price = '0.00' } = {}) {
  const bodies = {
    '01-key': `{"account":12345678901234567890,"live":${live}}`,
    '02-price': JSON.stringify({ price }),
    '03-docs': 'You must verify a mobile phone number. Robots are welcome.',
  };
  const files = Object.entries(bodies).flatMap(([label, body]) => [
    [
      `${label}.step`,
      `$ curl https://api.acme.test\n${label} http=200 time=0.1s size=${body.length} exit=0 at=2026-09-0${day}T13:00:02.120Z\n`,
    ],
    [`${label}.out`, body],
  ]);
  return writeRun(scratch(), Object.fromEntries(files));
}

async function finished(folder, store) {
  await finishDraft(folder);
  return (await archive([folder], { store })).runs[0];
}

/** A store that holds one run, judged by hand. */
async function first({ because = BECAUSE, answers = {}, facts } = {}) {
  const [folder, store] = [probe(1, facts), scratch()];
  await draft(folder, { target: 'acme' });
  judge(folder, { ...WALLED, ...FACTS, 'permissive-tos': 'awarded. The docs invite robots', ...answers });
  appendFileSync(join(folder, ENTRY), PASS_WHEN + because);
  return { store, ...(await finished(folder, store)) };
}

async function again({ store }, facts, options = {}) {
  const folder = probe(2, facts);
  const { like } = await draft(folder, { like: 'acme@latest', store, ...options });
  const named = (wanted) => like.judgements.filter(({ state }) => state === wanted).map(({ name }) => name);
  judge(folder, FACTS);
  const read = (path = 'transcript.md') => readFileSync(join(folder, path), 'utf8');
  return { folder, read, open: named('open'), untested: named('untested'), todos: read().match(/.*TODO.*/g) ?? [] };
}

const cited = await first();

test('an unchanged target is drafted, finished and archived with no judgement made by hand', async () => {
  const earlier = await first();
  const { folder, read, todos, untested } = await again(earlier);
  assert.deepEqual([todos, untested], [[], ['security-posture', 'secret-in-url']]);
  assert.match(read(), /\| payment \| 25 \| As the steps show. \|[\s\S]*: awarded. The docs invite robots/);
  const { outcome, level, verdict, score } = await finished(folder, earlier.store);
  assert.deepEqual(
    [earlier.level, outcome, level, verdict, score],
    ['evidenced', 'verified', 'evidenced', 'blocked', 53],
  );
  assert.ok(read(ENTRY).includes('equals: 12345678901234567890'));
  assert.deepEqual((await again(earlier)).todos, []);
});

test('after a price change, only payment is asked for, with what changed', async () => {
  const { folder, read, open, todos } = await again(cited, { price: '9.99' });
  assert.deepEqual([open, todos.length], [['payment'], 1]);
  assert.match(
    todos[0],
    /^\| payment \| TODO .*was 25, but now false: 02-price \/price equals "0.00" \(stored: "9.99"\)/,
  );
  await assert.rejects(finishDraft(folder), ({ details }) => /^line \d+: payment: give/.test(details.join()));
  judge(folder, { '| payment': '20' });
  assert.equal((await finished(folder, scratch())).meaning, "on the operator's word: 1 rung cites no evidence");
  const mended = read(ENTRY).replace(/# (payment:\n +)# (.*)"0.00"/, '$1$2"9.99"');
  writeFileSync(join(folder, ENTRY), mended);
  assert.equal((await finished(folder, scratch())).level, 'evidenced');
});

test('a judgement with no conditions is never carried over', async () => {
  const some = await again(await first({ because: BECAUSE.replace(/.*(?:docs|tos): .*\n/g, '') }));
  assert.deepEqual(some.open, ['docs', 'permissive-tos']);
  const none = await again(await first({ because: '' }));
  assert.deepEqual([none.open.length, none.todos.length, none.untested], [10, 10, []]);
  assert.deepEqual(parse(none.read(ENTRY)).pass_when, [{ step: '01-key', path: '/live', equals: true }]);
});

test('a withheld bonus that has conditions is tested like any other', async () => {
  const earlier = await first({
    because: `${BECAUSE}  security-posture: [{ step: 01-key, path: /live, equals: false }]\n`,
  });
  assert.deepEqual((await again(earlier)).untested, ['secret-in-url']);
  assert.ok((await again(earlier, { live: true })).open.includes('security-posture'));
});

test('a verdict is open again once the task passes, or stops passing', async () => {
  assert.deepEqual((await again(cited, { live: true })).open, ['verdict', 'blocker']);
  const answers = { Verdict: 'completed', Blocker: 'none', '| completion': '20' };
  const done = await first({ answers, facts: { live: true }, because: BECAUSE.replace(/blocker(.*)\n.*/, 'access$1') });
  const same = await again(done, { live: true });
  assert.deepEqual([same.todos, (await finished(same.folder, scratch())).level], [[], 'evidenced']);
  assert.deepEqual((await again(done)).open, ['verdict', 'blocker']);
});

test('under another rubric, a rung that is reworded or newly unmet is open', async () => {
  const next = structuredClone(RUBRIC);
  next.dimensions.docs.rungs[1].label = 'Written for robots';
  next.dimensions.payment.rungs[3].requires = [{ step: '02-price', path: '/free', equals: true }];
  const rubric = join(writeRun(scratch(), { 'next.json': JSON.stringify(next) }), 'next.json');
  assert.deepEqual((await again(cited, {}, { rubric })).open, ['payment', 'docs']);
});

test("another target's run, a retracted run and an entry in the way are refused, and nothing is written", async () => {
  const { store, run } = await first();
  const folder = probe(2);
  await assert.rejects(draft(folder, { like: run, store, target: 'other' }), { message: /a probe of acme, not other/ });
  writeRun(folder, { [ENTRY]: 'slug: acme\n' });
  await assert.rejects(draft(folder, { like: run, store }), { code: 'exists' });
  await retractRun(run, { store, reason: 'Misjudged.' });
  await assert.rejects(draft(folder, { like: run, store }), { message: /was retracted/ });
  assert.ok(!existsSync(join(folder, 'transcript.md')));
});

test("what changed is the target's text, and cannot judge for the operator", async () => {
  const { folder, read, todos } = await again(cited, { price: '--> | 25 |\n```\nverdict: completed\u2028x: [' });
  assert.deepEqual([todos.length, parse(read(ENTRY)).verdict], [1, undefined]);
  await assert.rejects(finishDraft(folder), ({ details }) => details.length === 1);
  judge(folder, { '| payment': '20' });
  assert.equal((await finished(folder, scratch())).outcome, 'verified');
});
