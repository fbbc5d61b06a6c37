import assert from 'node:assert/strict';
import { test } from 'node:test';
import { loadRun } from '../evidence/load.ts';
import {
  asBundle,
  BLOCKED,
  buildRun,
  COMPLETED,
  ENTRY,
  edit,
  honest,
  loadFiles,
  RUBRIC,
  sealFiles,
  without,
} from '../test/support/runs.ts';
import { SERVICE_FACTS, SERVICES, serviceRun } from '../test/support/services.ts';
import { diffRuns } from './diff.ts';

/** These tests compare evidence, whatever its audit would say. cli/levels.test.ts compares levels. */
const audited = (run) => ({ run, report: { outcome: 'incomplete', level: null, grounds: { meaning: null } } });
const diffOf = (a, b, options) => diffRuns(audited(a), audited(b), options);
const diffFiles = async (a, b, options) => diffOf(await loadFiles(a), await loadFiles(b), options);
const diffFacts = (a, b, options) => diffFiles(honest(a, 1), honest({ day: 1, ...b }, 2), options);
const brief = ({ changes }) => changes.map(({ kind, subject, from, to }) => [kind, subject, from, to]);
const bare = (files) => ({ 'transcript.md': files['transcript.md'] });

function revised(change) {
  const rubric = structuredClone({ ...RUBRIC, version: '2.0' });
  change(rubric);
  return rubric;
}

test('runs with the same facts show no change, over 200 seeds', async () => {
  let previous = await loadFiles(honest(BLOCKED, 0));
  for (let seed = 1; seed <= 200; seed++) {
    const run = await loadFiles(honest({ ...BLOCKED, day: seed }, seed), { unscanned: true });
    const { changes, ignored, uncompared, warnings } = diffOf(previous, run);
    assert.deepEqual([changes, uncompared, warnings], [[], [], []], `seed ${seed}`);
    assert.ok(ignored.length > 20);
    previous = run;
  }
});

const SINGLE_FACTS = [
  [{ price: '12.50' }, [['body', 'check /price', '11.08', '12.50']]],
  [{ apiVersion: '3.19' }, [['header', 'x-api-version', '3.18', '3.19']]],
  [{ blocker: 'kyc' }, [['blocker', 'blocker', 'sms', 'kyc']]],
  [{ pages: 1 }, [['step', 'page1', null, '07-page1']]],
  [{ refused: [] }, [['egress', 'telemetry.quillbase.test', 'blocked', null]]],
  [{ refused: ['telemetry', 'ads'] }, [['egress', 'ads.quillbase.test', null, 'blocked']]],
  [{ rungs: { ...BLOCKED.rungs, payment: 25 } }, [['rung', 'payment', 20, 25]]],
  [
    { bonuses: [] },
    [
      ['score', 'score', 59, 58],
      ['bonus', 'permissive-tos', true, false],
    ],
  ],
  [
    { sandbox: false },
    [
      ['task', 'get /sandbox equals false', false, true],
      ['body', 'apikey-request,create,create-replay,get /sandbox', true, false],
    ],
  ],
  [
    { balanceStatus: 200 },
    [
      ['status', 'balance', 403, 200],
      ['body', 'balance /status', 'ERROR', 'SUCCESS'],
      ['body', 'balance /message', 'Claim the sandbox first.', null],
      ['body', 'balance /balance', null, 98892],
    ],
  ],
];

test('one changed fact shows once under each kind that it touches', async () => {
  for (const [fact, expected] of SINGLE_FACTS)
    assert.deepEqual(brief(await diffFacts(BLOCKED, { ...BLOCKED, ...fact })), expected);
});

