import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRandom } from '../test/support/runs.ts';
import { b64, redactAll } from '../test/support/secrets.ts';
import { CORE_BYTES } from './decode/windows.ts';

const g = createRandom('early copies');

test('a copy in the middle of a large file is masked, whether its secret comes before it, after it or in a later file', async () => {
  const [early, late, elsewhere] = [g.alnum(32), g.alnum(32), g.alnum(32)];
  const gap = 'nothing here\n'.repeat(CORE_BYTES / 12);
  const copiesOf = (value) => `saw ${value} and ${b64(`then ${value}`)}\n`;
  const log = (value, last = '') => [`api_key=${early}\n`, '', copiesOf(value), last].join(gap);
  for (const [value, files, masks] of [
    [early, { 'a.log': log(early) }, 3],
    [late, { 'a.log': log(late, `api_key=${late}\n`) }, 4],
    [elsewhere, { 'a.log': log(elsewhere), 'b.log': `api_key=${elsewhere}\n` }, 3],
  ]) {
    const [file] = await redactAll(files);
    assert.equal(file.masking.masks.length, masks);
    assert.ok(!file.text.includes(value));
  }
});
