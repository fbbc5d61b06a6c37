import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { html, verbatim } from './html.ts';

test('strings are escaped, markup is kept, and nothing stands for nothing', () => {
  const items = ['<b>', html`<i>${`"'&`}</i>`, [0, false, null, undefined]];
  assert.equal(`${html`<p>${items}</p>`}`, '<p>&lt;b&gt;<i>&quot;&apos;&amp;</i>0</p>');
});

test('hidden characters are spelled out, and marked in verbatim text', () => {
  assert.equal(`${html`${'é\u202e\0\n😀'}`}`, 'é\\u{202e}\\u{0}\n😀');
  assert.equal(
    `${verbatim('\\u{200b}\u200b')}`.replace(/ title="[^"]*"/, ''),
    '\\u{200b}<mark class="unseen">\\u{200b}</mark>',
  );
});

test('no string can end an attribute or open a tag', () => {
  const text = fc.string({ unit: fc.oneof(fc.constantFrom(...`<>"'&`), fc.string({ unit: 'binary', maxLength: 1 })) });
  fc.assert(
    fc.property(text, (value) => !/[<>"'\p{Cf}]/u.test(`${html`${value}`}`)),
    { seed: 7 },
  );
});
