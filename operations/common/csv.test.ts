import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRandom } from '../../test/support/runs.ts';
import { encodeCsv } from './csv.ts';

test('numbers stay numbers, nothing is an empty cell, and separators are quoted', () => {
  assert.equal(
    encodeCsv([
      ['a', -3, null, undefined, true],
      ['x,y', 'say "no"'],
    ]),
    'a,-3,,,true\n"x,y","say ""no"""\n',
  );
});

test('text that would be a formula gets an apostrophe', () => {
  for (const text of ['=1+1', '+1', '-1', '@A1', '  =1', '＝1']) assert.equal(encodeCsv([[text]]), `'${text}\n`);
  assert.equal(encodeCsv([['a;=1', 'a-b', '\t=1', 'a\n=1']]), `"a;'=1",a-b,\\t=1,a\\n=1\n`);
});

test('no cell starts a formula or a new line, at whichever separator a spreadsheet splits', () => {
  const alphabet = [...'=+-@,;"\' \t\r\na1\u200b'];
  const random = createRandom(1);
  for (let round = 0; round < 2000; round++) {
    const cell = () => Array.from(random.bytes(5), (byte) => alphabet[byte % alphabet.length]).join('');
    const csv = encodeCsv([[cell(), cell()]]);
    assert.match(csv, /^[^\r\n\t]*\n$/);
    assert.doesNotMatch(csv, /(^|[,;])[ "]*[=+\-@]/);
  }
});
