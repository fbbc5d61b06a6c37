import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const readBuilt = (name: string): string =>
  readFileSync(createRequire(import.meta.url).resolve(`#dist/viewer/${name}`), 'utf8');

/** The text of the built script and of the one stylesheet. */
export const viewerAssets = (): { script: string; style: string } => ({
  script: readBuilt('viewer.js'),
  style: readBuilt('viewer.css'),
});

/** The script of a site's front page and histories. */
export const listsScript = (): string => readBuilt('site.js');