test('a run equals itself, and swapping the runs mirrors the result', async () => {
  const rubric = revised((next) => Object.assign(next.verdicts.blocked, { cap: 50 }));
  const facts = [BLOCKED, { ...COMPLETED, rubric }, ...SINGLE_FACTS.map(([fact]) => ({ ...BLOCKED, ...fact }))];
  const runs = await Promise.all(facts.map((one, day) => loadFiles(honest({ ...one, day }, day))));
  const negated = (points) => points && -points;
  for (const [index, a] of runs.entries()) {
    const { changes, ignored } = diffOf(a, a);
    assert.deepEqual([changes, ignored], [[], []]);
    for (const b of runs.slice(index + 1)) {
      const [forward, back] = [diffOf(a, b), diffOf(b, a)];
      assert.deepEqual(
        brief(back)
          .map(([kind, subject, from, to]) => [kind, subject, to, from])
          .sort(),
        brief(forward).sort(),
      );
      assert.equal(back.ignored.length, forward.ignored.length);
      assert.equal(negated(back.score.split?.target), forward.score.split?.target);
      assert.equal(
        forward.score.parts.reduce((sum, { points }) => sum + points, 0),
        forward.score.points,
      );
    }
  }
});

for (const [name, service] of Object.entries(SERVICES)) {
  test(`${name}, with other conventions, is quiet until a fact changes`, async () => {
    const runOf = (seed, fact) => loadFiles(serviceRun(service, seed, { ...SERVICE_FACTS, ...fact }));
    const first = await runOf(0);
    for (let seed = 1; seed <= 30; seed++)
      assert.deepEqual(brief(diffOf(first, await runOf(seed))), [], `seed ${seed}`);
    const facts = {
      price: 1250,
      version: '2026-09-01',
      limit: 30,
      state: 'refused',
      flag: false,
      extra: ['inspected'],
    };
    for (const [key, value] of Object.entries(facts)) {
      const { changes } = diffOf(first, await runOf(key, { [key]: value }));
      assert.equal(changes.length, 1, `${key}: ${JSON.stringify(changes)}`);
      assert.ok(JSON.stringify(changes[0].to).includes(String(value)), key);
    }
  });
}

test('the score is explained point by point, with the wording of each rung', async () => {
  const { score, changes, regressions } = await diffFacts(BLOCKED, COMPLETED);
  const parts = score.parts.map(({ subject, points }) => [subject, points]);
  assert.deepEqual([score.points, score.split, regressions], [39, null, []]);
  assert.deepEqual(parts, [
    ['access', 25],
    ['completion', 12],
    ['cap', 2],
  ]);
  assert.deepEqual(changes.find(({ subject }) => subject === 'completion').wording, {
    from: 'Done in a sandbox',
    to: 'Done in production',
  });
});

test('under a new rubric, the move is split between the target and the rubric', async () => {
  const rubric = revised((next) => {
    next.bonuses['permissive-tos'].points = 1;
    next.dimensions.payment.rungs[2].points = 18;
  });
  const { score } = await diffFacts(BLOCKED, {
    ...COMPLETED,
    day: 1,
    rubric,
    rungs: { ...COMPLETED.rungs, payment: 18 },
  });
  assert.deepEqual([score.points, score.split], [35, { target: 39, rubric: -4, under: 'probeseal-example 1.0' }]);
});

test('a move that neither rubric can score says why it is not split', async () => {
  const { docs, ...rungs } = COMPLETED.rungs;
  const rubric = revised((next) => delete next.dimensions.docs);
  const { score } = await diffFacts(BLOCKED, { ...COMPLETED, day: 1, rubric, rungs });
  assert.match(
    score.split.impossible,
    /1\.0 cannot score .*`docs` has no rung.*2\.0 cannot score .*no dimension `docs`/,
  );
});

test('the rubric, not the names, says which verdict is worse', async () => {
  const rubric = { ...RUBRIC, verdicts: { alpha: { cap: 70 }, zulu: { cap: 80 } } };
  const [alpha, zulu] = ['alpha', 'zulu'].map((verdict) => ({ ...BLOCKED, blocker: null, rubric, verdict }));
  assert.deepEqual((await diffFacts(zulu, alpha)).regressions, ['the verdict fell from zulu to alpha']);
  assert.deepEqual((await diffFacts(alpha, zulu)).regressions, []);
});

