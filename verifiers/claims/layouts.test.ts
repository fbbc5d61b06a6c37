// One synthetic run, told in many layouts. Each must pass as it is, and none may pass once a value in it is changed.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { flatten } from '../../test/support/forms.ts';
import { honest, loadFiles, repin } from '../../test/support/runs.ts';
import { checkClaims } from '../claims.ts';
import { checkTimeline } from '../timeline.ts';

/** For each `{name}` in a layout, the truth and a lie. */
const VALUES = {
  verdict: ['blocked', 'completed'],
  VERDICT: ['BLOCKED', 'COMPLETED'],
  blocker: ['sms', 'kyc'],
  access: [0, 25],
  payment: [20, 25],
  docs: [10, 5],
  score: [59, 72],
  spent: ['$0.40', '$7.40'],
  awarded: ['awarded', 'withheld'],
  withheld: ['withheld', 'awarded'],
  yes: ['yes', 'no'],
  no: ['no', 'yes'],
  tick: ['✅', '❌'],
  box: [' ', 'x'],
  bonus: ['permissive-tos', 'security-posture'],
  seconds: [19, 49],
};
const [UP, DOWN] = ['up', 'down'].map(
  (edge) => new RegExp(`Sandbox ${edge} \\| (\\S+)`).exec(honest()['transcript.md'])[1],
);
const clock = (time) => time.slice(11, 19);

