import assert from 'node:assert/strict';
import { test } from 'node:test';
import { readCurlOptions } from './curl-options.ts';

test("the user's last -D and -w are found, however they are written", () => {
  for (const args of [
    ['-D', 'h'],
    ['-Dh'],
    ['-sSD', 'h'],
    ['-sSLDh'],
    ['--dump-header=h'],
    ['-D', 'x', '--dump-header', 'h'],
  ]) {
    assert.equal(readCurlOptions(args).dumpHeader, 'h', args.join(' '));
  }
  assert.equal(readCurlOptions(['-sw', '%{http_code}']).writeOut, '%{http_code}');
});

test("another option's value is not taken for an option", () => {
  for (const args of [['-XDELETE'], ['-d', '-Dx'], ['--data-raw', '-Dx'], ['-Dx', '--next'], ['--', '-Dx']]) {
    assert.equal(readCurlOptions(args).dumpHeader, undefined, args.join(' '));
  }
});

test('more options go before a "--"', () => {
  assert.equal(readCurlOptions(['-s', '--', 'url']).end, 1);
  assert.equal(readCurlOptions(['-d', '--', 'url']).end, 3);
});
