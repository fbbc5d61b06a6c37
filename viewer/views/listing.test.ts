import assert from 'node:assert/strict';
import { test } from 'node:test';
import { TextFile } from '../../schema/text.ts';
import { listingOf } from './listing.ts';

function show(bytes, location, masks = [], scrub = (text) => text) {
  const listing = listingOf(new TextFile('a', Buffer.from(bytes)), masks, location, scrub);
  const markup = `${listing.lines}`;
  const text = markup.replaceAll('</span></div><div', '\n<div').replace(/<[^>]*>/g, '');
  return { ...listing, markup, text, spot: /id="spot">(?:<span>)?([^<]*)/.exec(markup)?.[1] };
}

test('a place is found by line or by byte, however the file was saved', () => {
  const text = 'één\r\ntwo\r\nthree\r\n';
  for (const encoding of ['utf8', 'utf16le']) {
    const bytes = Buffer.from(`\ufeff${text}`, encoding);
    assert.equal(show(bytes, { line: 2 }).spot, 'two');
    assert.equal(show(bytes, { line: 1, offset: bytes.indexOf('ree', 0, encoding) }).spot, 'three');
  }
});

test('in a long line, the words at the offset are marked', () => {
  const text = `${'é '.repeat(100_000)}here it is ${'x '.repeat(100_000)}`;
  const { spot, markup } = show(text, { line: 1, offset: 300_000 });
  assert.match(spot, /^here it is x/);
  assert.ok(markup.length < 100_000);
});

test('with a length, exactly those bytes are marked, across lines too', () => {
  assert.match(
    show('{"é":"11.08"}', { offset: 6, length: 7 }).markup,
    /:<mark class="cited">&quot;11.08&quot;<\/mark>}/,
  );
  assert.deepEqual(show('ab\ncd\nef', { offset: 1, length: 3 }).markup.match(/(?<="cited">)\w+/g), ['b', 'c']);
  assert.equal(show(`${'x'.repeat(999)}here${'x'.repeat(999)}`, { offset: 999, length: 4 }).spot, 'here');
});

test('masks are marked where the manifest puts them, and nowhere else', () => {
  const { markup } = show('é [gone] [gone]', {}, [{ offset: 10, length: 6, replaces: 40, rule: 'key' }]);
  assert.match(markup, /é \[gone\] <mark class="masked" title="key: 40 bytes were removed">\[gone\]<\/mark>/);
});

test('a live secret is scrubbed, and the place is still found', () => {
  const { text, spot } = show('a long-secret\nb\nc', { line: 2 }, [], (raw) => raw.replace('long-secret', '*'));
  assert.deepEqual([text, spot], ['a *\nb\nc', 'b']);
});

test('the parts of a file add up to it, and lead back to its start', () => {
  const wholes = ['line\n'.repeat(5000), `x${'😀'.repeat(60_000)}`, `a\n${'b'.repeat(120_000)}\nc`, '\n'.repeat(4000)];
  for (const whole of wholes) {
    const parts = [show(whole, {})];
    while (parts.at(-1).later !== undefined) parts.push(show(whole, { from: parts.at(-1).later }));
    assert.ok(parts.length > 1 && parts.length < 9);
    assert.ok(
      parts
        .map(({ text }) => text)
        .join('')
        .replaceAll('\n', '') === whole.replaceAll('\n', ''),
    );
    let turns = 0;
    for (let part = parts.at(-1); part.earlier !== undefined; part = show(whole, { from: part.earlier }))
      assert.ok(turns++ < 20);
  }
});
