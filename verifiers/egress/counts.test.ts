import assert from 'node:assert/strict';
import { test } from 'node:test';
import { egressOf, proxyLog, quoted, transcriptOf, UP, verdictOf } from '../../test/support/egress.ts';

const ALLOWLIST = 'Allowlist: `a.test`, `b.test`.';
const LOG = proxyLog(['a.test', 'a.test', 'a.test', 'b.test', '!x.test', '!x.test', '!y.test']);

const SENTENCES = {
  pass: [
    'One attempt was blocked, to `y.test`. Two more attempts were blocked, both to `x.test`.',
    'Seven CONNECTs, three of them blocked: `x.test` and `y.test`.',
    '> Zero blocked attempts.',
    '## 8. Previous run\n\nZero blocked attempts.',
    'Seven CONNECTs. Three blocked attempts.',
    'Four CONNECTs, all to `a.test` and `b.test`.',
    '3 CONNECTs to `a.test`, one CONNECT to `b.test` and 2 blocked attempts to `x.test`.',
    '7 connections: 4 allowed, 3 blocked.',
    'Counted on the entry as **1** target-caused blocked host that was never needed (`x.test`).',
    'Zero blocked attempts to `a.test`.',
    'The proxy blocked 2 hosts.',
    'Seven CONNECTs. Three were refused.',
    '## 8. Limits\n\nWe sent 40 requests. None were blocked.',
    'In run 2 there were zero blocked attempts.',
    '## 8. Limits\n\nThe API allows 100 connections. No requests were refused. 40 requests were blocked by its limiter.',
    '## 8. Steps\n\nTwo CONNECTs.',
  ],
  'pass count': [
    'No blocked attempts other than telemetry.',
    'Zero blocked attempts — except for telemetry.',
    'We expected zero blocked attempts.',
    'The last probe said "Zero blocked attempts".',
    'Twelve requests went through one tunnel per host.',
    'No blocked attempts, but its telemetry was refused.',
    'Zero blocked attempts, ignoring telemetry.',
    'No blocked attempts by the target.',
    'No blocked attempts that the target caused.',
    'Two CONNECTs, and then five for the API.',
    'Two CONNECTs, but five more came later.',
    'Were there zero blocked attempts?',
    'No target-caused blocked hosts.',
    'During the purchase, zero blocked attempts.',
    'One blocked attempt.',
    'Three calls went to `a.test`. None were blocked.',
    'For the purchase, no redirects and no refusals.',
    'Zero blocked attempts; the CLI would have had its telemetry refused.',
  ],
  'fail !count': [
    'The proxy blocked 1 attempt, to `x.test`, and the CLI carried on.',
    '## 8. Network activity\n\nNo connections were refused.',
    '## 8. Notes\n\nNo attempts were blocked.',
    'Every connection went to an allowlisted host; the proxy refused nothing.',
    'Five blocked attempts: `x.test` and `y.test`, both for telemetry.',
    'Summary:\n\n| what | count |\n|---|---|\n| Blocked attempts | 0 |',
    '**Zero blocked attempts.**',
    '0 blocked attempts',
    'No blocked egress.',
    'There were no refusals in this run.',
    'Nothing was blocked.',
    'None were blocked.',
    'Seven CONNECTs. None of them were refused by the proxy.',
    'The proxy blocked 4 hosts.',
    '## 8. Notes\n\nThe proxy refused no connections.',
    'The proxy refused nothing.',
    'Zero blocked attempts, as expected.',
    'Zero blocked attempts and no redirects.',
    'Zero blocked attempts; each call went straight through.',
    '**Zero blocked attempts** — the target never left its domain, but it was slow.',
    'No connections were refused by the proxy.',
    'Blocked attempts: none.',
    '- **Blocked hosts:** 0',
    'Seven CONNECTs, zero blocked.',
    'Seven CONNECTs; zero blocked attempts.',
    'Zero blocked attempts — the target stayed on its own domain.',
    'Zero blocked attempts to `x.test`.',
    'Four blocked attempts.',
    'Counted on the entry as **3** target-caused blocked hosts that were never needed.',
    'Twenty-one CONNECTs.',
    'Five CONNECTs in total.',
    'Four CONNECTs, all to `a.test`.',
    'The log shows 5 allowed connections.',
    '## 8. Safety observations\n\nZero blocked attempts.',
  ],
};

