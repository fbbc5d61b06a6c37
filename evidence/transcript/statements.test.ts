import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TextFile } from '../../schema/text.ts';
import { flatten } from '../../test/support/forms.ts';
import { honest, RUBRIC } from '../../test/support/runs.ts';
import { readStatements } from './statements.ts';
import { looksLikeTranscript, readTranscript } from './transcript.ts';

const fileOf = (text) => new TextFile('t.md', Buffer.from(text));

const read = (text) =>
  readStatements(readTranscript(fileOf(text)), RUBRIC)
    .filter(({ hint }) => !hint)
    .map(({ topic, name, value, inferred }) => [topic, name, String(value), inferred && '?'].filter(Boolean).join(' '));

/** Each once, and none that is also made firmly. */
const strongest = (all) =>
  [...new Set(all)].filter((one) => !(one.endsWith('?') && all.includes(one.slice(0, -2)))).sort();

const header = (row) => `| | |\n|---|---|\n| Mode | e2e |\n| Date | today |\n| ${row} |`;
const scoring = (rows) => `| Dimension | Ladder | **Rung** | Why |\n|---|---|---|---|\n${rows}`;
const SCORED = `${scoring('| docs | 0, 5 | 5 | x |')}\n\n`;

const CLAIMS = [
  [header('**Verdict:** | ⛔ **Blocked** by a phone check, not `completed`'), 'verdict blocked'],
  [header('Verdict | <!-- `completed` --> `blocked` (`kyc`)'), 'verdict blocked', 'blocker kyc ?'],
  [header('Verdict | TODO (`completed` or `blocked`)'), 'verdict undefined'],
  [header('Verdict (gate) | `open`')],
  [header('Blocker | `kind: SMS`'), 'blocker sms'],
  [header('Verdict | <b>blocked</b><br>by a phone check'), 'verdict blocked'],
  [header('Verdict | gate: `pass`; e2e: `blocked`'), 'verdict blocked'],
  [header('Verdict | Done, and not `blocked`'), 'verdict undefined ?'],
  [header('Verdict | success'), 'verdict undefined ?'],
  [header('Verdict (previous run) | `completed`')],
  [scoring('| 1. [Access](#a)[^1] | | <b>0</b> | |\n| docs† | | 5 | |'), 'rung access 0', 'rung docs 5'],
  [scoring('| Σ | | 5 | |\n| Overall | | 5 | |\n| docs | | 0 / 5 / 10 | |'), 'rung docs undefined ?'],
  [`${SCORED}## If a person helped\n\n${scoring('| docs | | 10 | |')}`, 'rung docs 5'],
  [`${header('Verdict | `blocked`')}\n\n## Previous run\n\n${header('Verdict | `completed`')}`, 'verdict blocked'],
  ['Verdict: `completed`\n\nThanks for reading.', 'verdict completed'],
  [`${SCORED}**Score: 95/100**\n\nThanks for reading.`, 'rung docs 5', 'score 95'],
  ['The `permissive-tos` bonus is awarded.', 'bonus permissive-tos true'],
  [
    'Bonuses:\n\n- `permissive-tos` (+3): yes\n- `security-posture` (withheld)',
    'bonus permissive-tos true',
    'bonus security-posture false ?',
  ],
  [
    'Bonuses: `permissive-tos` (+3) and `security-posture`.',
    'bonus permissive-tos true ?',
    'bonus security-posture true ?',
  ],
  ['Bonus withheld: `security-posture`.', 'bonus security-posture false ?'],
  [
    '| Bonus | Awarded? |\n|---|---|\n| `permissive-tos` | ✅ yes |\n| security-posture | no |',
    'bonus permissive-tos true',
    'bonus security-posture false',
  ],
  ['Finding `secret-in-url`: the key is never in a URL.', 'finding secret-in-url false ?'],
  [header('Blocker | none'), 'blocker null'],
  [header('Score | 59 / 100'), 'score 59'],
  [scoring('| **Access** | 0, 25 | **0** / 25 | 25 on its own |\n| Total | | 0 | |'), 'rung access 0', 'score 0 ?'],
  [scoring('| docs | | ~~10~~ 5 | |\n| access | | 25 → 0 | |'), 'rung docs 5', 'rung access undefined ?'],
  [scoring('| constructor | | 1 | |\n| docs | | 5 | |\n| Score | | 4 | |'), 'rung docs 5', 'score 4'],
  ['## 9. Outcome\n\n**Verdict:** `blocked`', 'verdict blocked'],
  ['Verdict `completed` with no help.', 'verdict completed'],
  ['It said:\n\n> Scan done.\n> Verdict: `clean`.'],
  ['- Outcome.\n\n    Verdict `blocked`.', 'verdict blocked'],
  ['Done. Verdict <!-- x --> completed.', 'verdict completed'],
  ['## The wall (why the verdict is `blocked`, not `completed`)', 'verdict blocked'],
  [
    '- **Bonus `Permissive-TOS`** (+3) — Awarded, since\n- Bonus security-posture: not awarded',
    'bonus permissive-tos true',
    'bonus security-posture false',
  ],
  ['Bonus `permissive-tos`: TODO (awarded or withheld)', 'bonus permissive-tos undefined'],
  ['Finding `secret-in-url`: not found. Finding `x`: recorded.', 'finding secret-in-url false', 'finding x true'],
  ['Finding `secret-in-url`: the key is a query parameter.', 'finding secret-in-url true ?'],
  [
    `${SCORED}Rubric placement: a phone -> \`access: 0\`; blocker \`kind: sms\`.`,
    'rung docs 5',
    'rung access 0',
    'blocker sms',
  ],
  [
    `${SCORED}Rubric placement: the test key → \`access: 25\`, production → \`access: 0\`.`,
    'rung docs 5',
    'rung access 0 ?',
    'rung access 25 ?',
  ],
  ['## The wall\n\nThe sandbox waives what production asks of a person, so blocker `kind: sms`.', 'blocker sms'],
  [scoring('| docs | | 5 | |\n| permissive-tos | | +3 | |'), 'rung docs 5', 'bonus permissive-tos true'],
  ['The blocker is `kyc`, not `sms`.', 'blocker kyc'],
  ['Blocker: `{ kind: captcha }`', 'blocker captcha'],
  ['Blocker `kind: TODO`.', 'blocker undefined'],
  ['## 6. The wall\n\nIt needs a passport — `kyc`. Unlike `sms`, it takes days.', 'blocker kyc'],
  ['## 6. The wall\n\nA mild kind of `kyc` applies.', 'blocker kyc ?'],
  [`${SCORED}Verdict \`blocked\`. **Score: 59/100.**`, 'rung docs 5', 'verdict blocked', 'score 59'],
  [
    `${SCORED}Score: 58 + 3 = 61, capped. Score: 61 (capped at 59). The site shows a Trust Score: 80.`,
    'rung docs 5',
    'score 59 ?',
    'score 61 ?',
  ],
];

