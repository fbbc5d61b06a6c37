import assert from 'node:assert/strict';
import { test } from 'node:test';
import { BECAUSE, citing } from '../../test/support/because.ts';
import { ENTRY, edit, honest, loadFiles, without } from '../../test/support/runs.ts';
import { auditRun } from '../../verifiers/audit.ts';
import { html } from '../html.ts';
import { fileView } from './file.ts';
import { fullView } from './full.ts';
import { shownRunsOf } from './shown-run.ts';

const draw = async (run, live = true) =>
  `${html`${fullView(shownRunsOf([{ run, report: await auditRun(run) }], live))}`}`;
const wordsOf = (markup) => markup.replace(/<[^>]*>/g, ' ').replace(/\s+/g, ' ');

test('each rung stands on its ladder, under the cap', async () => {
  const markup = await draw(await loadFiles(honest()));
  const given = [...markup.matchAll(/class="given"[^>]*><span>(\d+)/g)].map(([, points]) => Number(points));
  assert.deepEqual(given, [0, 20, 20, 8, 10]);
  assert.match(
    wordsOf(markup),
    /58 \+ 3 = 61, capped at 59 : the rubric allows at most 59 when the verdict is “blocked” 59 cap for this verdict: 59/,
  );
  assert.match(wordsOf(markup), /telemetry. quillbase. test 1 refused/);
});

test('a claim that differs stands beside the recomputed score, and links to its line only in the browser', async () => {
  const run = await loadFiles(edit(honest(), ENTRY, 'score: 59', 'score: 95'));
  assert.match(wordsOf(await draw(run)), /Audit failed .* Score, recomputed 59 \/ 100 Published as 95/);
  assert.match(await draw(run), /href="#run=\w+&amp;file=entries%2Fquillbase.yaml&amp;line=\d+/);
  assert.doesNotMatch(await draw(run, false), /href="#run=/);
});

test('with no rubric, no number is invented', async () => {
  const words = wordsOf(await draw(await loadFiles(without(honest(), 'rubric/v1.0.json'))));
  assert.match(words, /Score, recomputed unknown Published as 59 The rungs add up to 58/);
  assert.match(words, /permissive-tos [^?\d]*\?/);
});

test('a retraction stands above the outcome', async () => {
  const { id } = await loadFiles(honest());
  const corrections = [{ kind: 'retract', run: id, time: '2026-09-06T00:00:00Z', reason: 'wrong account' }];
  const words = wordsOf(await draw(await loadFiles(honest(), { attachments: { corrections } })));
  assert.match(words, /This run was retracted on 2026-09-06: “wrong account” Audit incomplete/);
});

test('no view shows what the run knows to be a secret', async () => {
  const words = ['quillbase', 'ping', 'prepaid', 'permissive', 'sms', 'access', 'notebook', 'blocked', 'unverified'];
  const secret = new RegExp(words.join('|'), 'gi');
  const run = { ...(await loadFiles(honest())), scrub: (text) => text.replace(secret, '…') };
  const files = run.files.map(({ path }) => fileView(run, { run: run.id, file: run.scrub(path) }, [run.id]));
  const shown = `${await draw(run)}${files.join('')}`.replace(/class="[^"]*"/g, '');
  assert.doesNotMatch(shown, /no file of this name/);
  assert.deepEqual(shown.match(secret), null);
});

test('each point opens on the bytes that it cites, as text, or says that it cites none', async () => {
  const files = edit(honest(), '03-check.json', '"11.08"', '"<i>11.08"');
  const markup = await draw(await loadFiles(citing({ payment: BECAUSE.payment, blocker: BECAUSE.blocker }, files)));
  assert.match(
    markup,
    /<details><summary>Evidence: 1 of 1 condition holds.*<mark class="cited">Claim the sandbox first.</s,
  );
  assert.match(
    markup,
    /<details open><summary>Evidence: 0 of 1 .*"cited">[^<]*&lt;i&gt;11.08.*href="#run=\w+&amp;file=03-check.json/s,
  );
  assert.equal(markup.match(/Cites no evidence/g).length, 5);
});
