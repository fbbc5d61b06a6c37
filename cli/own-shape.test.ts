// What users see of a run whose rubric is in the index's own shape.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, shellIn } from '../test/support/cli.ts';
import { honest, sha256, writeRun } from '../test/support/runs.ts';

const rubricWith = (ceiling) =>
  JSON.stringify({ title: 'ours', ceiling, axes: [{ id: 'docs', levels: [{ worth: 40, text: 'Good docs' }] }] });

const PROFILE = `rubrics:
  - in: rubric
    name: /title
    dimensions.name: /axes/*/id
    rungs.points: /axes/*/levels/*/worth
    rungs.label: /axes/*/levels/*/text
    cap.points: /ceiling
rules: { passed: [done] }
`;

const RUN = {
  'transcript.md': '# Probe transcript — acme\n',
  'rubric/v1.json': rubricWith(30),
  'entries/acme.yaml': `slug: acme\nverdict: stuck\ndimensions: { docs: 40 }\nscore: 30\nrubric: { sha256: "${sha256(rubricWith(30))}" }\n`,
};

const home = scratch();
const probeseal = shellIn(home);
const below = PROFILE.replace('[done]', '[done], cap: below');
writeRun(join(home, 'a'), { ...RUN, 'probeseal.yaml': PROFILE });
writeRun(join(home, 'b'), { ...RUN, 'probeseal.yaml': `# Reviewed.\n${PROFILE}` });
writeRun(join(home, 'plain'), honest());
writeRun(home, { 'mine.yaml': below, 'next.json': rubricWith(20) });

test("explain gives the profile's rules as the publisher's, or as the reader's own", () => {
  assert.match(probeseal('explain', 'a').stdout, /score 30\n.*publisher's own.*held to the cap/s);
  assert.match(probeseal('explain', 'a', '--profile', 'mine.yaml').stdout, /score 29\n.*your own.*one below the cap/s);
});

test('the page gives the recomputed score, and those rules', () => {
  probeseal('report', 'a', '-o', 'a.html');
  assert.match(
    readFileSync(join(home, 'a.html'), 'utf8'),
    /data-fact="score">30<.*<li>any other score is held to the cap/s,
  );
});

test('a changed profile is a change', () => {
  const [{ kind, from }, ...rest] = probeseal('diff', 'a', 'b', '--json').json.changes;
  assert.deepEqual([kind, from, rest], ['profile', sha256(PROFILE), []]);
});

test("rescore reads a rubric through each run's profile, and names a run that has none", () => {
  probeseal('archive', 'a', 'plain');
  const { rubric, runs } = probeseal('rescore', '--all', '--rubric', 'next.json', '--json').json;
  assert.deepEqual([rubric.title, runs[0].from, runs[0].to, runs[1].to], ['ours', 30, 20, null]);
  assert.match(runs[1].objections[0], /no profile/);
  const given = probeseal('rescore', '--all', '--rubric', 'next.json', '--profile', 'a/probeseal.yaml', '--json');
  assert.deepEqual([given.json.runs[0].to, given.json.runs[1].objections.length > 0], [20, true]);
  assert.doesNotMatch(given.json.runs[1].objections.join(), /no profile/);
  assert.equal(probeseal('rescore', 'plain', '--rubric', 'next.json', '--json').json.error.code, 'invalid');
});
