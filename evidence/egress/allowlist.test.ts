import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TextFile } from '../../schema/text.ts';
import { fenced, transcriptOf } from '../../test/support/egress.ts';
import { flatten } from '../../test/support/forms.ts';
import { readEgress } from '../egress.ts';
import { readTimeline } from '../timeline.ts';
import { readTranscript } from '../transcript/transcript.ts';
import { permits } from './allowlist.ts';

function lifetimesOf(text) {
  const transcript = readTranscript(new TextFile('t.md', Buffer.from(text)));
  return readEgress({ transcript, timeline: readTimeline(transcript), logs: [] }).lifetimes;
}

/** Lifetimes are parted by " / ", and two lists for one lifetime by " & ". */
function assertReads(markdown, expected, rows) {
  const text = transcriptOf([markdown, '## 0. Reference task', 'Read `c.test`.'], rows);
  for (const form of [text, flatten(text)]) {
    const lists = lifetimesOf(form).map(({ allowlists }) =>
      allowlists.map(({ entries }) => [...entries].join(' ')).join(' & '),
    );
    assert.equal(lists.join(' / '), expected, form === text ? markdown : flatten(markdown));
  }
}

const table = (head, ...rows) => [head, head.replace(/[^|]+/g, '---'), ...rows].map((row) => `| ${row} |`).join('\n');

for (const markdown of [
  'Allowlist: `a.test`, `b.test`. Nothing else. (`c.test` was deliberately **not** allowlisted.)',
  '**Allowlist:** `a.test` and `b.test`',
  'Allowlist: `a.test`, `b.test`\nBlocked: none',
  'Only `a.test` and `b.test` were allowlisted.',
  'Allowlist: `a.test`, `b.test`. Calls to the allowlisted `a.test` went through.',
  'Allowlist: `a.test`, `b.test`. Allowlist: we thought hard about a place for `c.test`.',
  '**ALLOWLIST**: A.test., B.TEST',
  '- Egress allow-list: a.test, b.test\n- Blocked: c.test',
  'Allowed hosts: `a.test` (the API, not `c.test`), `b.test` (packages; see `notes.txt`).',
  'Allowlist: `a.test` — the API; `b.test` — the registry; `c.test` was not allowed.',
  'Allowlist: `a.test`, `b.test`, but not `c.test` or `d.test`.',
  'Allowlist: `a.test` (plus `b.test` for packages).',
  'Allowlist: `https://a.test/v1`,\n`b.test`\n\nThe pages on `c.test` were read by hand.',
  'Allowlist for this run: only the API host, `a.test`, and `b.test`.',
  'Allowlist (egress) = a.test b.test',
  'The allowlist was `a.test` and `b.test`.',
  "The proxy's allowlist contained exactly `a.test` and `b.test`.",
  'It ran with an allowlist of `a.test` and `b.test`.',
  'Allowlist:\n\n- `a.test` — the API. It redirects to `c.test`.\n- `b.test`\n\nNot allowlisted:\n\n- `c.test`',
  'Allowlist:\n1. a.test\n2. b.test',
  '## 1. Allowlist\n\n* `a.test`\n* `b.test`',
  '## Allowlist\n\n`a.test`, `b.test`',
  `Allowlist:\n\n${fenced('^a\\.test$\n^b\\.test$')}`,
  `## Egress allowlist\n\n${table('host | why', '`a.test` | the API', '`b.test` | unlike `c.test`')}`,
  table('# | Allowlisted host | why', '1 | `a.test` | the API', '2 | `b.test` | packages'),
  table('host | allowlisted', '`a.test` | yes', '`c.test` | no', '`b.test` | **Yes**'),
  'Allowlist: `a.test`.\n\nBecause it pays on a chain, `b.test` was also allowed for the wallet.',
  'Allowlist: the API (`a.test`) and the registry (`b.test`).',
  'The only allowlisted hosts were `a.test` and `b.test`.',
  'The allowlist had two entries: `a.test` and `b.test`.',
  'The following hosts were allowlisted:\n\n- `a.test`\n- `b.test`',
  '- Allowlist:\n  - `a.test`\n  - `b.test`\n- Refused: `c.test`',
  '**Allowlist**\n\n- API: `a.test`\n- Packages: `b.test`',
  '### Allowed hosts\n\nThe proxy was set up with these:\n\n- [a.test](https://a.test/)\n- <https://b.test>',
  'Allowlist: `a.test`, and these mirrors:\n\n- `b.test`',
  '`ALLOWED_HOSTS=a.test,b.test`',
  table('Setting | Value', 'Image | debian', 'Allowlist | `a.test`<br>`b.test`'),
  table('Setting | Value', 'Network | tinyproxy, allowlist `a.test` and `b.test`'),
  table('Name | On the allowlist? | Calls', 'a.test | ✓ | 3', 'c.test | ✗ | 1', 'b.test | ✓ | 1'),
  `Allowlist:\n\n${fenced('hosts:\n  - a.test\n  - "b.test"', 'yaml')}`,
  'The sandbox could reach only `a.test` and `b.test`.',
  'Egress was limited to `a.test` and `b.test`; `c.test` was refused.',
  'Allowlist: `a.test`, `b.test`. We added `b.test` to the allowlist for its packages.',
  'Allowlist: `a.test`, `b.test`. Not on the allowlist: `c.test`. Keys have an IP allowlist: `10.0.0.1`.',
  'Allowlist: `a.test`, `b.test`. Each key has a webhook allowlist: `c.test`. The allowlist is `d.test` by default.',
  `Allowlist: \`a.test\`, \`b.test\`.\n\n<!-- Allowlist: c.test -->\n\n${fenced('Allowlist: c.test', 'untrusted-content')}`,
]) {
  test(`one allowlist: ${flatten(markdown)}`, () => assertReads(markdown, 'a.test b.test'));
}

