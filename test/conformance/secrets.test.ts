import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { probeseal, SHARED, scratch } from '../support/cli.ts';
import { errorsOf, redactAll } from '../support/secrets.ts';

const CORPUS = join(SHARED, 'corpus');
const generate = (script, ...args) => execFileSync(process.execPath, [join(CORPUS, 'secrets', script), ...args]);

for (const seed of ['1', '2', '3', '4', '5']) {
  test(`open corpus, seed ${seed}: recall of 98% or more, false alarms of 1% or less, and every leak masked`, async () => {
    const folder = scratch();
    generate('make-corpus.mjs', folder, '--seed', seed, '--set', 'open');
    const labels = JSON.parse(readFileSync(join(folder, 'labels.json'), 'utf8'));
    const { findings } = probeseal(['scan', join(folder, 'cases'), '--json']).json;
    const flagged = new Set(findings.filter(({ severity }) => severity === 'error').map(({ file }) => basename(file)));
    const leaks = labels.filter(({ leak }) => leak);
    const wrong = (leak) => labels.filter((label) => label.leak === leak && flagged.has(basename(label.file)) !== leak);
    assert.ok(wrong(true).length <= 0.02 * leaks.length, JSON.stringify(wrong(true)));
    assert.ok(wrong(false).length <= 0.01 * (labels.length - leaks.length), JSON.stringify(wrong(false)));

    for (const { file, kind, secret } of leaks.filter(({ file }) => flagged.has(basename(file)))) {
      const [stored] = await redactAll({ file: readFileSync(join(folder, file)) });
      if (stored.kind === 'withheld') assert.equal(kind, 'compressed');
      else assert.deepEqual([errorsOf(stored.bytes), stored.text.includes(secret)], [[], false], file);
    }
  });
}

test('the real transcripts have one warning each, and no error', () => {
  const { status, json } = probeseal(['scan', join(CORPUS, 'transcripts'), '--json']);
  const found = json.findings.map(({ file, severity, rule }) => `${basename(file)} ${severity} ${rule}`);
  assert.deepEqual([status, found], [0, ['porkbun.md warning public-ip', 'stripe.md warning partial-key']]);
});

test('the bulk text has no finding', () => {
  const folder = scratch();
  generate('make-bulk.mjs', folder);
  const { status, json } = probeseal(['scan', folder, '--json']);
  assert.deepEqual([status, json.files, json.findings, json.unscanned], [0, 50, [], []]);
});

test("every copy of the key in curl's trace is masked, in clear and in base64", () => {
  const { stdout } = probeseal(['redact', join(CORPUS, 'curl/v-proxy-h2-basic.txt')]);
  assert.doesNotMatch(stdout, /FAKE_|RkFLRV9/);
  assert.equal(stdout.match(/with user '…\[redacted\]'|Basic ….redacted/g).length, 4);
});
