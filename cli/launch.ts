#!/usr/bin/env node
/**
 * Starts the command, or a worker thread, from its one bundle. Compiling that is much of a short command's time, so the
 * build leaves V8's code cache beside it. Another version of V8 rejects the cache, and compiles as usual.
 * This file is built as CommonJS, since starting Node's loader of ES modules takes a fifth as long as starting Node.
 */
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';

const filename = join(__dirname, 'program.js');
const cachedData = existsSync(`${filename}.cache`) ? readFileSync(`${filename}.cache`) : undefined;

/** The build takes the cache from this, once it has run. The bundle is ASCII, so it needs no decoding. */
export const script = new Script(readFileSync(filename, 'latin1'), { filename, cachedData });

script.runInThisContext()(require, pathToFileURL(filename).href);
