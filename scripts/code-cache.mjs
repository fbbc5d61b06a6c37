// Runs the built command with these arguments, and then saves all that V8 has compiled, for cli/launch.ts to start from.
import { writeFileSync } from 'node:fs';
import v8 from 'node:v8';

// A cache is good only under the flags that it was made with, and every command starts with V8's own.
v8.setFlagsFromString = () => {};

const { script } = await import('../dist/cli/probeseal.cjs');
process.on('exit', () =>
  writeFileSync(new URL('../dist/cli/program.js.cache', import.meta.url), script.createCachedData()),
);
