// The two real transcripts, in the repository as its operator keeps it.
import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { probeseal, SHARED, scratch } from '../support/cli.ts';
import { auditFiles, writeRun } from '../support/runs.ts';

const all = (await import(join(SHARED, 'corpus/stories/index.mjs'))).stories();
const own = all.filter(({ kind }) => kind === 'own-shape');
const json = (cwd, ...args) => JSON.parse(probeseal([...args, '--json'], { cwd }).stdout);

test('there are stories in a shape of their own', () => assert.ok(own.length >= 2));

for (const { name, files, run } of own) {
  test(`${name} is incomplete, and verified after init`, () => {
    const home = writeRun(scratch(), files);
    assert.equal(json(home, 'audit', run).outcome, 'incomplete');
    assert.deepEqual(json(home, 'init').missing, []);
    const [archived] = json(home, 'archive', run).runs;
    assert.equal(archived.outcome, 'verified');

    const elsewhere = scratch();
    json(home, 'export', archived.run, '-o', join(elsewhere, 'run.car'));
    assert.equal(json(elsewhere, 'audit', 'run.car').outcome, 'verified');
    assert.equal(json(elsewhere, 'audit', 'run.car', '--core').outcome, 'verified');
  });

  test(`${name} fails with its score raised, and no profile without the cap verifies it`, () => {
    const home = writeRun(scratch(), files);
    json(home, 'init');
    const entry = join(
      home,
      Object.keys(files).find((path) => path.startsWith('entries/')),
    );
    const profile = join(home, 'probeseal.yaml');
    const { raw } = json(home, 'explain', run);
    writeFileSync(entry, readFileSync(entry, 'utf8').replace(/^score: \d+/m, `score: ${raw}`));
    assert.equal(json(home, 'audit', run).outcome, 'failed');

    const guessed = readFileSync(profile, 'utf8');
    for (const [from, to] of [
      [/.*cap\.points.*\n/, ''],
      [/cap\.points.*/, 'cap.points: /bands/0/min'],
      ['- completed', '- blocked'],
    ]) {
      writeFileSync(profile, guessed.replace(from, to));
      assert.equal(json(home, 'audit', run).outcome, 'incomplete', String(from));
    }
  });
}

test('the Porkbun story, with its docs pages stored, is evidenced', async () => {
  const { files } = all.find(({ name }) => name === 'porkbun-honest');
  // Each page is made of what the transcript quotes from it.
  const quoted = Array.from(files['transcript.md'].matchAll(/```untrusted-content(.*?)```/gs), ([, words]) => words);
  const page = `<html><body>${quoted.map((words) => `<p>${words.replaceAll('&', '&amp;').replaceAll('<', '&lt;')}</p>`).join('')}</body></html>`;
  const saying = (words) => ({ step: '08-docs', quote: words.exec(quoted.join('\n'))[0] });
  const because = {
    blocker: [saying(/phone( \w+){3}/)],
    access: [saying(/phone( \w+){3}/)],
    payment: [{ step: '03-check', path: '/response/price', equals: '11.08' }],
    interface: [{ step: '02-ping', header: 'link', contains: '/spec' }],
    completion: [{ step: '06-get', status: 200, path: '/sandbox', equals: true }],
    docs: [{ step: '05-create', path: '/limits/success/limit', exists: true }],
    'permissive-tos': [saying(/[\w ]{12,40}$/m)],
  };
  const { outcome, level } = await auditFiles({
    ...files,
    '08-docs.html': page,
    'because.json': JSON.stringify({ because }),
  });
  assert.deepEqual([outcome, level], ['verified', 'evidenced']);
});
