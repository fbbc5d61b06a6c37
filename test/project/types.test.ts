import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { PROJECT, scratch } from '../support/cli.ts';

test("the library's types compile for a user who has no types of Node's", () => {
  const compilerOptions = { strict: true, module: 'nodenext', target: 'es2023', types: [], noEmit: true };
  const config = join(scratch(), 'tsconfig.json');
  writeFileSync(config, JSON.stringify({ compilerOptions, files: [join(PROJECT, 'dist/types/index.d.ts')] }));
  const tsc = [join(PROJECT, 'node_modules/typescript/bin/tsc'), '-p', config, '--listFiles'];
  const { status, stdout } = spawnSync(process.execPath, tsc, { encoding: 'utf8' });
  assert.equal(status, 0, stdout);
  // In the checkout they are at hand, so a declaration that asked for them would pass unnoticed.
  assert.doesNotMatch(stdout, /@types[\\/]/);
});
