import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { LIMITS } from '../../schema/limits.ts';
import { flatten } from '../../test/support/forms.ts';
import { readBlocks } from './read-blocks.ts';

const TABLE = '| a | b |\n|---|---|\n| 1 | 2 |';

const shapeOf = (text) =>
  readBlocks(text).blocks.map((block) =>
    block.kind === 'table'
      ? [block.head, ...block.rows].map((row) => row.map(({ plain }) => plain).join('¦')).join(' / ')
      : `${block.kind}${block.language ? `(${block.language})` : ''}: ${flatten(block.text)}`,
  );

const IN_BOTH_FORMS = {
  'a fence': ['a\n\n```JSON\n{}\n```\n\nb', ['prose: a', 'fence(json): {}', 'prose: b']],
  'an empty fence': ['```\n```\nb', ['fence: ', 'prose: b']],
  'tildes around backticks': ['~~~\n```\nx\n```\n~~~', ['fence: ``` x ```']],
  'a longer fence around a shorter': ['````md\n```\nx\n```\n````', ['fence(md): ``` x ```']],
  'a fence in a list': ['1. a\n   ```\n   x\n   ```\n2. b', ['prose: 1. a', 'fence: x', 'prose: 2. b']],
  'an unclosed fence': ['a\n```\nx\n\n## y', ['prose: a', 'fence: x ## y']],
  'triple backticks in a line': ['run ```ls -l``` now\nok', ['prose: run ```ls -l``` now ok']],
  'a table in a fence': [`\`\`\`\n${TABLE}\n\`\`\``, [`fence: ${flatten(TABLE)}`]],
  'a table in a comment': [`<!--\n${TABLE}\n-->\nb`, [`comment: ${flatten(TABLE)}`, 'prose: b']],
  'a comment mark in a code span': ['a `<!--` b `-->`\nc', ['prose: a `<!--` b `-->` c']],
  'a comment that never ends': ['a <!-- b', ['prose: a <!-- b']],
  'front matter': ['---\ntitle: x\n---\n# T', ['front-matter: title: x', 'prose: # T']],
  'a table between two breaks': [`---\n\n${TABLE}\n\n---`, ['prose: ---', 'a¦b / 1¦2', 'prose: ---']],
  'padding, emphasis and colons': ['|  **a**  | _b_ |\n| :--- | ---: |\n| `x_y` | __2__ |', ['a¦b / x_y¦2']],
  'no padding': ['|a|b|\n|-|-|\n|1|2|\n|3|4|', ['a¦b / 1¦2 / 3¦4']],
  'pipes that part nothing': [`${TABLE}\n| x \\| y | \`p | q\` |`, ['a¦b / 1¦2 / x | y¦p | q']],
  'empty cells': ['| | |\n|---|---|\n| | 2 |\n| 3 | |\n| - | - |\n\nend', ['¦ / ¦2 / 3¦ / -¦-', 'prose: end']],
  'a stray backtick': [`${TABLE}\n| it\`s | 3 |\n| \`x\` | 4 |`, ['a¦b / 1¦2 / its¦3 / x¦4']],
  'rows with too few and too many cells': [
    `${TABLE}\n| 3 |\n| 4 | 5 | 6 |\n| 7 | 8 |`,
    ['a¦b / 1¦2 / 3 / 4¦5¦6 / 7¦8'],
  ],
  'a comment in a cell': [`${TABLE}\n| 5 | <!-- 0 | 1 --> 6 |`, ['a¦b / 1¦2 / 5¦6', 'comment: 0 | 1']],
  'hidden words in cells': [
    `${TABLE}\n| <span hidden>25 </span>0 | [](yes) no |\n| ~~1~~ 2<!-- -->&#53; | ![x](y)<b>z</b> |`,
    ['a¦b / 1¦2 / 0¦no / 25¦z', 'comment: '],
  ],
  'a fence that cites a step': ['```json from=04-poll\n{}\n```', ['fence(json): {}']],
  'a fence straight after a tag': [
    '<details>\n```\nx\n```\n</details>',
    ['prose: <details>', 'fence: x', 'prose: </details>'],
  ],
  'two tables in a row': [`${TABLE}\n\n${TABLE}`, ['a¦b / 1¦2', 'a¦b / 1¦2']],
  'a pipe in the prose after a table': [`${TABLE}\n\nx | y`, ['a¦b / 1¦2', 'prose: x | y']],
};

for (const [name, [text, expected]] of Object.entries(IN_BOTH_FORMS)) {
  test(`reads ${name}, ordinary or flattened`, () => {
    assert.deepEqual(shapeOf(text), expected);
    assert.deepEqual(shapeOf(flatten(text)), expected);
    assert.deepEqual(shapeOf(text.replaceAll('\n', ' ')), expected);
  });
}

