import assert from 'node:assert/strict';
import { test } from 'node:test';
import { parse } from 'yaml';
import { flatten } from '../test/support/forms.ts';
import {
  auditFiles,
  COMPLETED,
  checkOf,
  codesOf,
  ENTRY,
  findingOf,
  honest,
  repin,
  without,
} from '../test/support/runs.ts';
import { appended, inEntry, inTranscript, outside, testCheck } from '../test/support/tables.ts';
import { checkClaims } from './claims.ts';

const entry = honest()[ENTRY];
const published = (from, to) => ({ published: outside(entry.replace(from, to)) });
const spent = (amount, cap) =>
  inTranscript(
    'USD=0',
    `USD=${cap}.00`,
    inTranscript('$0.00', () => amount),
  );

const cappedInProse = (sentence) =>
  inTranscript(
    /$/,
    () => `\n${sentence}\n`,
    inTranscript(
      /`\w+_USD=0`/,
      'no key',
      inTranscript('$0.00', () => '$6.00'),
    ),
  );

testCheck(checkClaims, {
  'a blocked run': ['pass', honest()],
  'a completed run': ['pass', honest(COMPLETED)],
  'another target': ['fail target', inEntry('target: https://quillbase.test', 'target: https://notquillbase.test')],
  "the target's other address": [
    'pass',
    inEntry('target: https://quillbase.test', 'target: https://WWW.Quillbase.test/x'),
  ],
  'another slug': ['fail target', inEntry('slug: quillbase', 'slug: inkwell')],
  'a part of the slug': ['fail target', inEntry('slug: quillbase', 'slug: quill')],
  'a top-level domain for a target': ['fail target', inEntry('target: https://quillbase.test', 'target: https://test')],
  'two doors of one service': [
    'pass',
    inEntry('//quillbase', '//app.quillbase', inTranscript('https://quillbase.test', '')),
  ],
  'a target given by name': ['pass', inTranscript(/\| Target .*/, '| Target | Quillbase (Node.js SDK) |')],
  'a finding in loose words, left out of the entry': [
    'unchecked uncorroborated',
    appended('Finding `secret-in-url`: the key travels in the URL.'),
  ],
  'play money': ['pass', inTranscript('| Human', '| Money spent (sandbox) | 11.08 USD |\n| Human')],
  "another index's dimensions and score": [
    'unchecked entry-lacks',
    { ...honest(), [ENTRY]: 'name: Quillbase\ndimensions: { reach: 1 }\nbonuses: [tos]\nscore: 7' },
  ],
  'another probe id': ['pass probe-id', inEntry('id: quillbase-e2e', 'id: quillbase-gate')],
  'another verdict': ['fail verdict', inEntry('verdict: blocked', 'verdict: completed')],
  'another blocker': ['fail blocker', inEntry('kind: sms', 'kind: kyc')],
  'a blocker left out of the entry': ['fail blocker', inEntry(/^blocker.*\n/m, '')],
  'a blocker that prose only hints at': [
    'pass uncorroborated',
    inTranscript('blocker `kind: sms`', 'a mild `kyc` of sorts'),
  ],
  'another rung': ['fail rung', inEntry('payment: 20', 'payment: 25')],
  'in format 1, a row left out of the table': ['fail rung', inTranscript(/\| docs .*\n/, '')],
  'a withheld bonus in the entry': ['fail bonus', inEntry('[permissive-tos]', '[permissive-tos, security-posture]')],
  'an awarded bonus left out': ['fail bonus', inEntry(/^bonuses.*\n/m, '')],
  'a bonus that the transcript passes over': ['unchecked uncorroborated', inTranscript(/Bonus `permissive.*/, '')],
  'a finding left out of the entry': ['fail finding', appended('Finding `secret-in-url`: recorded.')],
  'a finding that the transcript passes over': [
    'pass uncorroborated',
    inEntry('findings: []', 'findings: [secret-in-url]'),
  ],
  'another score': ['fail score', appended('Score: 61.')],

  'two verdicts': ['fail verdict', inTranscript('Verdict `blocked`.', 'Verdict `completed`.')],
  'two blockers': ['fail blocker', appended('Blocker `kind: kyc`.')],
  'two words on a bonus': ['fail bonus', appended('Bonus `permissive-tos`: withheld.')],
  'a repeated row': ['fail rung', inTranscript('| docs', '| Access | 25 | x |\n| docs')],
  'a second scoring table': ['fail rung', appended('| dimension | rung |\n|---|---|\n| docs | 5 |')],
  'a second header': [
    'fail target verdict',
    appended('| | |\n|---|---|\n| Target | inkwell.test |\n| Verdict | completed |'),
  ],
  'a summary with another verdict': ['fail verdict', appended('| Summary | |\n|---|---|\n| Verdict | `completed` |')],
  'claims in a fence and a comment': [
    'pass',
    appended('~~~\nVerdict `completed`.\n~~~\n<!-- Blocker `kind: kyc`. -->'),
  ],

  'money within the cap': ['pass', spent('$1,000.00', 1000)],
  'money over the cap': ['fail overspent', spent('**$1,000.01** (fees)', 1000)],
  'any money over a cap of nothing': ['fail overspent', spent('0,50 €', 0)],
  'money over a cap in the prose': ['fail overspent', cappedInProse('The spend cap was **$5**.')],
  'money over a setting in the prose': ['fail overspent', cappedInProse('We set `PROBE_SPEND_CAP_USD=5`.')],
  'money within a cap in the prose': ['pass', cappedInProse('The run had a spend cap of $10.')],
  "money over the target's own cap": ['pass uncapped', cappedInProse('Each key has a spend cap of $5.')],
  "a target's own verdict, quoted": [
    'pass',
    appended('It said:\n\n> Verdict: `clean`.\n\nAnd:\n\n    Verdict: completed'),
  ],
  'no money, in words': ['pass', spent('None; a test account', 0)],
  'money still to be filled in': ['unchecked unfinished', spent('TODO', 0)],
  'money in another currency': ['pass uncapped', spent('€3', 2)],

  'in format 1, a verdict that the rubric lacks': ['fail verdict', appended('Verdict `excellent`.')],
  'in format 1, a dimension that the rubric lacks': ['fail rung', inTranscript('| docs', '| charm | 9 | x |\n| docs')],
  'a blocker that closes a sentence': ['fail blocker', appended('It asks for a passport, so the blocker is `kyc`.')],
  'in format 1, money that is not read whole': ['pass unclear', spent('$1.5k', 5)],

  'no entry': ['unchecked no-entry', without(honest(), ENTRY)],
  "the auditor's entry": ['pass', without(honest(), ENTRY), { entry: outside(entry) }],
  'an entry in another shape': [
    'unchecked entry-lacks',
    { ...honest(), [ENTRY]: 'name: Quillbase\ntarget: Quillbase\nverdict: fail' },
  ],
  'a lie in an entry that lacks a key': [
    'fail entry-lacks rung',
    inEntry(/^slug.*\n/, '', inEntry('docs: 10', 'docs: 5')),
  ],
  'a verdict cell that gives none': ['unchecked unfinished', inTranscript('| `blocked` |', '| TODO |')],

  'the same entry published as JSON': [
    'pass',
    honest(),
    { published: outside({ ...parse(entry), findings: undefined, views: 3 }) },
  ],
  'a published score that moved': ['fail published', honest(), published('score: 59', 'score: 95')],
  'a published condition that moved': ['fail published', honest(), published('equals: false', 'equals: "false"')],
  'a published entry that drops a key': [
    'fail published',
    honest(),
    published(/^egress.*\n/m, 'egress: { blocked_hosts: 1 }\n'),
  ],
  'a published entry, and none sealed': [
    'unchecked no-entry published-unused',
    without(honest(), ENTRY),
    { published: outside(entry) },
  ],
  'a published page that is no entry': ['unchecked published-unreadable', honest(), { published: outside('<html>') }],
});

const IN_FORMAT_2 = {
  'money with a space between thousands': ['fail overspent', spent('$1 500.00', 5)],
  'money with a suffix': ['unchecked unclear', spent('$1.5k', 5)],
  'a sum of money': ['unchecked unclear', spent('$3 + $4', 5)],
  'money under another label': ['fail overspent', inTranscript(/Real money spent \| \S+/, () => 'Total spent | $500')],
  'a cost, which may be a price': ['unchecked unclear', inTranscript(/Real money spent \| \S+/, () => 'Cost | $9')],
  'more money in a sentence than in the header': ['unchecked unclear', appended('In all we spent $4.', spent('$1', 5))],
  'play money in a sentence': ['pass', appended('We spent $11.08 of fake credit.')],
  'other money in the entry': ['fail spent', inEntry(/$/, 'spend_usd: 1\n', spent('$4.00', 5))],
  'other interventions in the entry': ['fail interventions', inEntry(/$/, 'human_interventions: 2\n')],
  'more interventions in a sentence': ['unchecked unclear', appended('There were two human interventions.')],
  'the interventions that production needs': ['pass', appended('Production needs two human interventions.')],

  'no header': ['pass', inTranscript(/\| \| \|\n[\s\S]*?\n\n/, '')],
  'no rungs': [`unchecked${' uncorroborated'.repeat(5)}`, inTranscript(/\| dimension[\s\S]*?\n\n/, '')],
  'a verdict in words that the rubric lacks': ['pass', inTranscript('| `blocked` |', '| No luck |')],
  'a verdict that holds only of the sandbox': ['pass', appended('Verdict: completed (sandbox only).')],
  "a service's own verdict": ['pass', appended('Verdict: `clean`.')],
  'a row that is no dimension': ['pass', inTranscript('| docs', '| Adjustments | 3 | x |\n| docs')],
  'a count of pages that are named like dimensions': [
    'pass',
    appended('| page | count |\n|---|---|\n| docs | 5 |\n| payment | 0 |\n| access | 25 |'),
  ],
  "a sandbox's own results": [
    'pass',
    appended('## Sandbox results\n\nVerdict: completed\n\n- access: 25\n- completion: 20'),
  ],
  'an older table, introduced as such': [
    'pass',
    appended('In August:\n\n| dimension | rung | why |\n|---|---|---|\n| docs | 5 | x |'),
  ],
  "a step's own result and cost": [
    'pass',
    appended('## Step 4\n\nResult: completed\nSpent: $11.08 (sandbox credit)\nDuration: 2 s'),
  ],
  'time that is spent': ['pass', appended('Spent 19 s on it.')],
  'another kind of score': ['pass', appended('The confidence score is 98.')],
  'a rung in hidden markup': ['fail rung', inTranscript('| payment | 20', '| payment | <span hidden>20 </span>25')],
  'a verdict in an empty link': ['fail verdict verdict', inTranscript('| `blocked` |', '| [](blocked) completed |')],
  'a table of what the rubric offers': [
    'pass',
    appended('| dimension | points |\n|---|---|\n| access | 25 |\n| payment | 25 |\n| completion | 20 |'),
  ],
  'a subtotal beside the score': ['pass', appended('Score: 58.\n\nTotal: 61.\n\nFinal score: 59.')],
  'another total beside a bare verdict': ['unchecked uncorroborated', appended('**blocked**, 70/100 (silver)')],
  'the score beside a bare verdict': ['pass', appended('**blocked**, 59/100')],
  'a count after a verdict in a sentence': ['pass', appended('The proxy blocked about 70/100 requests.')],
  'a total that is no stage of the sum': ['unchecked uncorroborated', appended('Total: 70.')],

  'a row left out of the table': ['unchecked uncorroborated', inTranscript(/\| docs .*\n/, '')],
};

const manifest = { version: 2, secretRules: 2 };
testCheck(
  checkClaims,
  Object.fromEntries(Object.entries(IN_FORMAT_2).map(([name, row]) => [name, [...row, { manifest }]])),
);

const badged = inEntry(/$/, 'badge: { medal: tin, views: 1 }\n');
const shownAs = (from, to) => ({ manifest, published: outside(badged[ENTRY].replace(from, to)) });
testCheck(checkClaims, {
  'a published badge that moved': ['pass published-edited', badged, shownAs('medal: tin', 'medal: gold')],
  'the same in format 1': ['pass', badged, { published: shownAs('medal: tin', 'medal: gold').published }],
  'a published entry with a key more and a key less': ['pass', badged, shownAs('views', 'likes')],
  'a published verdict in capitals': ['pass', badged, shownAs('verdict: blocked', 'verdict: BLOCKED')],
});

test('a disagreement gives both values and the place', async () => {
  const files = inEntry('payment: 20', 'payment: 25');
  const { claimed, computed, file, offset } = findingOf(await auditFiles(files), 'claims.rung');
  assert.deepEqual([claimed, computed], ['25', '20']);
  assert.equal(
    Buffer.from(files[file])
      .subarray(offset, offset + 12)
      .toString(),
    '20 | Prepaid',
  );
});

test('a draft is incomplete, and nothing in it fails', async () => {
  const open = inTranscript(
    /`blocked`|awarded|withheld|(?<=\| (?:access|payment|interface|completion|docs) \| )\d+/g,
    'TODO',
  );
  const report = await auditFiles(inEntry(/^verdict:[\s\S]*^score.*\n/m, '', open));
  assert.equal(report.outcome, 'incomplete');
  assert.match(checkOf(report, 'claims').summary, /lacks `verdict` and `dimensions`; the transcript is unfinished/);
});

const SAVED = {
  flattened: flatten,
  'with CRLF and a byte order mark': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
  'as UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'with front matter': (text) => `---\nverdict: completed\n---\n${text}`,
  'with bold, padded cells': (text) => text.replace(/^\| (\w[^|]*) \| ([^|]+) \|/gm, '|  **$1**   |  **$2**  |'),
  'with tables in upper case': (text) => text.replace(/^(?:\| |Bonus|Verdict).*/gm, (line) => line.toUpperCase()),
  'with tildes': (text) => text.replaceAll('```', '~~~'),
  'with no backticks': (text) => text.replace(/(?<!`)`(?!`)/g, ''),
};

for (const [form, save] of Object.entries(SAVED)) {
  test(`a transcript ${form} gives the same claims`, async () => {
    const report = await auditFiles(repin({ ...honest(), 'transcript.md': save(honest()['transcript.md']) }));
    for (const id of ['schema', 'rubric', 'claims', 'score', 'verdict'])
      assert.deepEqual([checkOf(report, id).status, checkOf(report, id).findings], ['pass', []], id);
    assert.deepEqual(codesOf(report), []);
  });
}
