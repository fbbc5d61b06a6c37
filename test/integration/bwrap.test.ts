// A shell stands in for bubblewrap, to hold still two moments of its start that otherwise last microseconds.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { confine } from '../../recorder/sandbox/bwrap.ts';
import { scratch } from '../support/cli.ts';

function standIn(script) {
  const path = join(scratch(), 'bwrap');
  writeFileSync(path, `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  return confine(path, [], ['ignore', 'pipe', 'ignore'], {});
}

test('lets bubblewrap finish a report that it writes in pieces', async () => {
  const { ended } = standIn(`printf '{"child-pid": %s,' $$ >&3; sleep 0.3; printf '"net-namespace": 1}' >&3; exit 7`);
  assert.equal(await ended, 7);
});

test('kills a first process that bubblewrap left waiting', { timeout: 30_000 }, async () => {
  const { child, ended } = standIn(`sleep 60 3>&- & printf '{"child-pid": %s}' $! >&3; exit 1`);
  const [status] = await Promise.all([ended, once(child.stdout.resume(), 'end')]);
  assert.equal(status, 1);
});