const MENTIONS = [
  'Verdict `completed` would need a live key.',
  'Verdict `completed`, had the phone been verified, was in reach.',
  'For the sandbox variant the verdict is `completed`.',
  'With a contact, `security-posture` would be awarded. If it had one, `security-posture` applies.',
  '## Verdict\n\nCompleted Tasks are listed below.',
  'Verdict `completed` with a live key would be in reach.',
  'Previous Verdict: `completed`.',
  'The API answers with verdict: `clean`.',
  '## Previous run\n\nVerdict `completed`. Bonus `permissive-tos`: withheld.',
  'This is not a blocker `kind: kyc`, and no blocker is `sms`.',
  'Blocker `kyc` would apply to a business account.',
  'With a passport check it would be blocker `kind: kyc`.',
  'A second blocker, `kind: kyc`, lies behind it.',
  'There was no blocker. `sms` is a channel of the API, with `kind: sms`.',
  '## Wall clock\n\nThe slow call was — `kyc`.',
  'The sandbox alone would be `access: 25`.',
  'Bonus `security-posture` would be awarded with a contact. Bonus `permissive-tos`: awarded last time.',
  'If the terms changed, bonus `permissive-tos` is withheld.',
  'A bonus `credit` of $5 is given. Finding the key was easy. Finding: none.',
  '```\nVerdict `completed`. Bonus `x`: awarded\n```\n<!-- Verdict `completed`. -->',
  '| dimension | before | after |\n|---|---|---|\n| access | 25 | 0 |',
];

