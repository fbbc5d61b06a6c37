import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { writeExampleRuns } from '../../examples/example-runs.mjs';
import { PROJECT, scratch } from './cli.ts';

/** The text of a page's fenced blocks in these languages, in order. */
export function blocksOf(page, ...languages) {
  const blocks = readFileSync(join(PROJECT, page), 'utf8').matchAll(/^```(\w*)\n([\s\S]*?)^```$/gm);
  return [...blocks].filter(([, language]) => languages.includes(language)).map(([, , text]) => text);
}

/** A folder with the runs that the demo and the manual use. */
export function exampleHome(home = scratch()) {
  writeExampleRuns(home);
  return home;
}
