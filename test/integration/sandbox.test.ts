// Needs bubblewrap, curl and openssl. Every probe here talks to this file's own servers, or is refused by the proxy.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { generateKeyPairSync, randomBytes, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { chmodSync, closeSync, cpSync, existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { describe, test } from 'node:test';
import { waitUntil } from '../../recorder/processes.ts';
import { PROJECT, scratch } from '../support/cli.ts';
import { serve, start } from '../support/recorder.ts';
import { writeRun } from '../support/runs.ts';

const NOBODY = { uid: 65534, gid: 65534 };
const users = { 'this user': {}, ...(process.getuid() === 0 && { 'an ordinary user': NOBODY }) };

// A copy that any user can read, wherever the checkout is.
const installed = scratch();
for (const path of ['dist/cli', 'package.json'])
  cpSync(join(PROJECT, path), join(installed, path), { recursive: true });
for (const folder of [dirname(installed), installed]) chmodSync(folder, 0o755);

const CERTIFICATE = 'req -x509 -newkey ed25519 -nodes -keyout - -subj /CN=test -addext subjectAltName=IP:127.0.0.1';

const readProc = (pid, name) => {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'latin1');
  } catch {
    return '';
  }
};
const processesNaming = (text) => readdirSync('/proc').filter((pid) => readProc(pid, 'cmdline').includes(text));

/** A home folder with a working folder in it, both the user's own. */
async function operator(user, files = {}) {
  const [api, home] = [await serve(), writeRun(scratch(), { 'work/notes.txt': 'notes', ...files })];
  if (user.uid) execFileSync('chown', ['-R', `${user.uid}:${user.gid}`, home]);
  const run = join(home, 'work/run');
  const read = (name) => readFileSync(join(run, name), 'utf8');
  const begin = (probe, options = [], { env, cwd = 'work', stdio } = {}) => {
    const command = Array.isArray(probe) ? probe : ['sh', '-c', probe];
    return start(['record', '--target', 'a', '--allow', api.host, '-o', run, ...options, '--', ...command], {
      ...user,
      stdio,
      bin: join(installed, 'dist/cli/probeseal.cjs'),
      cwd: join(home, cwd),
      env: { HOME: home, ...env },
    });
  };
  const lifetimes = () => JSON.parse(read('recording.json')).lifetimes;
  const record = (...args) => begin(...args).result;
  const staged = (name) => waitUntil(() => existsSync(join(run, '.recording/stage', name)), 60_000);
  return { api, home, run, read, begin, record, lifetimes, staged };
}

