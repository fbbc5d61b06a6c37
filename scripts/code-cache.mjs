// Runs the built command with these arguments, and then saves all that V8 has compiled, for cli/launch.ts to start from.
import { writeFileSync } from 'node:fs';

const { script } = await import('../dist/cli/probeseal.cjs');
process.on('exit', () =>
  writeFileSync(new URL('../dist/cli/program.js.cache', import.meta.url), script.createCachedData()),
);
