import assert from 'node:assert/strict';
import { test } from 'node:test';
import { probeseal } from '../../test/support/cli.ts';
import { honest, without } from '../../test/support/runs.ts';
import { folderOf } from '../../test/support/stores.ts';

test('`audit` gives the same from its own program as from the whole one, and V8 complains of no flag', () => {
  const folder = folderOf(without(honest(), 'rubric/v1.0.json'));
  for (const args of [
    ['audit', folder],
    ['audit', folder, '--json'],
    ['audit', '--help'],
  ]) {
    const [own, whole] = [{}, { PROBESEAL_DEBUG: '1' }].map((env) => probeseal(args, { env }));
    assert.deepEqual([own.status, own.stdout, own.stderr], [whole.status, whole.stdout, '']);
    assert.notEqual(own.stdout, '');
  }
});
