import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { BECAUSE, citing } from '../test/support/because.ts';
import { scratch, shellIn } from '../test/support/cli.ts';
import { BLOCKED, honest, without, writeRun } from '../test/support/runs.ts';

const home = scratch();
const probeseal = shellIn(home);
const { docs, payment, ...fewer } = BECAUSE;
const STATED = "stated, on the operator's word: 2 rungs cite no evidence";
writeRun(join(home, 'cited'), citing());
writeRun(join(home, 'told'), citing(fewer, honest({ ...BLOCKED, day: 1 }, 2)));
writeRun(join(home, 'lost'), without(citing(), '06-balance.json'));
const archived = probeseal('archive', 'cited', 'told');
const levelsOf = ({ json }) => json.runs.map(({ level }) => level);

test('archive and show give the level, and what would raise it', () => {
  assert.match(archived.stdout, /; verified.*\n {2}level evidenced, on the probe's own files/);
  assert.ok(archived.stdout.includes(`\n  level ${STATED}\n`));
  assert.match(probeseal('show', 'quillbase@latest').stdout, new RegExp(`outcome +verified\nlevel +${STATED}\n`));
  assert.ok(probeseal('audit', 'told', '--markdown').stdout.includes("- Level: **stated**, on the operator's word"));
});

for (const command of [['list'], ['audit', '--all'], ['history', 'quillbase']]) {
  test(`${command[0]} has a column of levels, and says what they mean`, () => {
    const { stdout, stderr } = probeseal(...command);
    assert.match(stdout + stderr, /LEVEL.*\n.* evidenced.*\n.* stated[\s\S]*stated: on the operator's word/);
    assert.deepEqual(levelsOf(probeseal(...command, '--json')), ['evidenced', 'stated']);
  });
}

test('a site shows the level, and so does a pull of it', () => {
  probeseal('keygen', '-o', 'key');
  assert.deepEqual(levelsOf(probeseal('publish', 'site', '--sign', 'key.key', '--json')), ['evidenced', 'stated']);
  const read = (path) => readFileSync(join(home, 'site', path), 'utf8');
  const { runs } = JSON.parse(read('index.json'));
  assert.deepEqual(levelsOf({ json: { runs } }), ['evidenced', 'stated']);
  assert.match(read('index.html'), /verified<\/span> <span class="level"[^>]*>stated</);
  assert.match(read('targets/quillbase.html'), />evidenced</);
  assert.match(read(runs[1].page), /data-fact="level">stated<.*2 rungs cite no evidence/);
  assert.ok(probeseal('pull', 'site', '--key', 'key.pub', '--store', 'copy').stdout.includes(`level ${STATED}`));
});

test('a fall of level is a change and fails --fail-on level, but is no regression', () => {
  const { changes, from, to } = probeseal('diff', 'quillbase', '--json').json;
  assert.deepEqual(
    changes.map((change) => [change.kind, change.from, change.to]),
    [['level', 'evidenced', 'stated']],
  );
  assert.deepEqual([from.level, to.level, to.profile], ['evidenced', 'stated', null]);
  const fell = probeseal('diff', 'quillbase', '--fail-on', 'level');
  assert.equal(fell.status, 1);
  assert.match(fell.stdout, /level +evidenced → stated[\s\S]*the level fell from evidenced to stated/);
  assert.equal(probeseal('diff', 'quillbase', '--fail-on', 'regression').status, 0);
  assert.equal(probeseal('diff', 'told', 'cited', '--fail-on', 'level').status, 0);
});

test('a run that is not verified is below every level', () => {
  const { status, stdout } = probeseal('diff', 'cited', 'lost', '--fail-on', 'level');
  assert.equal(status, 1);
  assert.match(stdout, /the level fell from evidenced to none \(incomplete\)/);
});
