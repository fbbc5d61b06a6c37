import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { cpSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { before, describe, test } from 'node:test';
import { promisify } from 'node:util';
import { cleanEnv, PROJECT, scratch } from '../support/cli.ts';
import { blocksOf, exampleHome } from '../support/docs.ts';

/** As from a user's shell, and not from within `npm run`. */
const env = Object.fromEntries(
  Object.entries(cleanEnv()).filter(([name]) => !/^npm_(?!config_)|^npm_config_local/i.test(name)),
);
const run = async (cwd, program, ...args) =>
  (await promisify(execFile)(program, args, { cwd, env, maxBuffer: 2 ** 26 })).stdout;

/** A repository of the files as they are now, committed or not. Packing builds, and other tests are using dist/. */
const repository = scratch();

async function assertInstalls(spec) {
  const home = exampleHome();
  writeFileSync(join(home, 'package.json'), '{ "type": "module", "private": true }');
  await run(home, 'npm', 'install', spec);

  const probeseal = (...args) => run(home, join(home, 'node_modules/.bin/probeseal'), ...args);
  // Enough runs to need a worker thread.
  await probeseal('archive', ...Array(40).fill('runs/september'), '--store', 'store');
  assert.equal(JSON.parse(await probeseal('audit', '--all', '--json', '--store', 'store')).outcome, 'verified');
  await probeseal('report', 'runs/september', '-o', 'report.html');
  await run(home, process.execPath, '-e', "require('probeseal/schemas/entry.schema.json')", '--input-type=commonjs');

  const [example] = blocksOf('docs/library.md', 'ts');
  writeFileSync(join(home, 'example.ts'), `${example}\n// @ts-expect-error The report is typed.\nreport.misspelt;\n`);
  const options = { strict: true, module: 'nodenext', target: 'es2023', types: [], skipLibCheck: false };
  writeFileSync(join(home, 'tsconfig.json'), JSON.stringify({ compilerOptions: options, files: ['example.ts'] }));
  await run(home, process.execPath, join(PROJECT, 'node_modules/typescript/bin/tsc'));
  const expected = [...example.matchAll(/; \/\/ (.*)/g)].map(([, printed]) => printed);
  assert.deepEqual((await run(home, process.execPath, 'example.js')).trimEnd().split('\n'), expected);
}

describe("outside the checkout, the command works and the manual's example compiles and runs", {
  concurrency: 2,
}, () => {
  before(async () => {
    const paths = (await run(PROJECT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard')).split(
      '\0',
    );
    for (const path of paths.filter((path) => path && existsSync(join(PROJECT, path))))
      cpSync(join(PROJECT, path), join(repository, path));
    await run(repository, 'git', 'init');
    await run(repository, 'git', 'add', '--all');
    await run(repository, 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'test');
  });

  test('from a tarball', async () => {
    await run(repository, 'npm', 'ci', '--ignore-scripts');
    await run(repository, 'npm', 'pack');
    await assertInstalls(
      join(
        repository,
        readdirSync(repository).find((name) => name.endsWith('.tgz')),
      ),
    );
  });

  test('from a git URL', () => assertInstalls(`git+file://${repository}`));
});
