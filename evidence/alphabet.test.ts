import assert from 'node:assert/strict';
import { test } from 'node:test';
import { isOrdinary, UnicodePattern } from './alphabet.ts';

const ORDINARY = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code)).filter(isOrdinary);

test('no ordinary character is hidden, but for tab and line feed', () => {
  const hidden = /[\p{C}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/u;
  assert.deepEqual(
    ORDINARY.filter((character) => hidden.test(character)),
    ['\t', '\n'],
  );
});

test('a property matches the same of every ordinary character, spelt out or not', () => {
  const text = ORDINARY.join('');
  for (const members of [String.raw`\p{L}`, String.raw`\p{M}`, String.raw`\p{So}`, String.raw`^\p{L}\p{M}\d`]) {
    for (const flags of ['g', 'gi']) {
      const pattern = new UnicodePattern(`[${members}]`, flags);
      assert.equal(pattern.for(text).unicode, false);
      assert.equal(pattern.replace(text, ''), text.replace(new RegExp(`[${members}]`, `${flags}u`), ''), members);
    }
  }
});

test('any other text is read in Unicode mode', () => {
  const words = new UnicodePattern(String.raw`[\p{L}\p{M}]+`, 'g');
  const found = (text) => Array.from(words.matchAll(text), ([word]) => word);
  assert.deepEqual(found('plain — words'), ['plain', 'words']);
  assert.deepEqual(found('cafe\u0301 — 𠮷田'), ['cafe\u0301', '𠮷田']);
});
