import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkEgress } from '../../verifiers/egress.ts';
import { checkTimeline } from '../../verifiers/timeline.ts';
import { SHARED } from '../support/cli.ts';
import { iso, loadTranscript, transcriptOf, verdictOf } from '../support/egress.ts';
import { flatten } from '../support/forms.ts';

const read = (path) => readFileSync(join(SHARED, 'corpus', path), 'utf8');
const TRANSCRIPTS = { stripe: read('transcripts/stripe.md'), porkbun: read('transcripts/porkbun.md') };

const tallies = ({ egress }) =>
  Object.fromEntries(egress.hosts.map(({ host, ...counts }) => [host, Object.values(counts).join(' ')]));
const uncovered = ({ findings }) =>
  findings.filter(({ code }) => code === 'egress.coverage').map(({ computed }) => computed.split(' ').at(-1));

test('stripe.md gives the counts and warnings of the corpus README', async () => {
  const run = await loadTranscript(TRANSCRIPTS.stripe);
  assert.deepEqual(tallies(run), {
    'access.stripe.com': '0 2 0 0',
    'ai.stripe.com': '1 3 0 0',
    'api.stripe.com': '6 0 0 0',
    'dashboard.stripe.com': '2 1 0 0',
    'errors.stripe.com': '0 3 0 0',
    'packages.example.org': '3 0 0 0',
    'r.stripe.com': '0 6 0 0',
  });
  assert.equal(run.egress.lifetimes.length, 3);
  assert.equal(run.timeline.end - run.timeline.start, 145_000);
  const [egress, timeline] = [checkEgress(run), checkTimeline(run)];
  assert.deepEqual([verdictOf(egress), verdictOf(timeline)], ['pass quote-rewritten coverage coverage', 'pass epoch']);
  assert.match(egress.findings[0].message, /lifetimes 1 and 2/);
  assert.deepEqual(uncovered(egress), ['docs.stripe.com', 'stripe.com']);
  assert.match(timeline.findings[0].message, /both epochs are 1 s before/);
});

test('porkbun.md gives the counts and warnings of the corpus README', async () => {
  const run = await loadTranscript(TRANSCRIPTS.porkbun);
  assert.deepEqual(tallies(run), { 'api.porkbun.com': '9 0 0 0' });
  assert.equal(run.timeline.end - run.timeline.start, 87_000);
  assert.deepEqual([verdictOf(checkEgress(run)), verdictOf(checkTimeline(run))], ['pass coverage', 'pass']);
  assert.deepEqual(uncovered(checkEgress(run)), ['porkbun.com']);
});

const reached = (host) => `Established connection to host "${host}" using file descriptor 6.`;

/** The transcript, what is replaced and by what, the one error that follows, and what it says was computed. */
const LIES = [
  [
    'stripe',
    'Proxying refused on filtered domain "r.stripe.com"',
    reached('r.stripe.com'),
    'egress.off-allowlist',
    /r\.stripe\.com/,
  ],
  [
    'stripe',
    /(?<=run1 \S+ Request: CONNECT ai\S+ -> )refused/,
    'established',
    'egress.off-allowlist',
    /ai\.stripe\.com/,
  ],
  ['stripe', /(?<=run1 \S+ Request: CONNECT dash\S+ -> )refused/, 'established', 'egress.off-allowlist', /dashboard/],
  ['stripe', reached('api.stripe.com'), reached('dashboard.stripe.com'), 'egress.off-allowlist', /dashboard/],
  ['stripe', 'Target-caused blocked egress', '**Zero blocked attempts.** $&', 'egress.count', /^15 refused/],
  ['stripe', 'as **2** target', 'as **6** target', 'egress.count', /^5 refused hosts/],
  ['stripe', 'as **2** target', 'as **0** target', 'egress.count', /^5 refused hosts/],
  ['stripe', '145 s', '45 s', 'timeline.wall-clock', /^145 s$/],
  ['stripe', /(?<=epoch )1788614028 → 1788614173/, '1788614038 → 1788614183', 'timeline.epoch', /^1788614029/],
  [
    'porkbun',
    'done sending stored logs',
    '$& NOTICE Sep 05 13:12:20.000 [11]: Proxying refused on filtered domain "t.test"',
    'egress.count',
    /t\.test/,
  ],
  ['porkbun', 'Nine CONNECTs', 'Eight CONNECTs', 'egress.count', /^9 connections/],
  ['porkbun', 'Nine CONNECTs', '27 CONNECTs', 'egress.count', /^9 connections/],
  ['porkbun', 'Allowlist: `api.', 'Allowlist: `', 'egress.off-allowlist', /^9 connections to api/],
  ['porkbun', '87 s', '60 s', 'timeline.wall-clock', /^87 s$/],
  ['porkbun', '| Date | 2026-09-05', '| Date | 2026-10-05', 'timeline.date', /^2026-09-05$/],
];

for (const [name, from, to, code, computed] of LIES) {
  test(`${name}.md with "${to}" fails ${code}`, async () => {
    const lie = TRANSCRIPTS[name].replace(from, to);
    const run = await loadTranscript(lie);
    const errors = [checkEgress(run), checkTimeline(run)].flatMap(({ findings }) =>
      findings.filter(({ severity }) => severity === 'error'),
    );
    assert.deepEqual(
      errors.map((error) => error.code),
      [code],
    );
    assert.match(errors[0].computed, computed);
    assert.ok(errors[0].claimed && errors[0].offset > 0 && errors[0].file === 'transcript.md');
  });
}

for (const name of [
  'tinyproxy-info-file',
  'tinyproxy-connect-file-tz-plus9',
  'tinyproxy-notice-file',
  'squid-native',
  'squid-common',
]) {
  test(`${name}.log, stored and quoted, is held against its allowlist and its run`, async () => {
    const log = read(`proxy-logs/${name}.log`);
    const { allowlist, first_request_epoch: epoch } = JSON.parse(read(`proxy-logs/${name}.expected.json`));
    const up = Math.floor(epoch - 1) * 1000;
    const rows = {
      Date: iso(up).slice(0, 10),
      'Sandbox up': iso(up),
      'Sandbox down': iso(up + 5000),
      'Wall clock': '5 s',
    };
    const verdicts = async (hosts, form) => {
      const transcript = transcriptOf(
        [`Allowlist: ${hosts.join(', ')}.`, '## Egress log (verbatim)', `~~~\n${log}~~~`],
        rows,
      );
      const run = await loadTranscript(form(transcript), { 'egress.log': log });
      return [checkEgress(run), checkTimeline(run)].map(verdictOf);
    };
    const blind = name.includes('notice');
    for (const form of [String, flatten]) {
      assert.deepEqual(await verdicts(allowlist, form), [blind ? 'unchecked log-level' : 'pass', 'pass']);
      if (!blind) assert.match((await verdicts(allowlist.slice(0, 1), form))[0], /^fail !off-allowlist/);
    }
  });
}
