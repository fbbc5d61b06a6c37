import assert from 'node:assert/strict';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { requireBubblewrap } from '../../recorder/sandbox/programs.ts';
import { scratch, shellIn } from '../../test/support/cli.ts';

/** The error of a `record` that must neither run its probe nor write anything. */
function refusal(options, env = {}) {
  const cwd = scratch();
  const probe = [process.execPath, '-e', 'fs.writeFileSync("ran", "")'];
  const args = ['record', '--json', '--target', 'a', '--allow', 'a.test', '-o', 'run', ...options, '--', ...probe];
  const { status, json } = shellIn(cwd, { PATH: scratch(), ...env })(...args);
  assert.deepEqual([status, readdirSync(cwd)], [2, []]);
  return json.error;
}

test('without bubblewrap, it says what to install and runs nothing', () => {
  const { code, hint } = refusal([]);
  assert.equal(code, 'missing-program');
  assert.match(hint, /install bubblewrap"|with bubblewrap/);
});

test('where namespaces are not allowed, it says so', () => {
  const bin = scratch();
  const script = `#!${process.execPath}\nconsole.error('bwrap: No permissions'); process.exit(1)`;
  writeFileSync(join(bin, 'bwrap'), script, { mode: 0o755 });
  assert.throws(() => requireBubblewrap(bin, 'linux'), { code: 'missing-program', details: ['bwrap: No permissions'] });
  assert.throws(() => requireBubblewrap(bin, 'darwin'), { code: 'missing-program', message: /needs Linux/ });
});

test('bad options are usage errors', () => {
  const cases = [
    ['--allow', '*.a.test'],
    ['--target', '../a'],
    ['--timeout', 'soon'],
    ['--spend-cap', 'lots'],
    ['--env', 'NOT_SET_ANYWHERE'],
    ['--env', 'HOME'],
  ];
  for (const options of cases) assert.equal(refusal(options).code, 'usage', options.join(' '));
});

test('a value given in place of a name is not repeated', () => {
  for (const given of ['WORD=swordfish', 'swordfish']) {
    assert.doesNotMatch(JSON.stringify(refusal(['--secret-env', given])), /swordfish/);
  }
});

test('a credential whose real value the probe would get too is refused', () => {
  const lent = ['--capture', '--credential', 'KEY@a.test'];
  for (const name of ['KEY', 'COPY']) {
    const { message } = refusal([...lent, '--secret-env', name], { KEY: 'long-enough', COPY: 'Bearer long-enough' });
    assert.match(message, /would be given its real value/);
  }
});
