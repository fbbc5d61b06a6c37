import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createPublisher } from '../../test/support/publisher.ts';

const { cli, runs } = await createPublisher(1, 2);
const retracted = cli('retract', runs[0], '--reason', 'wrong \x1b[31maccount', '--superseded-by', runs[1]);
const purged = cli('purge', runs[0], 'rubric/v1.0.json', '--reason', 'a private draft');

test('retract says what it logged, as plain text', () => {
  assert.equal(retracted.status, 0);
  assert.ok(retracted.stdout.startsWith(`retracted ${runs[0]} (log entry 2)\n  reason: wrong \\u{1b}[31maccount\n`));
});

test('purge says what else shared the bytes, that the digest survives, and what is beyond reach', () => {
  assert.equal(purged.status, 0);
  for (const text of [`${runs[1].slice(0, 18)}  rubric/v1.0.json`, 'digest survive', 'same secret', 'beyond reach']) {
    assert.ok(purged.stdout.includes(text), text);
  }
});

test('log lists every event in order, or those that concern one run', () => {
  const { size, entries } = cli('log', '--json').json;
  assert.equal(size, 4);
  assert.deepEqual(
    entries.map(({ index, kind, run, target }) => [index, kind, runs.indexOf(run), target]),
    [
      [0, 'archive', 0, 'quillbase'],
      [1, 'archive', 1, 'quillbase'],
      [2, 'retract', 0, 'quillbase'],
      [3, 'purge', 0, 'quillbase'],
    ],
  );
  assert.match(
    cli('log', runs[1]).stdout,
    /^INDEX.*\n +1 .* archive .*\n +3 .* purge .* a private draft \(sha256 .*\n\nprobeseal\/\w+: 4 entries/,
  );
});
