import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { filesUnder, root } from '../../scripts/files.mjs';
import { html } from '../html.ts';
import { inPageTerms, namesFlag, remedy } from './advice.ts';

test('no summary or detail that a page can show names a flag', () => {
  const sources = filesUnder('verifiers').filter((path) => /(?<!\.test)\.ts$/.test(path));
  const said = sources.flatMap((path) => {
    const calls = readFileSync(`${root}/${path}`, 'utf8').matchAll(
      /\.(?:unchecked|pass|notApplicable|detail)\(\s*(['`])(.*)\1,?\s*\)/g,
    );
    return Array.from(calls, ([, , words]) => words);
  });
  assert.ok(said.filter(namesFlag).length > 5);
  // Only an audit that was given --since says so, and a page is never given one.
  assert.deepEqual(
    said.map(inPageTerms).filter((words) => namesFlag(words) && !words.endsWith('with --since')),
    [],
  );
});

test('a remedy is put in the terms of the page, or is marked as one for the command', () => {
  assert.equal(remedy('Get the other one, and repeat --key.'), 'Get the other one, and give this page that key too.');
  assert.equal(
    remedy('Ask for a bundle from "probeseal export --sign".'),
    'Ask for a bundle from "probeseal export --sign".',
  );
  assert.match(
    `${html`${remedy('Pass it with --rubric FILE.')}`}`,
    /<summary>This takes the probeseal command.*--rubric FILE/,
  );
});

test('a flag that the evidence quotes is left as it is', () => {
  assert.equal(inPageTerms('the step ran curl --key a.pem'), 'the step ran curl --key a.pem');
});