for (const markdown of [
  table('run | allowlist | result', '1 | `a.test` | `c.test` refused', '2 | + `b.test` | ok', '3 | − `a.test` | ok'),
  table('Lifetime | **Allow-list**', 'run 1 | a.test', 'run 2 | same + b.test', 'run 3 | - a.test'),
  table('# | allowlist', '1 | `a.test`', '2 | run 1 plus `b.test`', '3 | `b.test` (dropped `a.test`)'),
  table(
    'run | allowed hosts',
    'first | `a.test`',
    'second | `a.test`<br>`b.test`',
    'third | same as run 2, minus `a.test`',
  ),
  'Allowlist (run 1): `a.test`. Run 2 allowlist: + `b.test`. In the third run the allowlist was `b.test`.',
  'Allowlists:\n\n- Run 1: `a.test`\n- **Run 2:** + `b.test`\n- Run 3: `b.test`',
  '### Run 1\n\nAllowlist: `a.test`.\n\n### Run 2\n\nAllowlist: + `b.test`.\n\n### Run 3 (the last)\n\nAllowlist: `b.test`.',
  'Allowlist: `a.test`. Later we allowlisted `b.test`. New allowlist: `b.test`.',
  'Allowlist: `a.test`. Then `b.test` was added to the allowlist. Final allowlist: `b.test`.',
]) {
  test(`three lifetimes: ${flatten(markdown)}`, () => assertReads(markdown, 'a.test / a.test b.test / b.test'));
}

test('a row of the header', () => assertReads('', 'a.test', { Allowlist: '`a.test` only' }));

test('a header in front matter, a fence or a blockquote gives the allowlist, and other quoted words do not', () => {
  const facts = ['entry: entries/a.yaml', 'verdict: blocked', 'human interventions: 0'];
  const entriesOf = (text) => lifetimesOf(text)[0].allowlists.flatMap(({ entries }) => [...entries]);
  for (const header of [
    `---\n${facts.join('\n')}\nallowlist: [a.test, b.test]\n---`,
    fenced(`${facts.join('\n')}\nallowlist:\n  - a.test\n  - b.test`, 'yaml'),
    [...facts, '**Allowlist:** a.test, b.test'].map((line) => `> ${line}`).join('\n'),
  ])
    assert.deepEqual(entriesOf(`${header}\n\n# A probe\n`), ['a.test', 'b.test'], header);
  assert.deepEqual(entriesOf(transcriptOf(['## Docs', '> Allowlist: c.test', fenced('allowlist: [c.test]')])), []);
});

test('ports, addresses and names with no dot', () =>
  assertReads(
    'Allowlist: `localhost:8080`, `127.0.0.1`, `[::1]:81`, `::2`, `mock`.',
    'localhost:8080 127.0.0.1 [::1]:81 ::2 mock',
  ));

test('two lists for one lifetime both govern it', () =>
  assertReads('Allowlist: `a.test`.\n\nAllowlist: `b.test`.', 'a.test & b.test'));

test('talk of an allowlist is not one', () =>
  assertReads(
    'The allowlist was widened twice. Allowlist: see `hosts.txt`. Nothing on `c.test` needs an allowlist.',
    '',
  ));

test('hosts compare exactly, unless a pattern is written', () => {
  const [allowlist] = lifetimesOf(transcriptOf(['Allowlist: `a.test`, `b.test:81`, `*.c.test`.']))[0].allowlists;
  const allowed = [
    'a.test:1',
    'x.a.test:1',
    'xa.test:1',
    'a.test.x:1',
    'b.test:81',
    'b.test:82',
    'x.c.test:1',
    'c.test:1',
  ];
  assert.deepEqual(
    allowed.filter((text) => permits(allowlist, { host: text.split(':')[0], port: Number(text.split(':')[1]) })),
    ['a.test:1', 'b.test:81', 'x.c.test:1'],
  );
});