test('a host that is newly reached is a regression, and one that is newly refused is not', async () => {
  const reached = edit(
    honest(),
    'egress.log',
    /NOTICE( .*: )Proxying refused on filtered domain (".*")/,
    'CONNECT$1Established connection to host $2 using file descriptor 6.',
  );
  const [a, b] = [honest(), reached].map((files) => without(files, 'transcript.md'));
  assert.deepEqual((await diffFiles(a, b)).regressions, ['telemetry.quillbase.test was newly contacted']);
  assert.deepEqual((await diffFiles(b, a)).regressions, []);
});

test('renumbered steps pair, and so do their task conditions', async () => {
  const renumber = (text) => text.replace(/\b0(\d)(b?-[a-z])/g, '1$1$2');
  const files = Object.entries(honest(BLOCKED, 2)).map(([path, text]) => [renumber(path), renumber(text)]);
  const { changes, uncompared } = await diffFiles(honest(), Object.fromEntries(files));
  assert.deepEqual([changes, uncompared.length], [[], 0]);
});

test('an id in the name of a step does not keep it from pairing, and another word does', async () => {
  const run = (id, word, n) => ({ [`01-get-ord_${id}.json`]: `{"n":${n}}`, [`02-list-${word}.json`]: '{}' });
  assert.deepEqual(brief(await diffFiles(run('i6X7r1UKPI5sbY', 'page1', 1), run('dcnVFhs0Ie9puj', 'page2', 2))), [
    ['step', 'list-page2', null, '02-list-page2'],
    ['step', 'list-page1', '02-list-page1', null],
    ['body', 'get-ord_dcnVFhs0Ie9puj /n', 1, 2],
  ]);
});

test('steps that share a name pair by content', async () => {
  const poll = (...states) =>
    Object.fromEntries(states.map((state, at) => [`0${at + 1}-poll.json`, JSON.stringify({ state })]));
  assert.deepEqual(brief(await diffFiles(poll('queued', 'done'), poll('queued', 'running', 'done'))), [
    ['step', 'poll#2', null, '02-poll'],
  ]);
});

test('a bare transcript differs from a whole run only in what it shows, and the rest is named', async () => {
  const facts = { ...BLOCKED, pages: 1 };
  const same = await diffFiles(honest(facts), bare(honest(facts, 2)));
  assert.deepEqual([same.changes, same.to.score], [[], 59]);
  assert.match(same.uncompared.join('\n'), /quoted body in run B: 07-page1/);
  assert.deepEqual(brief(await diffFiles(bare(honest()), honest({ ...BLOCKED, price: '9' }, 2))), [
    ['body', 'check /price', '11.08', '9'],
  ]);
});

test('a borrowed rubric scores a transcript whose blocker is still open, as its own rubric would', async () => {
  const open = bare(edit(honest(BLOCKED, 2), 'transcript.md', 'kind: sms', 'kind: TODO'));
  const { to } = await diffFiles(honest(), open);
  assert.deepEqual([to.score, to.arithmetic], [59, '58 + 3 = 61, capped at 59']);
});

test('leaving out the list of noise changes nothing else', async () => {
  const [full, lean] = [
    await diffFacts(BLOCKED, COMPLETED),
    await diffFacts(BLOCKED, COMPLETED, { omitIgnored: true }),
  ];
  assert.deepEqual(lean, { ...full, ignored: [] });
});

test('a run with no log is not said to have lost its hosts', async () => {
  const { changes, uncompared } = await diffFiles(honest(), without(honest(), 'egress.log', 'transcript.md'));
  assert.deepEqual(changes, []);
  assert.match(
    uncompared.join('\n'),
    /hosts that the logs can neither confirm nor rule out in run B: api\.quillbase\.test and telemetry/,
  );
});

