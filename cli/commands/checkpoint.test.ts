import assert from 'node:assert/strict';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { checkpointSigner, decodeCheckpoint } from '../../schema/checkpoint.ts';
import { loadPublicKey } from '../../store/keys.ts';
import { shellIn } from '../../test/support/cli.ts';
import { createPublisher } from '../../test/support/publisher.ts';

const publisher = await createPublisher(1, 2);
const { cli, folder, path } = publisher;
const pem = readFileSync(publisher.sign, 'utf8');
const printed = cli('checkpoint', '--sign', 'publisher.key').stdout;

test('checkpoint prints only the signed note, which fsck --since accepts', () => {
  const { value } = decodeCheckpoint(printed);
  assert.equal(value.size, 2);
  assert.ok(checkpointSigner(value, publisher.keys.map(loadPublicKey)));
  writeFileSync(path('kept'), printed);
  assert.match(cli('fsck', '--since', 'kept').stdout, /no damage\. The log extends the checkpoint of 2 entries/);
});

test('$PROBESEAL_SIGNING_KEY holds a path or the key itself', () => {
  for (const value of [publisher.sign, pem]) {
    assert.equal(shellIn(folder, { PROBESEAL_SIGNING_KEY: value })('checkpoint', '--json').json.checkpoint, printed);
  }
  const exportWith = (...flags) =>
    shellIn(folder, { PROBESEAL_SIGNING_KEY: pem })('export', 'quillbase@latest', '-o', 'a.car', '--json', ...flags)
      .json;
  assert.deepEqual([exportWith().signer, exportWith('--no-sign').signer], [publisher.fingerprint, null]);
});

test('with no key, a checkpoint or a consistency proof is a usage error', () => {
  for (const args of [['checkpoint'], ['export', 'quillbase@latest', '-o', 'a.car', '--since', 'kept']]) {
    const { status, stderr } = cli(...args);
    assert.equal(status, 2);
    assert.match(stderr, /needs a signing key/);
  }
});

test('a key given in place of a path is never echoed', () => {
  const body = pem.split('\n')[1];
  const attempts = [
    cli('checkpoint', '--sign', pem),
    cli('audit', 'quillbase@latest', '--key', body, '--json'),
    shellIn(folder, { PROBESEAL_SIGNING_KEY: body })('checkpoint'),
  ];
  for (const { status, stdout, stderr } of attempts) {
    assert.equal(status, 2);
    assert.match(stdout + stderr, /may be a key/);
    assert.ok(!(stdout + stderr).includes(body.slice(-20)));
  }
});
