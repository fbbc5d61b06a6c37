// The program that cli/start/launch.ts compiles and calls: one function, with its dependencies inlined.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { BLOCKED, buildRun, COMPLETED, writeRun } from '../examples/synthetic-run.mjs';
import { root } from './files.mjs';

export async function buildProgram(options) {
  const outfile = `${root}/dist/cli/program.js`;
  const result = await build({
    ...options,
    entryPoints: ['cli/start/program.ts'],
    outfile,
    format: 'cjs',
    // SQLite is native. pkijs is a fifth of the program's text, and only a timestamp needs it.
    external: ['better-sqlite3', 'pkijs'],
    // The same source as ES modules, of which the unused parts can be left out.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    define: { 'import.meta.url': 'programPath' },
    // Names are kept, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 200,
    // Without templates there is no String.raw either, which the escapes below would change.
    supported: { 'dynamic-import': false, 'template-literal': false },
    banner: { js: '(function (require, programPath) {"use strict";' },
    footer: { js: '})' },
  });
  // esbuild escapes other characters in strings, but not in patterns or comments.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(outfile, readFileSync(outfile, 'utf8').replace(/[\x80-\uffff]/g, escaped));
  return result;
}

const TYPICAL_WORK = [
  'keygen -o index',
  'archive completed',
  `export ${COMPLETED.slug}@latest -o signed.car --sign index.key`,
  'export blocked -o unsigned.car --no-sign',
  'audit signed.car --key index.pub',
  'audit unsigned.car --json',
  'fsck',
];

/** V8 compiles a function when it is first called, so the cache is taken from real work. Each command adds to it. */
export function writeCodeCache() {
  const home = mkdtempSync(join(tmpdir(), 'probeseal-build-'));
  const env = { ...process.env, PROBESEAL_STORE: join(home, 'store') };
  try {
    writeRun(join(home, 'completed'), buildRun('completed', COMPLETED).files);
    writeRun(join(home, 'blocked'), buildRun('blocked', { ...BLOCKED, pages: 8 }).files);
    for (const line of TYPICAL_WORK) {
      // SQLite is not compiled yet where install scripts are put off, so a command may fail; the cache is then smaller.
      spawnSync(process.execPath, [`${root}/scripts/code-cache.mjs`, ...line.split(' ')], { cwd: home, env });
    }
  } finally {
    rmSync(home, { recursive: true });
  }
}