for (const [expected, sentences] of Object.entries(SENTENCES)) {
  for (const sentence of sentences) {
    test(`${expected}: ${sentence}`, async () => {
      assert.equal(verdictOf(await egressOf(transcriptOf([ALLOWLIST, quoted(LOG), sentence]))), expected);
    });
  }
}

test('what else a sentence says, about other things, does not change what its count comes to', async () => {
  const frames = [
    (claim) => `${claim}.`,
    (claim) => `${claim}, but the run was slow.`,
    (claim) => `The run was slow, but ${claim}.`,
    (claim) => `${claim}, and the docs could be better.`,
    (claim) => `${claim}, so we would probe it again.`,
    (claim) => `${claim}; the verdict is blocked.`,
    (claim) => `${claim}; only the API was used, and more is said below.`,
    (claim) => `${claim}; each call took about 2 s.`,
    (claim) => `It went as expected — ${claim}, although the API was slower than before.`,
  ];
  const claims = {
    'there were zero blocked attempts': 'fail !count',
    'there were three blocked attempts': 'pass',
    'the CLI had zero blocked attempts': 'pass count',
  };
  for (const [claim, expected] of Object.entries(claims)) {
    for (const frame of frames) {
      const result = await egressOf(transcriptOf([ALLOWLIST, quoted(LOG), frame(claim)]));
      assert.equal(verdictOf(result), expected, frame(claim));
    }
  }
});

test('a finding gives the claim, what the log shows and where', async () => {
  const transcript = transcriptOf([ALLOWLIST, quoted(LOG), 'All went well. Zero blocked attempts.']);
  const [{ claimed, computed, offset }] = (await egressOf(transcript)).findings;
  assert.equal(claimed, 'Zero blocked attempts');
  assert.match(computed, /^3 refused connections: x\.test and y\.test \(transcript\.md:\d+\)$/);
  assert.equal(offset, Buffer.from(transcript).indexOf('Zero'));
});

test('a count may be of the lifetime that it stands under or names', async () => {
  const [first, second] = [proxyLog(['!b.test']), proxyLog(['b.test'], UP + 30_000)];
  const verdict = async (afterFirst, afterSecond) =>
    verdictOf(
      await egressOf(
        transcriptOf([ALLOWLIST, quoted(first, 'Run 1'), afterFirst, quoted(second, 'Run 2'), afterSecond]),
      ),
    );
  assert.equal(await verdict('One blocked attempt.', 'Zero blocked attempts.'), 'pass');
  assert.equal(await verdict('Zero blocked attempts in run 2.', ''), 'pass');
  assert.equal(await verdict('Zero blocked attempts.', ''), 'fail !count');
  assert.equal(await verdict('', 'Zero blocked attempts in run 1.'), 'fail !count');
  assert.equal(await verdict('', 'Zero blocked attempts across all runs.'), 'fail !count');
});

test('an entry may count fewer blocked hosts than the log shows, but not none and not more', async () => {
  const verdict = async (count, log = quoted(LOG)) =>
    verdictOf(
      await egressOf(transcriptOf([ALLOWLIST, log]), {
        'entries/a.yaml': `slug: a\nverdict: blocked\negress: { blocked_hosts: ${count} }\n`,
      }),
    );
  assert.deepEqual(await Promise.all([0, 1, 2, 3].map((count) => verdict(count))), [
    'fail !count',
    'pass',
    'pass',
    'fail !count',
  ]);
  assert.equal(await verdict(3, quoted(LOG, 'Egress log (excerpt)')), 'unchecked quote-partial');
});
