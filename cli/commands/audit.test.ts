import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, shellIn } from '../../test/support/cli.ts';
import { BLOCKED, ENTRY, edit, honest, writeRun } from '../../test/support/runs.ts';

const home = scratch();
const probeseal = shellIn(home);
const files = edit(honest({ ...BLOCKED, cites: true }), ENTRY, /^ {2}blocker:.*\n(?: {4}.*\n)*/m, '');
writeRun(join(home, 'run'), files);
probeseal('archive', 'run');
probeseal('keygen', '--output', 'index');
probeseal('publish', 'site', '--sign', 'index.key');
const index = JSON.parse(readFileSync(join(home, 'site/index.json'), 'utf8'));
const bundle = `site/${index.runs[0].bundle}`;

function against(content) {
  writeRun(home, { 'shown.json': JSON.stringify(content) });
  const { status, json } = probeseal('audit', bundle, '--published', 'shown.json', '--json');
  const codes = json.checks?.find(({ id }) => id === 'claims').findings.map(({ code }) => code);
  return [status, ...(codes ?? [json.error.code])].join(' ');
}
const withRow = (changes) => ({ ...index, runs: [{ ...index.runs[0], ...changes }] });

test('a level that falls short, and a dry run, name the keys that `because` lacks', () => {
  const remedy = /add \\?`blocker\\?` under \\?`because/;
  for (const form of [[], ['--verbose'], ['--markdown']]) {
    const { status, stdout } = probeseal('audit', bundle, '--require', 'evidenced', ...form);
    assert.deepEqual([status, remedy.test(stdout)], [3, true], stdout);
  }
  assert.match(probeseal('audit', 'run').stdout, remedy);
  assert.doesNotMatch(probeseal('audit', bundle).stdout, remedy);
});

test("--published takes a site's index.json, and compares the run's row", () => {
  assert.equal(probeseal('audit', bundle, '--published', 'site/index.json').status, 0);
  for (const changes of [{ score: 95 }, { verdict: 'completed' }, { blocker: null }, { rungs: { access: 25 } }])
    assert.equal(against(withRow(changes)), '1 claims.published', JSON.stringify(changes));
  assert.equal(against(withRow({ blocker: undefined, rungs: undefined })), '0');
  assert.equal(against({ ...index, runs: [] }), '3 claims.published-unlisted');
  const retraction = { time: '2026-09-06T00:00:00Z', reason: 'A bad probe.', supersededBy: null };
  assert.equal(against(withRow({ retraction })), '3 claims.published-retracted');
  assert.equal(against(withRow({ score: 'high' })), '2 invalid');
});

test('a file that is no entry is refused, and an entry that was cut down still fails', () => {
  for (const other of [JSON.parse(files['rubric/v1.0.json']), { name: 'a package' }, {}])
    assert.equal(against(other), '2 usage');
  assert.equal(probeseal('audit', bundle, '--entry', 'site/index.json').status, 2);
  assert.match(against({ slug: 'quillbase', score: 95 }), /^1 claims.published/);
});

test('the short report shows a quote that nothing confirms, and which gaps decide nothing', () => {
  writeRun(join(home, 'quoting'), { 'transcript.md': '# Probe transcript: x\n\n> Robots are most welcome\n' });
  const { stdout } = probeseal('audit', 'quoting');
  assert.match(stdout, /Quotes that no stored file confirms\n {2}transcript.md:3 +Robots are most welcome\n/);
  assert.match(stdout, /unchecked +timeline .*\(needed only for --strict\)\n/);
  assert.doesNotMatch(stdout, /unchecked +score .*--strict/);
});

test('cat names a file that lies in another folder', () => {
  assert.match(probeseal('cat', bundle, 'quillbase.yaml').stderr, /It has entries\/quillbase.yaml\./);
});
