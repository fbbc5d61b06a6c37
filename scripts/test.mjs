// Runs the tests at or below the given paths; with none, those that need nothing but this checkout.
import { spawnSync } from 'node:child_process';
import { availableParallelism } from 'node:os';
import { filesUnder, root, SOURCE_FOLDERS } from './files.mjs';

const paths = process.argv.length > 2 ? process.argv.slice(2) : [...SOURCE_FOLDERS, 'test/project'];
const files = paths.flatMap(filesUnder).filter((path) => path.endsWith('.test.ts'));
if (files.length === 0) throw new Error(`no tests under ${paths.join(', ')}`);

const flags = ['--import', 'tsx', '--test', '--test-reporter=spec', `--test-concurrency=${availableParallelism()}`];
process.exit(spawnSync(process.execPath, [...flags, ...files], { cwd: root, stdio: 'inherit' }).status ?? 1);
