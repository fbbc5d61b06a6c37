#!/usr/bin/env node
/**
 * Starts the command, or a worker thread, from its one bundle. Compiling that is much of a short command's time, so the
 * build leaves V8's code cache beside it. Another version of V8 rejects the cache, and compiles as usual.
 */
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';

const filename = fileURLToPath(new URL('program.js', import.meta.url));
const cachedData = existsSync(`${filename}.cache`) ? readFileSync(`${filename}.cache`) : undefined;

/** The build takes the cache from this, once it has run. */
export const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });

script.runInThisContext()(createRequire(import.meta.url), import.meta.url);
