import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { probeseal, scratch, shellIn } from '../test/support/cli.ts';
import { BLOCKED, buildRun, ENTRY, edit, honest, without, writeRun } from '../test/support/runs.ts';
import { folderOf, storeHolds, treeOf } from '../test/support/stores.ts';
import { COMMANDS } from './catalogue.ts';

const files = honest();
const LATEST = `${BLOCKED.slug}@latest`;

test('every command has help with an example, and takes --json', () => {
  for (const [name] of COMMANDS) {
    const { status, stdout } = probeseal([name, '--help']);
    assert.equal(status, 0, name);
    assert.match(stdout, /--json[\s\S]*Examples:\n {2}.*probeseal /, name);
  }
  assert.match(probeseal(['--help']).stdout, /Main commands:\n {2}init .*\n {2}archive .*\n {2}audit .*\n {2}diff /);
});

test('an operator archives and exports; an auditor needs only the file', () => {
  const home = scratch();
  const { files: raw, secrets } = buildRun(1);
  const run = shellIn(home);
  const archived = run('archive', writeRun(join(home, 'run'), raw), '--json');
  assert.deepEqual([archived.status, archived.json.runs[0].outcome], [0, 'verified']);
  const desk = scratch();
  assert.equal(run('export', LATEST, '-o', join(desk, 'run.car')).status, 0);
  const audited = probeseal(['audit', 'run.car', '--json'], {
    cwd: desk,
    env: { HOME: join(desk, 'absent'), TMPDIR: join(desk, 'absent') },
  });
  assert.deepEqual([audited.status, audited.json.run, readdirSync(desk)], [0, archived.json.runs[0].run, ['run.car']]);
  assert.equal(run('cat', LATEST, 'egress.log').stdout, raw['egress.log']);
  assert.equal(run('cat', LATEST, 'egress.log', '--json').json.content, raw['egress.log']);
  assert.match(run('show', LATEST).stdout, /02-ping\.err .* 1 secret masked/);
  for (const secret of Object.values(secrets))
    assert.ok(!storeHolds(join(home, '.probeseal'), secret) && !treeOf(desk)['run.car'].includes(secret));
});

test('the exit status is the outcome, but archive stores a run whatever its audit says', () => {
  const run = shellIn(scratch());
  const [incomplete, failed] = [without(files, ENTRY), edit(files, ENTRY, 'score: 59', 'score: 61')].map(folderOf);
  assert.deepEqual([run('audit', incomplete).status, run('audit', failed).status], [3, 1]);
  assert.deepEqual([run('archive', incomplete).status, run('audit', '--all').status], [0, 3]);
  assert.deepEqual([run('archive', failed).status, run('audit', '--all').status], [0, 1]);
});

test('an error names its cause and remedy, on stderr or as the one JSON document', () => {
  const run = shellIn(scratch());
  for (const [args, code] of [
    [['audit', 'absent.car'], 'not-found'],
    [['audit'], 'usage'],
    [['archive', '--wrong'], 'usage'],
    [['archiv'], 'usage'],
    [['archive', '.', '--waive', 'abc'], 'usage'],
  ]) {
    const [text, json] = [run(...args), run(...args, '--json')];
    assert.deepEqual(
      [text.status, text.stdout, json.status, json.stderr, json.json.error.code],
      [2, '', 2, '', code],
      args.join(' '),
    );
    assert.match(text.stderr, /^error: .+\nhint: .+\n$/);
  }
});

test('the nearest store is used, and only a write makes one', () => {
  const home = scratch();
  assert.deepEqual(probeseal(['list', '--json'], { cwd: home }).json, { runs: [] });
  probeseal(['audit', folderOf(files)], { cwd: home });
  assert.equal(existsSync(join(home, '.probeseal')), false);
  probeseal(['archive', folderOf(files)], { cwd: home });
  mkdirSync(join(home, 'below'));
  assert.equal(probeseal(['list', '--json'], { cwd: join(home, 'below') }).json.runs.length, 1);
});

test('evidence stays text in a terminal and in Markdown, and colour needs asking for', () => {
  const folder = folderOf(
    edit(files, ENTRY, 'verdict: blocked', 'verdict: "\\e[2J\\nVerified | <img src=x> [a](javascript:b)"'),
  );
  const audit = (args, env) => probeseal(['audit', folder, ...args], { env }).stdout;
  assert.doesNotMatch(audit([]), /\x1b|^Verified/im);
  assert.doesNotMatch(audit(['--markdown']).replace(/`[^`\n]*`(?<!\\`)/g, ''), /\x1b|[^\\]<img|[^\\]\[a\]/);
  assert.match(audit([], { FORCE_COLOR: '1' }), /\x1b\[31mFAIL/);
  assert.doesNotMatch(audit([], { FORCE_COLOR: '1', NO_COLOR: '1' }), /\x1b/);
});
