// The programs that cli/start/launch.ts compiles and calls. Each is one function, with its dependencies inlined.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { BLOCKED, buildRun, COMPLETED, writeRun } from '../examples/synthetic-run.mjs';
import { root } from './files.mjs';
import { loadOnFirstUse } from './load-on-first-use.mjs';

/** multiformats builds a table for each of its encodings unless the bundler is told that it may drop the unused. */
const dropUnusedBases = {
  name: 'drop-unused-bases',
  setup: ({ onLoad }) =>
    onLoad({ filter: /multiformats.*bases.base\d+\.js$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/= (?=(?:rfc4648|baseX)\()/g, '= /* @__PURE__ */ '),
    })),
};

async function buildProgram(name, options) {
  const outfile = `${root}/dist/cli/${name}.js`;
  const result = await build({
    ...options,
    entryPoints: [`cli/start/${name}.ts`],
    outfile,
    format: 'cjs',
    external: ['better-sqlite3'],
    // The same source as ES modules, of which the unused parts can be left out.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    // Lets `loadOnFirstUse` require a package of ES modules.
    conditions: ['module-sync'],
    define: { 'import.meta.url': 'programPath' },
    minifyWhitespace: true,
    minifySyntax: true,
    // The whole program keeps its names, since it is the one that prints stack traces.
    minifyIdentifiers: name === 'audit',
    lineLimit: 200,
    // Without templates there is no String.raw either, which the escapes below would change.
    supported: { 'dynamic-import': false, 'template-literal': false },
    plugins: [
      dropUnusedBases,
      loadOnFirstUse(['@ipld/dag-cbor', 'fflate/browser', 'node:child_process', 'node:module', 'node:v8']),
    ],
    banner: { js: '(function (require, programPath) {"use strict";' },
    footer: { js: '})' },
  });
  // esbuild escapes other characters in strings, but not in patterns or comments.
  const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(outfile, readFileSync(outfile, 'utf8').replace(/[\x80-\uffff]/g, escaped));
  return result;
}

export const buildPrograms = (options) => ['audit', 'program'].map((name) => buildProgram(name, options));

const TYPICAL_WORK = [
  'keygen -o index',
  'archive completed',
  `export ${COMPLETED.slug}@latest -o signed.car --sign index.key`,
  'export blocked -o unsigned.car --no-sign',
  'audit signed.car --key index.pub',
  'audit unsigned.car --json',
  'fsck',
];

/** V8 compiles a function when it is first called, so a cache is taken from real work. Each command adds to its program's. */
export function writeCodeCaches() {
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
