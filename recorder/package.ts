import { createRequire } from 'node:module';
import { join } from 'node:path';

/** Where a file of the installed package lies. */
export const packageFile = (path: string): string =>
  join(createRequire(import.meta.url).resolve('#dist/cli/probeseal.cjs'), '../../..', path);
