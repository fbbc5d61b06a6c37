import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanEnv, PROJECT, probeseal, scratch } from '../../test/support/cli.ts';
import { honest } from '../../test/support/runs.ts';
import { folderOf, stored } from '../../test/support/stores.ts';

const { store } = await stored(honest());

test('a file that is named as the store is refused, with no advice to remove it', () => {
  for (const args of [['list'], ['archive', folderOf(honest())]]) {
    const { status, stderr } = probeseal([...args, '--store', join(store, 'probeseal.db')]);
    assert.equal(status, 2);
    assert.match(stderr, /probeseal.db is a file, and a store is a folder\nhint: Name the folder/);
  }
});

test('an install whose SQLite is not built, or will not load, says how to build it', () => {
  const home = scratch();
  const sqlite = 'node_modules/better-sqlite3';
  for (const path of [
    'dist/cli',
    `${sqlite}/lib`,
    `${sqlite}/package.json`,
    'node_modules/bindings',
    'node_modules/file-uri-to-path',
  ]) {
    cpSync(join(PROJECT, path), join(home, path), { recursive: true });
  }
  function assertExplained() {
    const args = [join(home, 'dist/cli/probeseal.cjs'), 'list', '--json', '--store', store];
    const { status, stdout } = spawnSync(process.execPath, args, { env: cleanEnv(), encoding: 'utf8' });
    const { code, hint } = JSON.parse(stdout).error;
    assert.deepEqual([status, code], [2, 'missing-program']);
    assert.match(hint, /npm rebuild better-sqlite3/);
  }
  assertExplained();
  mkdirSync(join(home, sqlite, 'build/Release'), { recursive: true });
  writeFileSync(join(home, sqlite, 'build/Release/better_sqlite3.node'), 'built for another system');
  assertExplained();
});