const LAYOUTS = {
  'bold labels on lines of their own': `
**Target:** https://quillbase.test
**Started:** ${UP}
**Finished:** ${DOWN}
**Elapsed:** {seconds} seconds
**Total spent:** {spent} of a $5.00 budget
**Outcome:** {VERDICT} ({blocker})

## Scores

1. **Access** — {access}/25. A phone is needed.
2. **Payment** — {payment}/25. Prepaid.
3. **Interface** — 20/20.
4. **Completion** — 8/20. Only in a sandbox.
5. **Docs** — {docs}/10.

Bonuses: {bonus} (+3). Final score: **{score}** (61 before the cap).`,

  'a line of symbols': `
> **TL;DR** ⛔ {verdict} · blocker: {blocker}

access {access} · payment {payment} · interface 20 · completion 8 · docs {docs}

Bonuses: {bonus}.`,

  'tables turned on their side': `
| Verdict | Blocker | Money spent | Spend cap | Sandbox up | Sandbox down | Wall clock |
|---|---|---|---|---|---|---|
| {verdict} | {blocker} | {spent} | $5 | ${UP} | ${DOWN} | {seconds} s |

| | access | payment | interface | completion | docs |
|---|---|---|---|---|---|
| max | 25 | 25 | 20 | 20 | 10 |
| awarded | {access} | {payment} | 20 | 8 | {docs} |

| permissive-tos | security-posture |
|---|---|
| {yes} | {no} |`,

  'a definition list, and a heading for each dimension': `
Verdict
: {verdict}

Blocker
: {blocker}

Money spent
: {spent} (cap $5)

Sandbox
: ${clock(UP)}–${clock(DOWN)} UTC ({seconds} s)

Date
: ${UP.slice(0, 10)}

## Scoring

### Access

A phone must be verified first.

Score: {access}/25

### Payment ({payment}/25)

Prepaid credit, from $5.

### Interface: 20

### Completion

8 points, for a sandbox.

### Documentation — {docs} / 10

### Bonuses

- [x] permissive-tos
- [{box}] security-posture

### Total

{score} / 100`,

  'one line for everything': `
verdict={verdict} · blocker={blocker} · spent={spent} · budget=$5 · score={score}

access {access}, payment {payment}, interface 20, completion 8, docs {docs}; permissive-tos {awarded}, security-posture {withheld}.`,

  'front matter': `---
verdict: {verdict}
blocker: {blocker}
started: ${UP}
ended: ${DOWN}
duration: {seconds}s
spend: "{spent}"
spend_cap: "$5"
score: {score}
dimensions:
  access: {access}
  payment: {payment}
  interface: 20
  completion: 8
  docs: {docs}
bonuses: [{bonus}]
---
# Probe transcript — Quillbase`,

  'a summary in a fence': `
~~~text
VERDICT ........ {verdict}
BLOCKER ........ {blocker}
SPENT .......... {spent} (limit $5)
WALL CLOCK ..... 19 s

access        {access} / 25
payment      {payment} / 25
interface    20 / 20
completion    8 / 20
docs         {docs} / 10
permissive-tos   {yes}
security-posture {no}
SCORE        {score}
~~~`,

  'nothing but prose': `
The sandbox came up at ${UP} and went down at ${clock(DOWN)}Z, {seconds} seconds later. We spent {spent} against a cap of $5,
and needed no human intervention. The docs list 5 endpoints, and payment takes 25 seconds.

I give access {access} points, since no key comes without a phone. Payment earns {payment} out of 25. The interface is worth the
full 20; completion gets 8, because only the sandbox worked. For docs I award {docs}. Had the phone not been needed,
access would be 25. The {bonus} bonus is earned, but not the other one.

So my verdict is that the run was {verdict}, and the wall is of the kind {blocker}. That comes to a score of {score}.`,

  'a table with other columns, and bonuses among its rows': `
> **Verdict: {VERDICT}** — blocker: {blocker}

| # | Notes | Area | Out of | Got |
|---|---|---|---|---|
| 1 | 25 in the sandbox | Access | 25 | {access} |
| 2 | Prepaid | Payments | 25 | {payment} |
| 3 | MCP | Machine interface | 20 | 20 |
| 4 | Sandbox | Task completion | 20 | 8 |
| 5 | Good | Docs | 10 | {docs} |
| | Allows bots | Bonus: permissive ToS | 3 | {tick} |
| | No contact | Bonus: security posture | 2 | 0 |
| | | Subtotal | 100 | 61 |
| | | Final score | 100 | {score} |`,

  HTML: `
<table>
<tr><th>Verdict</th><td><code>{verdict}</code></td></tr>
<tr><th>Blocker</th><td>{blocker}</td></tr>
<tr><th>Real money spent</th><td>{spent}</td></tr>
<tr><th>Spend cap</th><td>$5</td></tr>
</table>

<details><summary>Scores</summary>
<ul><li>access: {access}</li><li>payment: {payment}</li><li>interface: 20</li><li>completion: 8</li><li>docs: {docs}</li></ul>
<p>Bonus permissive-tos: {awarded}</p>
</details>`,

  'nested lists, beside an earlier phase and a service that has scores': `
## Gate phase

- Verdict: completed
- Payment: 0 (nothing was due)

## The service's own report

- Status: completed
- Score: 3
- Cost: $11.08
- Duration: 2 s

## Judgement

- Verdict
  - {verdict}
- Blocked by: {blocker}
- Access
  - rung: {access}
- Payment
  - rung: {payment}
- Interface
  - rung: 20
- Completion
  - rung: 8
- Docs
  - rung: {docs}
- Awarded bonuses: {bonus}`,

  'numbers before the names': `
## Result: {verdict}

Stopped by the \`{blocker}\` blocker. The sum is {access} for access, {payment} for payment, 20 for interface, 8 for completion and {docs} for
docs, plus 3 for {bonus}. Score: 58 + 3 = 61, capped at {score}.`,
};

async function statusOf(layout, lie, save = (text) => text) {
  const body = layout.replace(/\{(\w+)\}/g, (_, name) => VALUES[name][Number(name === lie)]);
  const text = save(body.startsWith('---') ? body : `# Probe transcript — Quillbase\n${body}\n`);
  const run = await loadFiles(repin({ ...honest(), 'transcript.md': text }), { unscanned: true });
  const results = [await checkClaims(run), await checkTimeline(run)];
  const short = results.filter(({ status, required }) => status === 'fail' || (required && status !== 'pass'));
  return short.flatMap(({ summary, findings }) => [summary, ...findings.map(({ message }) => message)]);
}

for (const [name, layout] of Object.entries(LAYOUTS)) {
  test(`${name}: the truth passes`, async () => assert.deepEqual(await statusOf(layout), []));

  test(`${name}: no lie passes`, async () => {
    const passed = [];
    for (const lie of Object.keys(VALUES).filter((key) => layout.includes(`{${key}}`)))
      if ((await statusOf(layout, lie)).length === 0) passed.push(lie);
    assert.deepEqual(passed, []);
  });

  test(`${name}: the truth does not fail when flattened`, async () => {
    assert.doesNotMatch((await statusOf(layout, undefined, flatten)).join('\n'), /^\d+ problems?$/m);
  });
}
