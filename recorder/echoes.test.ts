import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { scratch } from '../test/support/cli.ts';
import { createRandom, writeRun } from '../test/support/runs.ts';
import { findEchoes } from './echoes.ts';

test('a secret that the evidence repeats is named, in whatever encoding', async () => {
  const random = createRandom('echoes');
  const names = ['PLAIN', 'IN_URL', 'IN_JSON', 'IN_BASE64', 'PACKED', 'UNSAID'];
  const secrets = Object.fromEntries(names.map((name) => [name, `${random.alnum(12)}/"+${random.alnum(12)}`]));
  const folder = writeRun(scratch(), {
    '01-a.out': `you sent ${secrets.PLAIN}`,
    '02-b.headers': `location: /next?from=${encodeURIComponent(secrets.IN_URL)}`,
    '03-c.out': JSON.stringify({ sent: secrets.IN_JSON }),
    '04-d.out': btoa(`user:${secrets.IN_BASE64}`),
    '05-e.body': gzipSync(secrets.PACKED),
  });
  assert.deepEqual(await findEchoes(folder, { ...secrets, EMPTY: '' }), names.slice(0, -1));
});
