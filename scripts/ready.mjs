// Makes a checkout runnable: installs the dependencies if they are missing, and builds if a source is newer than the build.
import { spawnSync } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { filesUnder, root, SOURCE_FOLDERS } from './files.mjs';

function run(command, args) {
  const { status } = spawnSync(command, args, {
    cwd: root,
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
  if (status !== 0) process.exit(status ?? 1);
}

const modified = (path) => statSync(`${root}/${path}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (!existsSync(`${root}/node_modules/.package-lock.json`)) {
  console.error('Installing dependencies. SQLite may have to compile, which takes about two minutes.');
  run('npm', ['ci', '--include=dev']);
}

const sources = ['index.ts', 'package.json', ...[...SOURCE_FOLDERS, 'scripts'].flatMap(filesUnder)];
const built = modified('dist/THIRD-PARTY-LICENSES.txt'); // The build writes this file last.
if (sources.some((path) => !path.endsWith('.test.ts') && modified(path) > built)) run('node', ['scripts/build.mjs']);
