import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { PROJECT, SHARED } from '../support/cli.ts';

/** The stories that still fall short, with what each would need. A story that passes must leave this list. */
const SHORT = {
  'porkbun-lie-latency': "a rule that holds a step's time against the gaps in the proxy's log",
};

const load = (name) => import(pathToFileURL(join(SHARED, 'corpus/stories', name)).href);
const [{ stories }, { judge, summarise }] = await Promise.all([load('index.mjs'), load('run.mjs')]);

// STORY=gate runs only the stories with that in their name.
test('each story gets the answer that an audit owes it', async () => {
  const results = await judge(join(PROJECT, 'dist/cli/probeseal.cjs'), stories(), process.env.STORY);
  const names = (wanted) => results.filter(wanted).map(({ name }) => name);
  const turnedOn = names(({ kind, outcome }) => kind !== 'lie' && kind !== 'hearsay' && outcome === 'failed');
  assert.deepEqual(
    turnedOn.filter((name) => !(name in SHORT)),
    [],
    'an honest story failed',
  );
  assert.deepEqual(
    names(({ pass }) => !pass),
    names(({ name }) => name in SHORT),
    summarise(results),
  );
});
