import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { escapeHiddenInJson, showHidden } from '../evidence/hidden.ts';
import { sha256 } from '../test/support/runs.ts';
import { explainResave } from '../verifiers/core/resave.ts';
import { isText, TextFile } from './text.ts';

const FORMS = {
  plain: (text) => Buffer.from(text),
  marked: (text) => Buffer.from(`\ufeff${text}`),
  crlf: (text) => Buffer.from(text.replaceAll('\n', '\r\n')),
  'little-endian': (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  'big-endian': (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
};

const texts = fc.string({
  unit: fc.constantFrom('a', 'word ', 'long '.repeat(20), '\t', '\n', 'é', '→', '😀'),
  maxLength: 400,
  size: 'max',
});

test('every saved form reads as the same text, and a place is the byte at which the rest starts', () => {
  const property = fc.property(texts, texts, fc.constantFrom(...Object.values(FORMS)), (before, after, save) => {
    const file = new TextFile('f', save(before + after));
    assert.equal(file.text, before + after);
    assert.deepEqual(file.place(before.length), {
      file: 'f',
      line: before.split('\n').length,
      offset: save(before).length,
    });
  });
  fc.assert(property, { seed: 1 });
});

test('an invalid byte spoils only itself, and a zero character shows that a file is no text', () => {
  assert.equal(isText(FORMS['big-endian']('slug: café')), true);
  assert.equal(new TextFile('f', Buffer.concat([Buffer.from('é →'), Buffer.of(0xff)])).text, 'é →\ufffd');
  assert.equal(isText(Buffer.of(0x89, 0x50, 0x4e, 0x47, 0, 0, 0, 13)), false);
});

test('a pin that fails only through saving is explained', () => {
  const text = 'one\ntwo\n';
  assert.equal(explainResave(FORMS.crlf(text), sha256(text)), 'its line ends were converted to CRLF');
  assert.equal(explainResave(FORMS.plain(text), sha256(FORMS.crlf(text))), 'its line ends were converted to LF');
  assert.equal(explainResave(FORMS.marked(text), sha256(text)), 'a byte order mark was added');
  assert.equal(explainResave(FORMS.plain('one\ntwo'), sha256(text)), 'a final line end was removed');
  assert.match(explainResave(FORMS['big-endian'](text), sha256(text)), /UTF-16BE/);
  assert.equal(explainResave(FORMS.plain('one\nthree\n'), sha256(text)), undefined);
});

test('hidden characters are spelled out, and JSON keeps its value', () => {
  const hostile = '\x1b[2J\u202e\u009b\u{e0041}\n';
  assert.equal(showHidden(hostile), '\\u{1b}[2J\\u{202e}\\u{9b}\\u{e0041}\\n');
  const json = escapeHiddenInJson(JSON.stringify({ hostile }, null, 2));
  assert.match(json, /^[\n -~]+$/);
  assert.deepEqual(JSON.parse(json), { hostile });
});