test("a cookie's value is noise, and its flags are not", async () => {
  const insecure = edit(honest(BLOCKED, 2), '01-apikey-request.headers', ' secure;', '');
  assert.deepEqual(
    brief(await diffFiles(honest(), insecure)).map(([kind, subject]) => [kind, subject]),
    [['header', 'set-cookie']],
  );
});

test('framing, caches and the order of a set are no change of a header, and a new header is one', async () => {
  const run = (...headers) => ({ '01-a.headers': ['HTTP/1.1 200 OK', ...headers, '', ''].join('\r\n') });
  const a = run('Content-Length: 9', 'Allow: GET, POST', 'X-Cache: MISS', 'Server-Timing: edge;desc="?sent=5"');
  const b = run(
    'transfer-encoding: chunked',
    'allow: POST, GET',
    'x-cache: HIT',
    'age: 4',
    'deprecation: true',
    'server-timing: db;dur=3',
  );
  assert.deepEqual(brief(await diffFiles(a, b)), [['header', 'deprecation', null, 'true']]);
});

test('other text is compared by line, and binary files by digest', async () => {
  const run = (word, byte) => ({
    'notes.txt': `seen\n${word}\n`,
    [`shot-178861393${byte}.png`]: Uint8Array.of(0x89, 0, 0, byte, 0),
    '01-cli.out': `Setting up... ${word}\n{"plan": "${word}"}\n`,
  });
  const { changes } = await diffFiles(run('free', 1), run('paid', 2));
  assert.deepEqual(
    changes.map(({ subject, line, digests }) => [subject, line ?? digests]),
    [
      ['cli /plan', undefined],
      ['cli', 1],
      ['notes.txt', 2],
      ['shot-1788613932.png', true],
    ],
  );
});

test('a number too long for a double keeps its digits', async () => {
  const run = (total) => ({ '01-sum.json': `{"total":${total}}` });
  assert.deepEqual(brief(await diffFiles(run('9007199254740993'), run('5'))), [
    ['body', 'sum /total', '9007199254740993', 5],
  ]);
});

test('runs of different targets are refused unless forced', async () => {
  const other = { ...BLOCKED, slug: 'inkwell' };
  await assert.rejects(diffFacts(BLOCKED, other), { code: 'usage', message: /"quillbase" and "inkwell"/ });
  assert.match((await diffFacts(BLOCKED, other, { force: true })).warnings[0], /different targets/);
});

test('damaged evidence is refused; forced, it is named and left out', async () => {
  const source = asBundle(await sealFiles(honest()));
  const readUnverified = (file) =>
    file.path === '03-check.json' ? [Buffer.from('{"price":"0"}')] : source.readUnverified(file);
  const [sound, damaged] = [await loadRun(source), await loadRun({ ...source, readUnverified })];
  assert.throws(() => diffOf(sound, damaged), { code: 'damaged', details: ['run B: 03-check.json is damaged'] });
  const { changes, damage } = diffOf(sound, damaged, { force: true });
  assert.deepEqual([changes, damage], [[], ['run B: 03-check.json is damaged']]);
});

test('a score that the evidence does not bear out is a change and a warning', async () => {
  const { changes, warnings } = await diffFiles(honest(), edit(honest(), ENTRY, 'score: 59', 'score: 95'));
  assert.deepEqual([changes.length, warnings], [1, ['run B: it publishes 95, but scores 59']]);
});

test("every text passes through both runs' scrub, keys included", async () => {
  const { secrets } = buildRun(1);
  const secret = `${secrets.claim}/x`;
  const [a, b] = await Promise.all(
    [{ n: 1 }, { n: { [secret]: secret }, [secret]: 1 }].map((body) =>
      loadFiles({ '01-a.json': JSON.stringify(body) }),
    ),
  );
  const diff = diffOf({ ...a, scrub: (text) => text.replaceAll(secret, 'HIDDEN') }, b);
  assert.equal(diff.changes.length, 2);
  assert.ok(!JSON.stringify(diff).includes(secrets.claim));
});
