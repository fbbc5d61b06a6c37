import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TextFile } from '../../schema/text.ts';
import { readTranscript } from './transcript.ts';

const read = (text) => readTranscript(new TextFile('t.md', Buffer.from(text)));
const factsOf = (text) => read(text).header.flatMap(({ fact, cell }) => (fact ? `${fact} = ${cell.plain}` : []));

const LAYOUTS = {
  'a table': '| Field | Value |\n|---|---|\n| Target | a.test |\n| Wall clock | 9 s |',
  'a table whose head is its first row': '| Target | a.test |\n|---|---|\n| Wall clock | 9 s |',
  'a table on its side': '| Target | Wall clock |\n|---|---|\n| a.test | 9 s |',
  'two pairs to a row': '| | | | |\n|---|---|---|---|\n| Target | a.test | Wall-clock | 9 s |',
  'a list': '- **Target:** a.test\n- 🕒 Wall clock: 9 s',
  lines: 'Target: a.test\nWall clock — 9 s',
  'one line': 'Target: a.test · wall clock: 9 s',
  'a definition list': 'Target\n: a.test\n\nWall clock\n: 9 s',
  'a definition list in HTML': '<dl><dt>Target</dt><dd>a.test</dd><dt>Wall clock</dt><dd>9 s</dd></dl>',
  'front matter': '---\ntarget: a.test\nwall_clock: 9 s\n---\n',
  'flattened lines': '# T **Target:** a.test **Wall clock:** 9 s',
};

for (const [name, text] of Object.entries(LAYOUTS)) {
  test(`reads the facts from ${name}`, () => assert.deepEqual(factsOf(text), ['target = a.test', 'wall clock = 9 s']));
}

test("a step's own date, duration and target are not the run's", () => {
  const text =
    '# T\n\nVerdict: blocked\nProbe id: a\n\n## Step 2\n\n- Target: cdn.test\n- Duration: 2 s\n- Date: 2020-01-01\n';
  assert.deepEqual(factsOf(text), ['verdict = blocked', 'probe id = a']);
});

test('a sentence that opens with a label is no fact', () => {
  assert.deepEqual(factsOf('# T\n\nEntry points are listed. Target hosts answered.\n\nWall clock matters.\n'), []);
});

test('a fact is placed on the line of its value', () => {
  const { rubricPins } = read(
    `# T\n\n- **Mode:** e2e\n- **Date:** today\n  **Rubric:** \`r.json\` (${'ab'.repeat(32)})\n`,
  );
  assert.deepEqual(
    rubricPins.map(({ value, place }) => [value.length, place.line]),
    [[64, 5]],
  );
});
