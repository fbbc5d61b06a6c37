import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { honest } from '../../test/support/runs.ts';
import { folderOf } from '../../test/support/stores.ts';
import { archive } from '../archive.ts';

const good = { ...honest(), 'extra.headers': 'HTTP/1.1 200 OK\r\n\r\n', 'extra.json': '{"a":1}' };
const transcript = Object.keys(good).find((path) => path.endsWith('.md'));
/** The entry no longer pins the transcript. */
const failing = { ...good, [transcript]: `${good[transcript]}\nA slip.\n` };

async function archivedInTurn(...runs) {
  const [store, results] = [join(scratch(), 'store'), []];
  for (const files of runs) results.push((await archive([folderOf(files)], { store })).runs[0]);
  return results;
}

test('archive says how to retract the failed run that a new transcript corrects', () => {
  const run = shellIn(scratch());
  const [failed] = run('archive', folderOf(failing), '--json').json.runs;
  assert.equal(failed.outcome, 'failed');
  const corrected = folderOf(good);
  const [, command] = /if this run corrects it: probeseal (.*)/.exec(run('archive', corrected).stdout);
  assert.ok(failed.run.startsWith(command.split(' ')[1]));
  assert.equal(run(...command.split(' ')).status, 0);
  assert.doesNotMatch(run('archive', corrected).stdout, /retract/);
});

test('a run corrects only an earlier one that is not verified, with the same step files and another transcript', async () => {
  const again = { ...failing, [transcript]: `${failing[transcript]}Another.\n` };
  const [first, second, third, firstAgain] = await archivedInTurn(failing, again, good, failing);
  assert.deepEqual([second.corrects, third.corrects, firstAgain.corrects], [[first.run], [second.run, first.run], []]);
  for (const runs of [
    [good, failing],
    [failing, { ...failing, 'notes.txt': 'A note.' }],
    [failing, { ...good, 'extra.json': '{"a":2}' }],
    [{ ...failing, '09-more.json': '{}' }, good],
  ]) {
    assert.deepEqual((await archivedInTurn(...runs))[1].corrects, []);
  }
});