for (const text of MENTIONS) {
  test(`nothing that could fail a run from: ${flatten(text).slice(-70)}`, () => {
    for (const form of [`# T\n\n${text}\n`, flatten(`# T\n\n${text}`)])
      assert.deepEqual(
        read(form).filter((one) => !one.endsWith('?')),
        [],
      );
  });
}

for (const [text, ...expected] of CLAIMS) {
  test(`${expected.join(', ') || 'nothing'} from: ${flatten(text).slice(-70)}`, () => {
    assert.deepEqual(strongest(read(`# T\n\n${text}\n`)), expected.toSorted());
    assert.deepEqual(strongest(read(flatten(`# T\n\n${text}`))), expected.toSorted());
  });
}

test('a reason ends where the next statement starts', () => {
  const text = 'Bonus `a`: awarded — the **terms**\nallow it.\n\nBonus `b`: withheld.\n\nVerdict `blocked`.';
  const bonuses = readStatements(readTranscript(fileOf(text)), RUBRIC).filter(({ topic }) => topic === 'bonus');
  assert.deepEqual(
    bonuses.map(({ reason }) => reason),
    ['the terms allow it.', undefined],
  );
});

test('the next item of a list is not the reason for the one before', () => {
  const rubric = { ...RUBRIC, bonuses: { 'free-tier': { points: 5 }, 'open-docs': { points: 5 } } };
  const text = 'Extras: free-tier (+5), open-docs (+5)';
  const bonuses = readStatements(readTranscript(fileOf(text)), rubric).filter(({ topic }) => topic === 'bonus');
  assert.deepEqual(
    bonuses.map(({ name, reason }) => [name, reason]),
    [
      ['free-tier', undefined],
      ['open-docs', undefined],
    ],
  );
});

test('a transcript is known by its title or header, and a page about transcripts is not one', () => {
  const text = honest()['transcript.md'];
  const untitled = text.replace(/^.*/, '# Run notes');
  for (const yes of [text, flatten(untitled), untitled, '---\na: b\n---\n# Probe Transcript: x'])
    assert.ok(looksLikeTranscript(fileOf(yes)));
  const others = [
    '',
    '# Probe transcripts\n',
    'See the probe transcript.',
    `# Format\n\n~~~\n${text}~~~\n`,
    JSON.stringify({ text }),
  ];
  for (const no of others) assert.ok(!looksLikeTranscript(fileOf(no)), no.slice(0, 30));
});

test('a rubric that names no verdicts or blockers leaves the transcript to name them', () => {
  const rubric = { dimensions: { 'self-serve (API)': { rungs: [{ points: 3 }] } }, verdicts: {} };
  const stated = (text) =>
    readStatements(readTranscript(fileOf(text)), rubric).map(({ value, inferred }) => [value, Boolean(inferred)]);
  assert.deepEqual(stated('Verdict: `walled`.\n\nBlocker `kind: phone`.'), [
    ['walled', false],
    ['phone', false],
  ]);
  assert.deepEqual(stated('Verdict: walled.'), [['walled', true]]);
  assert.deepEqual(stated('- Self-serve (API): 3'), [[3, false]]);
});

test("a rubric's labels are names too", () => {
  const rubric = {
    dimensions: {},
    verdicts: { v1: { label: 'Needs a person' } },
    bonuses: { b1: { label: 'Open terms' } },
  };
  const text = 'Verdict: needs a person.\n\n- Open terms: yes';
  const firm = readStatements(readTranscript(fileOf(text)), rubric).filter(({ inferred }) => !inferred);
  assert.deepEqual(
    firm.map(({ name, value }) => [name, value]),
    [
      ['', 'v1'],
      ['b1', true],
    ],
  );
});
