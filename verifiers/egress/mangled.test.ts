import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { readEgress } from '../../evidence/egress.ts';
import { readTimeline } from '../../evidence/timeline.ts';
import { readTranscript } from '../../evidence/transcript/transcript.ts';
import { TextFile } from '../../schema/text.ts';
import { fenced, iso, proxyLog, quoted, readProxyLog, transcriptOf, UP } from '../../test/support/egress.ts';
import { flatten } from '../../test/support/forms.ts';
import { checkEgress } from '../egress.ts';
import { checkTimeline } from '../timeline.ts';

const LOG = proxyLog(['a.test', '!b.test', 'x.test']);
const TRANSCRIPT = transcriptOf([
  'Allowlist: `a.test`.',
  `| run | allowlist | up | down |\n|---|---|---|---|\n| 1 | same | ${iso(UP)} | 13:00:20 |\n| 2 | + b.test | 13:00:30 | 13:01 |`,
  quoted(LOG),
  'Three CONNECTs. One blocked attempt. From `https://b.test/terms`: "no bots".',
  fenced('run2 13:00:31 Request: CONNECT b.test:443 -> established'),
]);

const junk = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 4 }),
  fc.constantFrom('', '99', '0000', '\n', '|', '```', ':', '-'),
);
const cuts = fc.array(fc.tuple(fc.nat(TRANSCRIPT.length), fc.nat(6), junk), { maxLength: 12 });

function check(text, log) {
  const transcript = readTranscript(new TextFile('transcript.md', Buffer.from(text)));
  const timeline = readTimeline(transcript, undefined);
  const egress = readEgress({ transcript, timeline, logs: [readProxyLog('egress.log', Buffer.from(log))] });
  const run = { transcript, timeline, egress, manifest: { version: 2 }, steps: [], exchanges: [], files: [] };
  return [checkEgress(run), checkTimeline(run)];
}

const mangle = (text, edits) =>
  edits.reduce((all, [at, cut, put]) => all.slice(0, at) + put + all.slice(at + cut), text);

test('no damage to the transcript lets a stored breach pass', () => {
  fc.assert(
    fc.property(cuts, fc.constantFrom(String, flatten), (edits, form) => {
      assert.notEqual(check(form(mangle(TRANSCRIPT, edits)), LOG)[0].status, 'pass');
    }),
    { seed: 4, numRuns: 300 },
  );
});

test('whatever the damage, the checks answer in whole sentences', () => {
  fc.assert(
    fc.property(cuts, cuts, (inTranscript, inLog) => {
      const results = check(mangle(TRANSCRIPT, inTranscript), mangle(LOG, inLog));
      assert.doesNotMatch(JSON.stringify(results), /undefined|NaN|Infinity|\[object/);
    }),
    { seed: 4, numRuns: 300 },
  );
});
