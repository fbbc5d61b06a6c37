// Tests of one check, written as a table of runs.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { auditFiles, checkOf, ENTRY, edit, honest } from './runs.ts';

export const inEntry = (from, to, files = honest()) => edit(files, ENTRY, from, to);
export const inTranscript = (from, to, files = honest()) => edit(files, 'transcript.md', from, to);
export const appended = (text, files = honest()) => inTranscript(/$/, `\n${text.replaceAll('$', '$$$$')}\n`, files);

/** A file that the auditor brings. */
export const outside = (content, path = 'outside') => ({
  path,
  bytes: Buffer.from(typeof content === 'string' ? content : JSON.stringify(content)),
});

/** Each case is `[status and finding codes, files, options]`: "fail rung rung" expects exactly those two findings. */
export function testCheck(id, cases) {
  for (const [name, [expected, files, options]] of Object.entries(cases)) {
    test(`${id}: ${name}`, async () => {
      const { status, findings } = checkOf(await auditFiles(files, options), id);
      assert.equal([status, ...findings.map(({ code }) => code.replace(`${id}.`, ''))].join(' '), expected);
    });
  }
}
