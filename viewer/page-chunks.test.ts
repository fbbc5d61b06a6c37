import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createRandom } from '../test/support/runs.ts';
import { dataUrl } from './html.ts';
import { pageChunks } from './page-chunks.ts';

test('a page in chunks is the page that would be rendered whole', () => {
  const random = createRandom('chunks');
  const render = (carried) => `<p>é${carried.map(({ bytes }) => `<a href="${dataUrl('a/b', bytes)}">`).join('')}</p>`;
  for (const sizes of [[], [1], [3 * 2 ** 16, 500_000]]) {
    const carried = sizes.map((size) => ({ bytes: random.bytes(size) }));
    assert.ok(Buffer.concat([...pageChunks(carried, render)]).toString() === render(carried));
  }
});
