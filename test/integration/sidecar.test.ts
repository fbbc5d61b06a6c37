// `probeseal proxy` alone. Needs curl, openssl, iproute2, util-linux and user namespaces.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { test } from 'node:test';
import { promisify } from 'node:util';
import { BIN, cleanEnv, PROJECT, probeseal, scratch } from '../support/cli.ts';
import { capturesIn, clientsOf, target } from '../support/proxy.ts';

test('a probe whose only neighbour is the proxy reaches what is allowed, and nothing else', async () => {
  const cwd = scratch();
  const curl = "curl -s -o /dev/null -m 20 -w '%{http_connect} %{http_code}\\n' -X POST";
  const urls = [
    'https://127.0.0.1:8443/v1/keys',
    'https://127.0.0.1:8444/',
    'https://localhost:8444/',
    "--noproxy '*' https://10.9.1.1:8443/",
  ];
  const proxy =
    'proxy --listen 10.9.1.1:3128 --allow 127.0.0.1:8443 --allow localhost --capture --upstream-ca target-ca.pem --ca-dir trust -o run';
  const script = [join(PROJECT, 'test/support/sidecar.sh'), `${urls.map((url) => `${curl} ${url}`).join('; ')}; true`];
  const { stdout, stderr } = await promisify(execFile)(
    'unshare',
    ['--user', '--map-root-user', '--net', 'sh', ...script, process.execPath, BIN, ...proxy.split(' ')],
    {
      cwd,
      env: cleanEnv({
        NODE: process.execPath,
        API: join(PROJECT, 'examples/quillbase-api.mjs'),
        PATH: `${process.env.PATH}:/usr/sbin`,
      }),
    },
  );
  assert.equal(stdout, '200 201\n403 000\n403 000\n000 000\n');
  assert.match(stderr, /Captured: 1 request/);
  assert.match(
    readFileSync(join(cwd, 'run/egress.log'), 'utf8'),
    /"localhost:8444" \(it resolves to the private address/,
  );
  assert.match(String(capturesIn(join(cwd, 'run'))[0].received), /api_key/);
  const { hosts } = probeseal(['inspect', 'run/egress.log', '--json'], { cwd }).json;
  assert.deepEqual(
    hosts.map(({ host, allowed, blocked }) => `${host} ${allowed} ${blocked}`),
    ['127.0.0.1 1 1', 'localhost 0 1'],
  );
});

/** Starts the command behind `prefix`, and returns once it has printed its address. */
async function sidecar(context, api, prefix = '') {
  const run = join(scratch(), 'run');
  const args = [process.execPath, BIN, 'proxy', '--allow', api.host, '--capture', '-o', run, '--json'];
  const child = spawn('sh', ['-c', `${prefix} exec "$@"`, 'sh', ...args], { env: cleanEnv() });
  context.after(() => child.kill('SIGKILL'));
  const ended = Promise.all([once(child, 'exit'), text(child.stderr)]);
  const { address } = JSON.parse(await once(child.stdout, 'data'));
  const stop = (signal) => child.kill(signal) && ended;
  return { run, stop, ...clientsOf(new URL(address).port) };
}

test('a proxy that is killed leaves its exchange open, and its session with no end', async (context) => {
  const api = await target((_request, response) => response.write('half'), { kind: 'plain' });
  const { run, begin, stop } = await sidecar(context, api);
  const { sink, head } = await begin(api.url, { via: 'absolute' });
  sink.on('error', () => {}).end();
  await once(
    (await head).stream.on('error', () => {}),
    'data',
  );
  await stop('SIGKILL');
  assert.deepEqual(
    capturesIn(run).map(({ state, response }) => [state, response]),
    [['open', undefined]],
  );
  assert.equal(JSON.parse(readFileSync(join(run, 'capture/session-1.json'))).end, undefined);
});

test('when no more can be written, a body is marked as cut, and then nothing is let through', async (context) => {
  const api = await target((_request, response) => response.end('a'.repeat(100_000)), { kind: 'plain' });
  const { run, ask, stop } = await sidecar(context, api, 'ulimit -f 8;');
  const answers = [];
  do answers.push(await ask(api.url, { via: 'absolute' }));
  while (answers.at(-1).status === 200 && answers.length < 100);
  assert.deepEqual(
    [answers[0].bytes.length, answers.at(-1).status, api.seen.length],
    [100_000, 507, answers.length - 1],
  );
  const [[status], stderr] = await stop('SIGTERM');
  assert.deepEqual([status, /could not write all of its evidence/.test(stderr)], [2, true]);
  for (const { response, received } of capturesIn(run))
    assert.deepEqual(response.body.cut, { offset: received.length, cause: 'disk' });
});
