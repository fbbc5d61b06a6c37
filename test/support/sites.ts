// A publisher with a site in a folder, and a store to pull it into.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pull } from '../../operations/pull.ts';
import { purgeFile } from '../../operations/purge.ts';
import { retractRun } from '../../operations/retract.ts';
import { publish } from '../../viewer/site/publish.ts';
import { scratch } from './cli.ts';
import { createPublisher } from './publisher.ts';

/** The files of a run that has a target and little else, for tests to which its audit does not matter. */
export const tiny = (seed, slug = 'quillbase') => ({
  'transcript.md': `# Probe transcript — ${slug}\n\nRun ${seed}.\n`,
});

/** A publisher's commands, aimed at the folder `site`. */
export function publishing(publisher, site = join(scratch(), 'site')) {
  const { store, sign, keys } = publisher;
  const mirror = join(scratch(), 'mirror');
  return {
    ...publisher,
    site,
    mirror,
    at: (path) => join(site, path),
    text: (path) => readFileSync(join(site, path), 'utf8'),
    publish: (options) => publish(site, { store, sign, ...options }),
    pull: (options) => pull(site, { store: mirror, keys, ...options }),
    retract: (run, options) => retractRun(run, { store, reason: 'judged on the wrong account', ...options }),
    purge: (run, path) => purgeFile(run, path, { store, reason: 'holds a cookie' }),
  };
}

export async function createSite(...runs) {
  const publisher = publishing(await createPublisher(...runs));
  return { ...publisher, first: await publisher.publish() };
}
