// Real clients under `record --capture`, against this file's own HTTPS servers. Needs bubblewrap, curl, Python, Go, git and Chromium.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { randomBytes, randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { scratch } from '../support/cli.ts';
import { x402 } from '../support/payments.ts';
import { capturesIn, target, targetCa } from '../support/proxy.ts';
import { start } from '../support/recorder.ts';
import { writeRun } from '../support/runs.ts';

const UPLOAD = randomBytes(100_000);
const ANSWER = JSON.stringify({ words: 'naïve', filler: randomBytes(50_000).toString('hex') });

/** Answers with `ANSWER`, compressed for a client that asks. */
async function answer(request, response) {
  await buffer(request);
  const gzip = /gzip/.test(request.headers['accept-encoding']);
  response.writeHead(200, { 'content-type': 'application/json', ...(gzip && { 'content-encoding': 'gzip' }) });
  response.end(gzip ? gzipSync(ANSWER) : ANSWER);
}

/** Records a shell script, which has the API's address as `$API`. */
async function record(
  api,
  script,
  { files = {}, options = ['--upstream-ca', 'ca.pem'], env = {}, prepare, run = join(scratch(), 'run') } = {},
) {
  const cwd = writeRun(scratch(), { 'ca.pem': targetCa.certificate, upload: UPLOAD, ...files });
  prepare?.(cwd);
  const args = ['record', '--target', 'a', '--allow', api.host, '--capture', '--env', 'API', '-o', run, ...options];
  const result = await start([...args, '--', 'sh', '-c', script], { cwd, env: { API: api.url, ...env } }).result;
  return { ...result, run, captures: capturesIn(run), read: (name) => readFileSync(join(run, name), 'utf8') };
}

const PYTHON = `import os, sys, urllib.request
sys.stdout.buffer.write(urllib.request.urlopen(os.environ["API"] + "/in", open("upload", "rb").read()).read())`;

// Go's own reading of the proxy variables exempts loopback.
const GO = `package main
import ("io"; "net/http"; "net/url"; "os")
func main() {
  proxy, _ := url.Parse(os.Getenv("https_proxy"))
  http.DefaultTransport.(*http.Transport).Proxy = http.ProxyURL(proxy)
  upload, _ := os.Open("upload")
  response, err := http.Post(os.Getenv("API")+"/in", "application/octet-stream", upload)
  if err != nil { panic(err) }
  io.Copy(os.Stdout, response.Body)
}`;
const buildGo = (cwd) =>
  execFileSync('go', ['build', '-o', 'client', 'client.go'], {
    cwd,
    env: { ...process.env, CGO_ENABLED: '0', GOPROXY: 'off' },
  });

const CLIENTS = [
  ['curl by HTTP/2', '2.0', 'curl -sS --compressed --data-binary @upload $API/in'],
  ['curl by HTTP/1.1', '1.1', 'curl -sS --http1.1 -T upload $API/in'],
  ['Python', '1.1', 'python3 client.py', { files: { 'client.py': PYTHON } }],
  ['Go', '2.0', './client', { files: { 'client.go': GO }, prepare: buildGo }],
];

for (const [name, version, command, setting] of CLIENTS) {
  test(`${name} is captured with the right bytes, under its step's label`, async () => {
    const api = await target(answer);
    const { status, stderr, captures, read } = await record(api, `probeseal step in -- ${command} >/dev/null`, setting);
    assert.deepEqual([status, stderr, captures.length], [0, '', 1]);
    const [{ step, request, sent, received }] = captures;
    assert.deepEqual([step, request.url, request.http], ['01-in', `${api.url}/in`, version]);
    assert.ok(sent.equals(UPLOAD) && String(received) === ANSWER && read('01-in.out') === ANSWER);
  });
}

test('git clones, and its pack is captured', async () => {
  const origin = writeRun(scratch(), { 'notes.txt': 'from the origin\n' });
  const git = (args, options) => execFileSync('git', args, { cwd: origin, stdio: 'pipe', ...options });
  for (const line of ['init', 'add .', '-c user.name=a -c user.email=a@a.test commit -m a']) git(line.split(' '));
  const sent = [];
  const api = await target(async (request, response) => {
    const listing = request.method === 'GET';
    const args = ['upload-pack', '--stateless-rpc', ...(listing ? ['--advertise-refs'] : []), '.'];
    sent.push(git(args, { input: await buffer(request), env: { ...process.env, GIT_PROTOCOL: 'version=2' } }));
    response.setHeader('content-type', `application/x-git-upload-pack-${listing ? 'advertisement' : 'result'}`);
    response.end(sent.at(-1));
  });
  const { stdout, captures } = await record(api, 'git clone -q $API/r /tmp/r && cat /tmp/r/notes.txt');
  assert.match(stdout, /^from the origin\n/);
  assert.deepEqual(
    captures.map(({ received }) => received),
    sent,
  );
  assert.ok(sent.at(-1).includes('PACK'));
});

