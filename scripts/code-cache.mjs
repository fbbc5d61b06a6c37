// Runs the built command with these arguments, and then saves all that V8 has compiled, for cli/start/launch.ts to start from.
import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import v8 from 'node:v8';

// A cache is good only under the flags that it was made with, and every command starts with V8's own.
v8.setFlagsFromString = () => {};

const { filename, script } = createRequire(import.meta.url)('../dist/cli/probeseal.cjs');
process.on('exit', () => writeFileSync(`${filename}.cache`, script.createCachedData()));
