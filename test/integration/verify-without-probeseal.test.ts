// Runs the commands of docs/verify-without-probeseal.md as they are written. Needs ipfs, cosign, openssl, jq and go.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { cleanEnv, PROJECT, scratch } from '../support/cli.ts';
import { createPublisher } from '../support/publisher.ts';

const guide = readFileSync(join(PROJECT, 'docs/verify-without-probeseal.md'), 'utf8');
const STEPS = guide
  .split(/^## /m)
  .slice(1)
  .map((section) => Array.from(section.matchAll(/^```sh\n(.*?)^```$/gms), ([, commands]) => commands).join(''));

const env = cleanEnv({ HOME: scratch(), IPFS_TELEMETRY: 'off', GOPROXY: 'off', GOFLAGS: '' });

function bash(cwd, script) {
  const { status, stdout, stderr } = spawnSync('bash', ['-euo', 'pipefail', '-c', script], {
    cwd,
    env,
    encoding: 'utf8',
  });
  return { status, output: stdout + stderr };
}

const publisher = await createPublisher(1, 2, 3);
const [fork, stranger] = [publisher.fork(), await createPublisher()];
await publisher.add(4);
await publisher.add(5);
await publisher.checkpoint();
const run = await publisher.add(6);
for (const args of [
  ['purge', run, '02-ping.err', '--reason', 'holds a cookie'],
  ['retract', run, '--reason', 'a "stale" cache', '--superseded-by', publisher.runs[0]],
  ['export', run, '-o', 'run.car', '--sign', 'publisher.key', '--since', 'earlier.checkpoint'],
]) {
  assert.equal(publisher.cli(...args).status, 0);
}

function auditorsFolder() {
  const folder = scratch();
  for (const name of ['run.car', 'publisher.pub', 'earlier.checkpoint'])
    cpSync(publisher.path(name), join(folder, name));
  return folder;
}

const verified = auditorsFolder();
const whole = bash(verified, STEPS.join(''));

/** Runs one step again, in a copy of the folder in which one file has been replaced. */
function spoilt(step, name, change) {
  const folder = scratch();
  cpSync(verified, folder, { recursive: true });
  writeFileSync(join(folder, name), change(readFileSync(join(folder, name), 'latin1')), 'latin1');
  const { status, output } = bash(folder, `run=${run}\n${STEPS[step - 1]}`);
  assert.notEqual(status, 0, output);
  return output;
}

const contentsOf = (path) => () => readFileSync(path, 'latin1');

test('kubo, cosign, OpenSSL and Go accept a signed bundle, its corrections and its consistency proof', () => {
  assert.equal(STEPS.length, 5);
  assert.equal(whole.status, 0, whole.output);
  const expected = [
    `run ${run}`,
    'files match the manifest',
    'Verified OK',
    'Signature Verified Successfully',
    'proof.cbor: OK',
    '"score": 59',
    'entry 5 is in the log of 8',
    'entry 7 is in the log of 8',
    'the log of 8 extends the log of 5',
  ];
  for (const text of expected) assert.ok(whole.output.includes(text), `${text} is not in:\n${whole.output}`);
  assert.equal(publisher.cli('fsck', '--since', join(verified, 'latest.checkpoint')).status, 0);
});

test('cosign accepts what checkout writes, for the manifest and for the transcript', () => {
  const folder = auditorsFolder();
  assert.equal(publisher.cli('checkout', 'run.car', folder).status, 0);
  for (const subject of ['manifest.cbor', 'transcript.md']) {
    assert.match(bash(folder, STEPS[1].replace('manifest.cbor', subject)).output, /Verified OK/);
  }
});

test('kubo refuses a bundle with a changed byte', () => {
  const folder = auditorsFolder();
  writeFileSync(
    join(folder, 'run.car'),
    readFileSync(join(folder, 'run.car'), 'latin1').replace('score: 59', 'score: 95'),
    'latin1',
  );
  const { status, output } = bash(folder, STEPS[0]);
  assert.notEqual(status, 0);
  assert.match(output, /mismatch in content integrity/);
});

test('each tool refuses another key', () => {
  const key = contentsOf(stranger.keys[0]);
  assert.match(spoilt(2, 'publisher.pub', key), /failed to verify/);
  assert.match(spoilt(3, 'publisher.pub', key), /Signature Verification Failure/);
  assert.match(spoilt(4, 'publisher.pub', key), /note has no verifiable signatures/);
});

test('another manifest, another proof, a changed leaf and a forked log are refused', async () => {
  assert.match(
    spoilt(2, 'manifest.cbor', (bytes) => `${bytes} `),
    /does not match any digest/,
  );
  assert.match(
    spoilt(3, 'proof.cbor', (bytes) => `${bytes} `),
    /proof.cbor: FAILED/,
  );
  assert.match(
    spoilt(4, 'proof.json', (json) => json.replace('cookie', 'typo')),
    /invalid transparency proof/,
  );
  await fork.add(7);
  await fork.add(8);
  assert.match(spoilt(5, 'earlier.checkpoint', contentsOf(await fork.checkpoint())), /invalid transparency proof/);
});

test("keys from OpenSSL and ssh-keygen sign and verify, under ssh-keygen's own fingerprint", () => {
  const made = bash(
    publisher.folder,
    `openssl genpkey -algorithm ed25519 -out openssl; openssl pkey -in openssl -pubout -out openssl.pub
     ssh-keygen -q -t ed25519 -N '' -f ssh; ssh-keygen -q -t ed25519 -N passphrase -f locked; ssh-keygen -l -f ssh.pub`,
  );
  assert.equal(made.status, 0, made.output);
  const signers = ['openssl', 'ssh'].map((name) => {
    assert.equal(publisher.cli('export', publisher.runs[0], '-o', 'other.car', '--sign', name).status, 0);
    const { checks, signer } = publisher.cli('audit', 'other.car', '--key', `${name}.pub`, '--json').json;
    assert.equal(checks.find(({ id }) => id === 'signature').status, 'pass');
    return signer;
  });
  assert.ok(made.output.includes(signers[1]));
  assert.match(publisher.cli('checkpoint', '--sign', 'locked').stderr, /locked holds an encrypted key/);
});
