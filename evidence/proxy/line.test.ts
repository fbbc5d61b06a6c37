import assert from 'node:assert/strict';
import { test } from 'node:test';
import { OWN_LINE_SIGN, ownLineSigns } from './line.ts';

const SIGNS = [
  ...Array.from('0123456789', (digit) => `[1${digit}]:`),
  'tinyproxy',
  'Connect (file descriptor 4',
  'Request (file descriptor 4',
  'Established connection to host "',
  'Proxying refused on filtered ',
  'Refused CONNECT method on port ',
  'opensock: Could not ',
  ' TCP_MISS/200',
  ' UDP_HIT:',
  ' TAG_NONE/400',
  'mNONE/000',
];

test('the cues find each sign of a log that the pattern does, in either letter case', () => {
  const pattern = new RegExp(OWN_LINE_SIGN, 'i');
  for (const sign of SIGNS.flatMap((one) => [one, one.toLowerCase(), one.toUpperCase()])) {
    for (const text of [sign, `x${sign}`, `some words\n${sign} more`])
      assert.equal(ownLineSigns(text)[0]?.index, pattern.exec(text).index, text);
  }
  assert.deepEqual(ownLineSigns('{"tags":["tcp"],"none":[1], "note":"Established in 1990"}'), []);
});