test('Chromium loads a page that fetches, and both are captured', async () => {
  const page =
    '<script>fetch("/in", { method: "POST", body: "asked" }).then((r) => r.json()).then((j) => document.write("got " + j.filler.length))</script>';
  const api = await target((request, response) =>
    request.url === '/in'
      ? answer(request, response)
      : response.writeHead(200, { 'content-type': 'text/html' }).end(page),
  );
  const flags = [
    '--headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir=/tmp/profile',
    '--proxy-server=$https_proxy "--proxy-bypass-list=<-loopback>" --ignore-certificate-errors-spki-list=$PROBESEAL_CA_SPKI',
  ];
  const { stdout, captures } = await record(
    api,
    `chromium ${flags.join(' ')} --virtual-time-budget=9000 --dump-dom $API/`,
  );
  assert.match(stdout, /got 100000/);
  const bodies = (path) =>
    captures
      .filter(({ request }) => request.url === api.url + path)
      .map(({ sent, received }) => [sent, received].map(String));
  assert.deepEqual([bodies('/'), bodies('/in')], [[['', page]], [['asked', ANSWER]]]);
});

test('the probe can neither read nor write capture/, and a second lifetime adds to it', async () => {
  const api = await target(answer);
  const script =
    'curl -so /dev/null $API; cd $PROBESEAL_RUN; ls; mkdir capture; echo {} | tee capture/0001.json >capture/0002.json';
  const { stdout, stderr, captures, run } = await record(api, script);
  assert.match(stdout, /^\nRecorded[\s\S]*Captured: 1 request\./);
  assert.match(stderr, /capture was not kept/);
  assert.deepEqual(
    captures.map(({ state }) => state),
    ['answered'],
  );
  await record(api, 'curl -so /dev/null $API', { run });
  assert.deepEqual(
    capturesIn(run).map(({ session }) => session),
    [1, 2],
  );
});

test('a credential is in nothing that the probe can read, though the target echoes it, and goes to no other host', async () => {
  const echo = ({ headers }, response) =>
    response.end(JSON.stringify([headers.authorization, btoa(headers.authorization)]));
  const [api, other, KEY] = [await target(echo), await target(echo), randomUUID()];
  const ask = (url) => `probeseal step ask -- curl -sS -H "Authorization: Bearer $KEY" ${url}`;
  const options = ['--upstream-ca', 'ca.pem', '--allow', other.host, '--credential', `KEY@${api.host}`];
  const script = `${ask(api.url)}; ${ask(other.url)}; env; cat .env $SSL_CERT_FILE`;
  const { stdout, stderr, run, read } = await record(api, script, {
    options,
    env: { KEY },
    files: { '.env': `KEY=${KEY}` },
  });
  assert.deepEqual(
    [api, other].map(({ seen }) => seen[0].headers.authorization),
    [`Bearer ${KEY}`, 'Bearer probeseal-KEY-stand-in'],
  );
  const kept = readdirSync(run, { recursive: true })
    .filter((name) => name !== 'capture')
    .map(read);
  const all = [stdout, stderr, ...kept].join();
  for (const text of [KEY, btoa(`Bearer ${KEY}`).slice(12, -4), 'PRIVATE KEY']) assert.ok(!all.includes(text), text);
});

test('a service is paid up to the cap and no further', async () => {
  const api = await target((_request, response) => response.end('paid '));
  const pay = () => `curl -s -H 'PAYMENT-SIGNATURE: ${x402('400000')['payment-signature']}' $API &`;
  const { read } = await record(api, `${Array.from({ length: 5 }, pay).join(' ')} wait`, {
    options: ['--upstream-ca', 'ca.pem', '--spend-cap', '1'],
  });
  assert.deepEqual([api.seen.length, read('egress.log').match(/would pass the spend cap of \$1.00/g).length], [2, 3]);
});

test('a target with a bad certificate is refused, and a tunnelled one is met by the probe itself', async () => {
  const api = await target(answer);
  const refused = await record(api, 'curl -sS $API', { options: [] });
  assert.match(refused.stdout, /TLS: self.signed certificate[\s\S]*Allowed, but not reachable/);
  assert.deepEqual(api.seen, []);
  const { stdout, stderr, captures } = await record(api, 'curl -sS $API', {
    options: ['--upstream-ca', 'ca.pem', '--tunnel', api.host],
  });
  assert.ok(stdout.startsWith(ANSWER) && captures.length === 0);
  assert.match(stderr, /spend cap is not enforced/);
});

test('a client that ignores the proxy gets a hint, and one that does not trust it is logged', async () => {
  const api = await target(answer);
  const { stderr, read, run } = await record(api, `curl -s --cacert ca.pem $API; curl -s --noproxy '*' $API`);
  assert.match(stderr, /^hint: The probe tried to reach the network without the proxy/);
  assert.match(read('egress.log'), /may not trust the proxy's CA/);
  assert.ok(!existsSync(join(run, 'capture/0001.json')));
});
