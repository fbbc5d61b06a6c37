#!/usr/bin/env node
/**
 * Starts a command, or a worker thread, from the bundled program. Compiling that is much of a short command's time, so
 * the build leaves V8's code cache beside it. Another version of V8 rejects the cache, and compiles as usual.
 * This file is built as CommonJS, since starting Node's loader of ES modules takes a fifth as long as starting Node.
 */
import { existsSync, readFileSync } from 'node:fs';
import { Script } from 'node:vm';

export const filename = `${__dirname}/program.js`;
const cachedData = existsSync(`${filename}.cache`) ? readFileSync(`${filename}.cache`) : undefined;

/** The build takes the cache from this, once it has run. The program is ASCII, so it needs no decoding. */
export const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

script.runInThisContext()(require, filename);
