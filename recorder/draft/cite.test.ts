import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { audit } from '../../operations/audit.ts';
import { scratch } from '../../test/support/cli.ts';
import { ENTRY, edit, honest, loadFiles, writeRun } from '../../test/support/runs.ts';
import { saveAs } from '../../test/support/saved-forms.ts';
import { checkQuotes } from '../../verifiers/quotes.ts';
import { cite } from './cite.ts';
import { draft } from './draft.ts';

const fence = (text, info = '') => `\`\`\`${info}\n${text}\n\`\`\``;
const MORE = [
  ...['The page:', fence('Robots are welcome here.', 'untrusted-content')],
  ...['And:', fence('"status":"SUCCESS"'), 'Also:', fence('Nothing has these words.')],
  ...['Indented:', '    Robots are welcome here.'],
];
const FILES = {
  ...edit(honest(), 'transcript.md', '## 9.', `## 8. More\n\n${MORE.join('\n\n')}\n\n## 9.`),
  'saved pages/faq.txt': 'Robots are welcome here.\n',
};
const read = (folder, path = 'transcript.md') => readFileSync(join(folder, path));

test('a fence is cited where its source is plain, and the entry pins the transcript again', async () => {
  const folder = writeRun(scratch(), FILES);
  const { cited, left, entry } = await cite(folder);
  assert.deepEqual(cited.map(({ source }) => source).slice(-2), ['06-balance', 'saved pages/faq.txt']);
  assert.deepEqual(
    left.map(({ reason }) => reason),
    ['several files have it', 'not all of it is in a stored file', 'it is indented, with no fence to cite in'],
  );
  const text = String(read(folder));
  assert.ok(text.includes('```untrusted-content from="saved pages/faq.txt"\n'));
  assert.equal(text.replace(/(?:text)? from=.*/g, ''), FILES['transcript.md']);
  assert.deepEqual([entry, (await audit(folder)).outcome], [join(folder, ENTRY), 'verified']);
  assert.deepEqual([(await cite(folder)).cited, String(read(folder))], [[], text]);
});

for (const form of ['CRLF', 'UTF-16LE', 'flattened', 'tilde fences', 'upper-case digests']) {
  test(`a transcript saved with ${form} is cited, and still verifies`, async () => {
    const folder = writeRun(scratch(), saveAs(honest(), [form]));
    const { cited, left } = await cite(folder);
    assert.deepEqual([cited.length, left, (await audit(folder)).outcome], [6, [], 'verified']);
  });
}

test("an entry's pin of another transcript is left as it is", async () => {
  const folder = writeRun(scratch(), { ...honest(), 'transcript.md': FILES['transcript.md'] });
  const { entry, notes } = await cite(folder);
  assert.deepEqual([entry, String(read(folder, ENTRY))], [null, honest()[ENTRY]]);
  assert.match(notes[0], /pins another transcript/);
});

test('a folder with no transcript is refused', async () => {
  await assert.rejects(cite(writeRun(scratch(), { '01-a.json': '{}' })), { code: 'not-found' });
});

const LAYOUTS = [
  ([a, b, c]) => JSON.stringify({ id: a, list: [b, { note: `see (${c})` }] }),
  ([a, b, c]) => JSON.stringify([{ n: a }, { n: b, m: [[c]] }], null, 2),
  (values) => values.map((value) => JSON.stringify({ v: value })).join('\n'),
  (values) =>
    values.map((value) => `event: tick\ndata: ${JSON.stringify({ text: JSON.stringify({ value }) })}\n`).join('\n'),
  ([a, b, c]) => `<?xml version="1.0"?>\n<r kind="${a}"><cost>${b}</cost><!-- ${c} --></r>`,
  ([a, b, c]) => `name,size,time\n${a},${b},${c}`,
  ([a, b, c]) => `<html><title>${a}</title><p>It is <b>${b}</b><br>and ${c}.</html>`,
  ([a, b, c]) => `# ${a}\n\n- [${b}](https://a.test)\n\nIt ended (${c})`,
  ([a, b, c]) => `Loading ${a}... done\nstatus: ${b}\nGET /x  # ${c}`,
  ([a, b, c]) => `[main]\nplan = '${a}'\n\n${b}\n\t${c}`,
];

test('changing any one value in a quote that draft wrote, to one that its source lacks, fails the run', async () => {
  const word = fc.stringMatching(/^q[a-w]{3,8}$/);
  const value = fc.oneof(
    word,
    fc.integer({ min: 1000, max: 99_999 }),
    fc.nat(999).map((cents) => cents + 0.25),
  );
  const property = fc.asyncProperty(
    fc.nat(LAYOUTS.length - 1),
    fc.uniqueArray(value, { minLength: 4, maxLength: 4 }),
    fc.nat(2),
    async (layout, [other, ...values], changed) => {
      const [body, forged] = [values, values.with(changed, other)].map(LAYOUTS[layout]);
      const files = { '01-get.step': '$ curl https://a.test\n01-get http=200 exit=0\n', '01-get.body': body };
      const folder = writeRun(scratch(), files);
      await draft(folder, { target: 'acme' });
      const transcript = String(read(folder));
      const statusOf = async (text) => checkQuotes(await loadFiles({ ...files, 'transcript.md': text })).status;
      const lie = transcript.replace(body.trimEnd(), forged.trimEnd());
      assert.deepEqual([await statusOf(transcript), await statusOf(lie)], ['pass', 'fail'], `${body}\n${forged}`);
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 150, endOnFailure: true });
});
