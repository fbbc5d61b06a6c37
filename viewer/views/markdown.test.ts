import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { html } from '../html.ts';
import { markdown } from './markdown.ts';
import { reflowFence, reflowProse } from './reflow.ts';

const draw = (text) => `${html`${markdown(text)}`}`;

test('ordinary Markdown is laid out', () => {
  assert.equal(
    draw('## A *b*\n\n3. `c`\n4. **d**\n\n> e'),
    '<h4>A <em>b</em></h4><ol start="3"><li><code>c</code></li><li><strong>d</strong></li></ol><blockquote><p>e</p></blockquote>',
  );
});

test('links, images, references and entities show as they were written', () => {
  assert.equal(draw('[a](b) ![c](d) &#x202e;\n\n[e]: f'), '<p>[a](b) ![c](d) &amp;#x202e;</p><p>[e]: f</p>');
});

test('no text gives an element that is not on the list', () => {
  const marks = [
    '<img src=x>',
    '<a href="',
    '[a](javascript:x)',
    '![',
    '](',
    '*',
    '`',
    '\n',
    '> ',
    '1. ',
    '# ',
    '~~',
    ' ',
  ];
  const allowed = /<\/?(?:p|h[34]|ul|ol(?: start="\d+")?|li|blockquote|em|strong|s|code|pre|br|hr)>/g;
  fc.assert(
    fc.property(
      fc.string({ unit: fc.constantFrom(...marks), maxLength: 40 }),
      (text) => !draw(text).replace(allowed, '').includes('<'),
    ),
    { seed: 7, numRuns: 300 },
  );
});

test('emphasis of any depth keeps its text', () => {
  assert.match(draw(`${'*'.repeat(20_000)}deep${'*'.repeat(20_000)}`), /^<p>(?:<strong>){32}deep<\/strong>/);
});

test('flattened prose gets its heading, quotation and list back', () => {
  assert.equal(
    draw(reflowProse('## 2. Sign-up — PASS (no Card) It says: > One and > two. Seen: - First. - Second. ---')),
    '<h4>2. Sign-up — PASS (no Card)</h4><p>It says:</p><blockquote><p>One and\ntwo.</p></blockquote><p>Seen:</p><ul><li>First.</li><li>Second.</li></ul>',
  );
});

test('reflowing changes only white space, even in a quotation that never ends', () => {
  for (const token of ['> ', '. > a', '. - a', '. 1. A', '(', '## a ']) {
    const text = token.repeat(3000);
    assert.ok(reflowProse(text).replace(/\s/g, '') === text.replace(/\s/g, ''), token);
  }
});

test('a flattened fence gets its lines back', () => {
  const lines = ['$ GET /a', '02-a http=200 time=1s size=7', 'content-type: a/b', '{"a":1}', '$ GET /b'];
  assert.equal(reflowFence(lines.join(' ')), lines.join('\n'));
});