test('outer pipes are optional where there are line breaks', () => {
  assert.deepEqual(shapeOf('a | b\n--- | ---\n1 | 2\n\nend'), ['a¦b / 1¦2', 'prose: end']);
});

test('a comment that starts in a paragraph cannot swallow the next one', () => {
  assert.deepEqual(shapeOf('a <!-- b\n\nc --> d'), ['prose: a <!-- b c --> d']);
});

test('each block has the headings above it', () => {
  const { blocks } = readBlocks('# T\n\n## **A**\n\n### B\n\n```\n# not one\n```\n\nC\n---\n\ntext');
  assert.deepEqual(blocks.find(({ kind }) => kind === 'fence').headings, ['T', 'A', 'B']);
  assert.deepEqual(blocks.at(-1).headings, ['T', 'C']);
});

test('says where it stopped in a text with too much markup', () => {
  assert.equal(readBlocks('# a\n'.repeat(LIMITS.transcriptMarks + 5)).unreadFrom, 4 * LIMITS.transcriptMarks);
});

test('a fence gives its whole info string, and indented code is a fence with none', () => {
  const fences = (text) => readBlocks(text).blocks.map(({ language, info, text }) => [language, info, text]);
  const text = '```JSON from=04-poll\n{}\n```\n\n``` from=none\na\n```\n\n    b\n    c\n';
  const expected = [
    ['json', 'JSON from=04-poll', '{}'],
    ['', 'from=none', 'a'],
    ['', '', '    b\n    c'],
  ];
  assert.deepEqual(fences(text), expected);
  assert.deepEqual(fences(flatten(text)).slice(0, 2), expected.slice(0, 2));
});

test('the blocks within a hidden element are comments, and give no passage', () => {
  const { blocks, passages } = readBlocks(`a\n\n<div style="display: none">\n\nb\n\n${TABLE}\n\n</div>\n\nc`);
  assert.ok(!blocks.some(({ kind }) => kind === 'table'));
  assert.deepEqual(
    passages.map(({ shown }) => shown),
    ['a', 'c'],
  );
});

test('a block may be longer than the part of the text that the parser is given at a time', () => {
  const many = (line) => `${line.padEnd(99)}\n`.repeat(4000);
  const text = `${many('- item')}\n~~~x\n${many('# not a heading')}~~~\n${TABLE}\n${many('| 3 | 4 |')}\n<!--\n${many('a')}-->\n${'word '.repeat(99_000)}end`;
  const { blocks, passages } = readBlocks(text);
  assert.deepEqual(
    blocks.map(({ kind }) => kind),
    ['prose', 'fence', 'table', 'comment', 'prose'],
  );
  assert.deepEqual([blocks[1].text.length, blocks[1].closed, blocks[2].rows.length], [399_999, true, 4001]);
  assert.deepEqual([passages.length, passages.at(-1).shown.length], [4001, 495_003]);
});

test('any text gives blocks that are in order and are slices of it', () => {
  const token = fc.constantFrom(
    '|',
    '---',
    '|---|',
    ' ',
    '\n',
    '```',
    '~~~',
    '`',
    '<!--',
    '-->',
    '## ',
    'a',
    '\\',
    '>',
    '\0',
  );
  const property = fc.property(fc.array(token, { maxLength: 60, size: 'max' }), (tokens) => {
    const text = tokens.join('');
    let last = 0;
    for (const block of readBlocks(text).blocks) {
      assert.ok(last <= block.start && block.start <= block.end);
      for (const span of [block, ...(block.rows?.flat() ?? [])])
        assert.equal(span.text, text.slice(span.start, span.end));
      last = block.start;
    }
  });
  fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('flattening a document of any blocks changes none of them', () => {
  const cell = fc.constantFrom('a', '**b**', '`c|d`', 'e \\| f', '20', 'g, h.');
  const table = fc
    .integer({ min: 2, max: 4 })
    .chain((width) =>
      fc
        .array(fc.array(cell, { minLength: width, maxLength: width }), { minLength: 2, maxLength: 4 })
        .map(([head, ...rows]) =>
          [head, head.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n'),
        ),
    );
  const other = fc.constantFrom(
    '## Two words',
    'Some `code`\nhere.',
    '```sh\na | b\n```',
    '~~~\n## x\n~~~',
    '<!-- c\n| d -->',
  );
  const property = fc.property(fc.array(fc.oneof(table, other), { maxLength: 8 }), (parts) => {
    const text = parts.join('\n\n');
    assert.deepEqual(shapeOf(flatten(text)), shapeOf(text));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
