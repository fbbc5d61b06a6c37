import assert from 'node:assert/strict';
import { test } from 'node:test';
import { commandLine } from './shell.ts';

test('a command is quoted only where a shell needs it, and stays on one line', () => {
  assert.equal(commandLine(['curl', '-H', 'A: b', '', "it's"]), `curl -H 'A: b' '' 'it'\\''s'`);
  assert.equal(commandLine(["a\n'\\\u202e"]), String.raw`$'a\n\'\\\xe2\x80\xae'`);
});

test("a secret's value is written as its variable, the longest first", () => {
  const secrets = { SHORT: 'ab', LONG: "ab'cd", EMPTY: '' };
  assert.equal(commandLine(["Key: ab'cd", 'ab', 'x=ab&y'], secrets), `'Key: '"$LONG" "$SHORT" x="$SHORT"'&y'`);
});
