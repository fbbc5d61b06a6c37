import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { probeseal, scratch } from '../../test/support/cli.ts';
import { clientsOf, target, targetCa } from '../../test/support/proxy.ts';
import { serve, start } from '../../test/support/recorder.ts';
import { writeRun } from '../../test/support/runs.ts';

const KEY = randomUUID();

test('it prints its address and certificate, serves until it is stopped, and leaves no key', async (context) => {
  const api = await target(({ headers }, response) => response.end(String(headers['x-key'] === KEY)));
  const cwd = writeRun(scratch(), {
    'ca.pem': Buffer.from(`\ufeff${targetCa.certificate.replaceAll('\n', '\r\n')}`, 'utf16le'),
  });
  const options = ['--capture', '--upstream-ca', 'ca.pem', '--credential', `KEY@${api.host}`];
  const { child, result } = start(['proxy', '--allow', api.host, '-o', 'run', ...options], { cwd, env: { KEY } });
  context.after(() => child.kill('SIGKILL'));
  const printed = String(await once(child.stdout, 'data'));
  const [, port, ca, standIn] = /^Listening on http:\/\/127.0.0.1:(\d+)\nCA certificate: (.*)\n[^$]* KEY=(.*)\n$/.exec(
    printed,
  );
  assert.equal((await clientsOf(port, readFileSync(ca)).ask(api.url, { headers: { 'x-key': standIn } })).text, 'true');
  child.kill('SIGTERM');
  const { status, stderr } = await result;
  assert.deepEqual([status, stderr.split('\n')[0]], [0, 'Captured: 1 request.']);
  const names = readdirSync(join(cwd, 'run'), { recursive: true }).filter((name) => name.includes('.'));
  assert.equal(names.length, 5);
  for (const name of names) assert.doesNotMatch(readFileSync(join(cwd, 'run', name), 'utf8'), RegExp(`PRIVATE|${KEY}`));
});

test('a bad option is refused before anything is written, and no key is repeated', async () => {
  const cases = [
    [/needs --capture/, '--credential KEY@a.test'],
    [/needs --capture/, '--tunnel a.test'],
    [/NAME@HOST/, `--capture --credential ${KEY}`],
    [/name of a variable/, `--capture --credential ${KEY}@a.test`],
    [/no such variable/, '--capture --credential UNSET@a.test'],
    [/under 8 characters/, '--capture --credential PIN@a.test'],
    [/not on the allowlist/, '--capture --credential KEY@b.test'],
    [/which is tunnelled/, '--capture --credential KEY@a.test --tunnel a.test:443'],
    [/not a certificate/, '--upstream-ca notes.txt'],
    [/no such file/, '--upstream-ca none.pem'],
    [/not an address/, '--listen http://a.test'],
    [/cannot listen.*EADDRINUSE/, `--listen ${(await serve()).host}`],
  ];
  const cwd = writeRun(scratch(), { 'notes.txt': 'notes' });
  for (const [cause, options] of cases) {
    const args = ['proxy', '--json', '--allow', 'a.test', '-o', 'run', ...options.split(' ')];
    const { status, json, stdout } = probeseal(args, { cwd, env: { KEY, PIN: '1234' }, timeout: 60_000 });
    assert.match(json.error.message, cause);
    assert.deepEqual([status, readdirSync(cwd), stdout.includes(KEY)], [2, ['notes.txt'], false]);
  }
});
