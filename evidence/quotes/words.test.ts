import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { blankGaps } from './gaps.ts';
import { piecesOf } from './pieces.ts';
import { unescaped, withoutMarkup, wordsOf } from './words.ts';

const read = (text) => wordsOf(withoutMarkup(unescaped(text)));

test('escapes, entities, markup, letter case and the spelling of a number do not count', () => {
  for (const [one, other] of [
    ['Café & bar', 'caf\\u00e9 &amp; BAR'],
    ['cafe\u0301', 'caf&eacute;'],
    ['one two', 'one\\ntwo'],
    ['a b', 'a%20b'],
    ['it’s **free**', "it's <b>free</b><script>x()</script>"],
    ['the guide', 'the [guide](https://a.test/g)'],
    ['9 0.5 100', '9.00 0.50 100.0'],
    ['\x1b[32mok\x1b[0m', 'o\u00adk'],
  ]) {
    assert.deepEqual(read(one), read(other), other);
  }
});

test('a sign, a decimal point and the zeros of a version do', () => {
  for (const [one, other] of [
    ['-5', '5'],
    ['1.5', '1 5'],
    ['10', '1'],
    ['1.10.0', '1.1.0'],
  ]) {
    assert.notDeepEqual(read(one), read(other), one);
  }
});

test('no rewriting moves a character, and every piece lies within its quote', () => {
  const marks = [
    '…',
    '...',
    '[redacted]',
    '\\u00e9',
    '&amp;',
    '<a>',
    '</a>',
    '"k":',
    'k=',
    '# ',
    ' (x)',
    '***',
    'ab',
    '1.0',
  ];
  const unit = fc.constantFrom(...marks, ...'{}[]"\',:\\\n <>%&;é禁'.split(''));
  const property = fc.property(fc.string({ unit, maxLength: 40 }), (text) => {
    const blanked = blankGaps(text, () => false);
    for (const { length } of [unescaped(text), withoutMarkup(text), blanked]) assert.equal(length, text.length);
    for (const { start, end } of piecesOf(blanked)) assert.ok(start >= 0 && start < end && end <= text.length);
  });
  fc.assert(property, { seed: 5, numRuns: 2000 });
});