for (const [name, user] of Object.entries(users)) {
  describe(`the sandbox, for ${name}`, () => {
    test('lets the allowlist through, and refuses and logs any other host or port', async () => {
      const [{ api, record, read }, other] = [await operator(user), await serve()];
      const urls = [`${api.url}/in`, `${other.url}/out`, 'http://x.listed.test/', 'http://listedxtest.test/'];
      const probe = urls.flatMap((url) => [`curl -s ${url}`, `curl -sp ${url}`]).join('; ');
      const { stdout } = await record(probe, ['--allow', 'listed.test', '--allow', 'listed.test.test', '--json']);
      assert.deepEqual(JSON.parse(stdout).refused, [other.host, 'listedxtest.test:80', 'x.listed.test:80']);
      assert.deepEqual([api.asked, other.asked], [['/in', '/in'], []]);
      assert.match(read('egress.log'), /^NOTICE .* refused on filtered url "x.listed.test:80" .*not on the allowlist/m);
    });

    test('carries TLS through a tunnel in both directions, and logs its host and nothing more', async () => {
      const pem = execFileSync('openssl', CERTIFICATE.split(' '), { encoding: 'utf8', stdio: 'pipe' });
      const server = createSecureServer({ key: pem, cert: pem, allowHTTP1: true }, (request, response) =>
        request.pipe(response),
      );
      await once(server.listen(0, '127.0.0.1').unref(), 'listening');
      const host = `127.0.0.1:${server.address().port}`;
      const sent = randomBytes(2 ** 19).toString('hex');
      const ca = pem.slice(pem.indexOf('-----BEGIN CERTIFICATE'));
      const { record, read } = await operator(user, { 'work/ca.pem': ca, 'work/sent': sent });
      const curl = `curl -sS --cacert ca.pem --data-binary @sent -o /tmp/back https://${host}/private`;
      const probe = `probeseal step a -- ${curl} --http2; probeseal step b -- ${curl} --http1.1`;
      const { stdout } = await record(probe, ['--allow', host, '--json']);
      assert.deepEqual(JSON.parse(stdout).traffic, [
        { destination: host, allowed: 2, blocked: 0, failed: 0, unknown: 0 },
      ]);
      assert.ok(read('01-a.body') === sent && read('02-b.body') === sent);
      assert.match(read('01-a.headers'), /^HTTP\/2 200/m);
      assert.doesNotMatch(read('egress.log'), /private/);
    });

    test("closes a descriptor that the operator's shell left open", async () => {
      const { home, record } = await operator(user, { 'diary.txt': 'private' });
      const diary = openSync(join(home, 'diary.txt'));
      const stdio = ['pipe', 'pipe', 'pipe', ...Array(60).fill('ignore'), diary];
      const { stdout } = await record('ls /proc/[0-9]*/fd/63; ls /proc/self/fd', [], { stdio });
      closeSync(diary);
      assert.match(stdout, /^0\n1\n2\n3\n\nRecorded/);
    });

    test('reaches nothing when the proxy is ignored, or is spoken to as a server', async () => {
      const { api, record } = await operator(user);
      const direct = `curl -s --noproxy '*'`;
      const { stdout } = await record(`${direct} ${api.url}; echo $?; ${direct} -H 'Host: ${api.host}' $http_proxy`);
      assert.match(stdout, /^7\n.*this is an HTTP proxy.*\n[^$]*Refused: no host\.\n$/);
      assert.deepEqual(api.asked, []);
    });

    test('passes only the variables that are named, and never by a command line or a record', async () => {
      const { begin, read, staged, run } = await operator(user);
      const env = { PLAIN: randomUUID(), HUSH: randomUUID(), UNPASSED: randomUUID() };
      const probe = 'cat /proc/*/environ; probeseal step a -- test "$HUSH"; touch $PROBESEAL_RUN/ready; sleep 60';
      const { child, result } = begin(probe, ['--env', 'PLAIN', '--secret-env', 'HUSH', '--spend-cap', '2.50'], {
        env,
      });
      await staged('ready');
      assert.deepEqual(Object.values(env).flatMap(processesNaming), []);
      child.kill('SIGINT');
      const { stdout, stderr } = await result;
      for (const passed of [env.PLAIN, env.HUSH, 'PROBE_SPEND_CAP_USD=2.50']) assert.ok(stdout.includes(passed));
      assert.ok(!stdout.includes(env.UNPASSED));
      assert.match(stderr, /not enforced/);
      const evidence = readdirSync(run).map(read).join();
      assert.ok(Object.values(env).every((value) => !evidence.includes(value)));
    });

    test('notes a secret that the evidence came to hold, and warns of one that cannot be masked', async () => {
      const { record, lifetimes } = await operator(user);
      const env = { SAID: randomUUID(), UNSAID: randomUUID(), PIN: '4821' };
      const options = Object.keys(env).flatMap((name) => ['--secret-env', name]);
      const { stderr } = await record('probeseal step a -- echo $SAID', options, { env });
      assert.match(stderr, /^warning: \$PIN is too short .*\n$/);
      assert.deepEqual(lifetimes()[0].end.echoed, ['SAID']);
    });

    test('hides the home folder, stores, keys, other runs and sockets, and shows the working folder', async () => {
      const key = generateKeyPairSync('ed25519').privateKey.export({ type: 'pkcs8', format: 'pem' });
      const folders = ['work/.probeseal', 'work/kept', 'work/old'];
      const hidden = {
        'diary.txt': 'private',
        'work/keys/index': key,
        ...Object.fromEntries(folders.map((folder) => [`${folder}/file`, 'private'])),
      };
      const { home, record } = await operator(user, { ...hidden, 'work/old/recording.json': '{}' });
      const socket = join(home, 'work/socket');
      await once(createServer().listen(socket).unref(), 'listening');
      const probe = `cat notes.txt ${Object.keys(hidden)
        .map((path) => join(home, path))
        .join(' ')}; test -S socket; echo $?; ls /run`;
      const { stdout } = await record(probe, [], { env: { PROBESEAL_STORE: 'kept' } });
      assert.match(stdout, /^notes1\nprobeseal\n\nRecorded/);
    });

    test('shows only the script, and what --read names, when the working folder is the home folder', async () => {
      const files = { 'diary.txt': 'private', 'data.txt': 'data\n', 'probe.sh': 'cat diary.txt data.txt' };
      const { record } = await operator(user, files);
      const { stdout, stderr } = await record(['sh', 'probe.sh'], ['--read', 'data.txt'], { cwd: '.' });
      assert.match(stdout, /^data\n\nRecorded/);
      assert.match(stderr, /sees only its script/);
      assert.doesNotMatch((await record(['cat', 'diary.txt'], [], { cwd: '.' })).stdout, /private/);
    });

    test('is read-only, but for a fresh home and a /tmp that runs programs', async () => {
      const { record } = await operator(user);
      const writable = 'for d in . /usr /etc / /proc/sys/kernel/hostname /tmp $HOME; do test -w $d && echo $d; done';
      const { stdout, status } = await record(`ls -A $HOME; ${writable}; cp /bin/sh /tmp && /tmp/sh -c 'exit 9'`);
      assert.match(stdout, /^\/tmp\n\/run\/probeseal\/home\n\nRecorded/);
      assert.equal(status, 9);
    });

    test('adds a lifetime, whose probe can neither read nor alter a log, the record or an earlier step', async () => {
      const { api, home, record, read, lifetimes, run } = await operator(user);
      await record(`probeseal step a -- curl -s ${api.url}`);
      const before = ['egress.log', '01-a.out'].map(read);
      const names = 'egress.log egress-2.log egress-3.log recording.json 01-a.out';
      const probe = `cd $PROBESEAL_RUN; cat ${names}; for f in ${names}; do rm -f $f; echo changed | tee -a $f; done >&2
        ln -s ${home}/planted transcript.md; probeseal step b -- true`;
      const { stdout } = await record(probe, ['--allow', 'b.test']);
      assert.match(stdout, /^\{"ok":true\}\nRecorded lifetime 2/);
      assert.deepEqual(['egress.log', '01-a.out'].map(read), before);
      assert.doesNotMatch(read('egress-2.log'), /changed/);
      const others = readdirSync(run).filter((name) => !/^(01-a|02-b)\./.test(name));
      assert.deepEqual(others, ['egress-2.log', 'egress.log', 'recording.json']);
      const [first, second] = lifetimes();
      assert.deepEqual([first.allowlist, second.allowlist], [[api.host], [api.host, 'b.test']]);
      assert.ok(first.up < first.end.down && first.end.down < second.up);
      assert.equal(second.end.discarded.length, 5);
    });

    test('leaves complete evidence and no process after Ctrl-C', async () => {
      const { begin, read, lifetimes, staged, run } = await operator(user);
      const mark = randomUUID();
      // Built-in commands only: a program that the shell starts just as the signal comes would miss it.
      const wait = `sh -c ': > $PROBESEAL_RUN/ready; while :; do : ${mark}; done'`;
      const { child, result } = begin(`setsid sh -c 'sleep 60; : ${mark}' & probeseal step wait -- ${wait}`);
      await staged('ready');
      child.kill('SIGINT');
      assert.equal((await result).status, 130);
      assert.match(read('01-wait.step'), /exit=130/);
      assert.match(read('egress.log'), /Shutting down/);
      assert.equal(lifetimes()[0].end.cause, 'interrupt');
      assert.deepEqual([processesNaming(mark), existsSync(join(run, '.recording'))], [[], false]);
    });

    test('writes down a step that is signalled the moment that it starts', async () => {
      const { record, read } = await operator(user);
      const labels = ['a', 'b', 'c', 'd', 'e', 'f'];
      await record(
        labels.map((label) => `probeseal step ${label} -- sh -c 'kill -TERM $PPID; exec sleep 9'`).join('; '),
      );
      for (const [at, label] of labels.entries()) assert.match(read(`0${at + 1}-${label}.step`), /exit=143/);
    });

    test('kills a probe that ignores its time-out', async () => {
      const { record, lifetimes } = await operator(user);
      const mark = randomUUID();
      assert.equal((await record(`trap '' TERM; sleep 60; : ${mark}`, ['--timeout', '1'])).status, 124);
      assert.deepEqual([lifetimes()[0].end.cause, processesNaming(mark)], ['timeout', []]);
    });

    test('admits one recorder at a time, and recovers the evidence of one that was killed', async () => {
      const { begin, record, read, lifetimes, staged } = await operator(user);
      const { child, result } = begin('probeseal step a -- echo kept; touch $PROBESEAL_RUN/ready; sleep 60');
      await staged('ready');
      assert.equal(JSON.parse((await record('true', ['--json'])).stdout).error.code, 'busy');
      const [, proxy] = /\[(\d+)\]/.exec(read('egress.log'));
      child.kill('SIGKILL');
      await result;
      assert.ok(await waitUntil(() => readProc(proxy, 'cmdline') === '', 10_000));
      assert.equal((await record('true')).status, 0);
      assert.deepEqual([lifetimes().map(({ end }) => end.cause), read('01-a.out')], [['lost', 'exit'], 'kept\n']);
    });
  });
}
