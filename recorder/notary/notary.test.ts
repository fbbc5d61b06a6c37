import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout } from 'node:timers/promises';
import { openCapture } from '../../schema/notary.ts';
import { generateKeys } from '../../store/keys.ts';
import { scratch } from '../../test/support/cli.ts';
import { NOTARY, OPEN_PLAN } from '../../test/support/notary.ts';
import { capturesIn, clientsOf, target, targetCa } from '../../test/support/proxy.ts';
import { keyOf } from '../../test/support/signing.ts';
import { parseDestination } from '../allowlist.ts';
import { listenOn } from '../listen.ts';
import { NotaryConnection } from './connection.ts';
import { readNotaryFlags } from './plan.ts';
import { PATHS } from './protocol.ts';
import { startRelay } from './relay.ts';
import { startNotary } from './server.ts';

const token = randomBytes(16).toString('hex');
const api = await target(({ url, headers }, response) =>
  response.end(url === '/echo' ? headers.authorization : 'x'.repeat(Number(url.slice(1)))),
);

const mirror = await target((request, response) =>
  request.url === '/endless' ? response.write('a start') : request.pipe(response),
);

async function until(condition) {
  while (!condition()) await setTimeout(10);
}

async function notaryFor(context, options = {}) {
  const [stateFolder, faults, accounts] = [options.stateFolder ?? scratch(), [], []];
  const notary = await startNotary({
    ...{ key: NOTARY, token, listen: '0', stateFolder, allowPrivate: true, upstreamCa: targetCa.certificate },
    ...{ maxProbes: 5, maxMs: 600_000, maxBytes: 2 ** 26, onFault: (error) => faults.push(error) },
    ...{ onProbe: (account) => accounts.push(account), ...options },
  });
  context.after(async () => {
    await notary.close();
    assert.deepEqual(faults, []);
  });
  const url = new URL(notary.address);

  async function probe({ allow = api.host, folder = scratch(), ...changes } = {}) {
    const [log, plan] = [join(folder, 'egress.log'), { ...OPEN_PLAN, allowlist: [allow] }];
    const usual = { url, token, publicKey: NOTARY.publicKey, plan, credentials: [], spendCap: '0', folder, log };
    const relay = await startRelay({ ...usual, ...changes });
    const listener = await listenOn('0');
    relay.serve(listener.unref());
    const clients = clientsOf(listener.address().port, relay.trust.certificates);
    return { ...relay, ...clients, folder, log: () => readFileSync(log, 'utf8') };
  }
  const held = () => readdirSync(join(stateFolder, 'raw-captures'), { recursive: true });
  return { ...notary, url, stateFolder, probe, held, accounts };
}

const SOUND = { plan: OPEN_PLAN, first: { session: 1, record: 1 }, spendCap: '0', credentials: [] };

/** A probe whose operator does only what the test does. */
async function begun(context, { url }) {
  const connection = new NotaryConnection({ url, token });
  context.after(() => connection.close());
  await connection.ask(PATHS.begin, JSON.stringify(SOUND));
  return connection;
}

const statementOf = ({ notarised }) => openCapture(readFileSync(notarised.statement)).value.statement;

test('it captures each kind of request, masks, signs, and keeps nothing', async (context) => {
  const notary = await notaryFor(context);
  const [probe, secret] = [await notary.probe(), `ghp_${randomBytes(18).toString('hex')}`];
  for (const via of ['http1', 'http2', 'absolute']) {
    assert.equal((await probe.ask(`${api.url}/300000`, { via })).text.length, 300_000);
  }
  assert.equal((await probe.ask(`${api.url}/echo`, { headers: { authorization: secret } })).text, secret);
  const summary = await probe.close();
  assert.deepEqual([summary.exchanges, summary.failure], [4, undefined]);
  assert.match(String(capturesIn(probe.folder)[3].received), /\[redacted\]$/);
  const { subject } = statementOf(summary);
  for (const { name } of subject) assert.ok(!readFileSync(join(probe.folder, name)).includes(secret), name);
  assert.equal(subject.find(({ name }) => name.endsWith('4.response.body')).annotations.original.size, secret.length);
  assert.match(probe.log(), /Established connection to host "127.0.0.1"/);
  await until(() => notary.held().length === 0);
});

test('a large upload passes whole, and an answer that the probe leaves is signed as cut', async (context) => {
  const probe = await (await notaryFor(context)).probe({ allow: mirror.host });
  const body = 'a line of text\n'.repeat(70_000);
  assert.equal((await probe.ask(`${mirror.url}/back`, { body })).text, body);
  const { sink, head } = await probe.begin(`${mirror.url}/endless`);
  sink.end();
  (await head).stream.destroy();
  await until(() => mirror.seen.at(-1).aborted);
  assert.equal((await probe.close()).failure, undefined);
  const [whole, left] = capturesIn(probe.folder);
  assert.deepEqual([String(whole.sent), String(whole.received)], [body, body]);
  assert.ok(left.response.body.cut);
});

test('a credential reaches its host, and neither the probe nor a capture', async (context) => {
  const value = randomBytes(12).toString('hex');
  const credentials = [{ name: 'KEY', value, endpoint: parseDestination(api.host) }];
  const probe = await (await notaryFor(context)).probe({ credentials });
  const { text } = await probe.ask(`${api.url}/echo`, { headers: { authorization: 'probeseal-KEY-stand-in' } });
  await probe.close();
  assert.deepEqual([text, api.seen.at(-1).headers.authorization], ['probeseal-KEY-stand-in', value]);
  assert.ok(!JSON.stringify(capturesIn(probe.folder)).includes(value));
});

test('probes are kept apart, and an abandoned one leaves a gap in the numbers', async (context) => {
  const notary = await notaryFor(context);
  const [first, second, elsewhere] = [
    await notary.probe(),
    await notary.probe(),
    await notary.probe({ allow: 'a.test' }),
  ];
  assert.notEqual(first.trust.certificates, second.trust.certificates);
  await first.ask(`${api.url}/1`);
  await second.ask(`${api.url}/2`);
  assert.equal((await elsewhere.tunnel(api.host)).status, 403);
  assert.deepEqual((await elsewhere.close()).notarised.numbers, []);
  assert.deepEqual((await second.close()).notarised.numbers, [{ host: '127.0.0.1', number: 2 }]);
  assert.deepEqual(
    capturesIn(second.folder).map(({ received }) => String(received)),
    ['xx'],
  );

  await notary.close();
  const { failure } = await first.close();
  assert.match(failure.message, /^nothing was signed: the connection to the notary at \S+ failed/);
  assert.match(first.log(), /Established connection[\s\S]*Nothing was signed/);
  assert.deepEqual([existsSync(join(first.folder, 'capture')), notary.held()], [false, []]);
  const took = notary.accounts.flatMap(({ numbers, isSigned }) => numbers.map(({ number }) => [number, isSigned]));
  assert.deepEqual(took.sort(), [
    [1, false],
    [2, true],
  ]);

  const later = await (await notaryFor(context, { stateFolder: notary.stateFolder })).probe({ folder: second.folder });
  await later.ask(`${api.url}/3`);
  const { subject, predicate } = statementOf(await later.close());
  assert.equal(predicate.numbers[0].number, 3);
  assert.equal(subject.map(({ name }) => name.slice(8)).join(), '0002.json,0002.response.body,session-2.json');
});

test('it reaches no private address unless its own operator allows that', async (context) => {
  const resolve = async () => ['127.0.0.1'];
  const notary = await notaryFor(context, { allowPrivate: false, resolve });
  const before = api.seen.length;
  for (const host of [api.host, `public.test:${api.port}`]) {
    const probe = await notary.probe({ allow: host });
    assert.equal((await probe.tunnel(host)).status, 403);
    assert.match((await probe.ask(`https://${host}/1`, { via: 'absolute' })).text, /private address 127.0.0.1/);
    await probe.close();
  }
  assert.equal(api.seen.length, before);
});

test('each limit has its own refusal, and what came before it is signed', async (context) => {
  const notary = await notaryFor(context, { maxProbes: 1, maxBytes: 100_000 });
  const large = await notary.probe();
  await assert.rejects(notary.probe(), { code: 'busy', message: /at its limit of 1 probe at once/ });
  await large.ask(`${api.url}/5000000`).catch(() => {});
  await large.ended;
  const summary = await large.close();
  assert.match(summary.failure.message, /ended the probe: its traffic passed the notary's limit of/);
  assert.match(statementOf(summary).predicate.stopped, /its traffic/);
  assert.ok(capturesIn(large.folder)[0].response.body.cut);

  const long = await (await notaryFor(context, { maxMs: 50 })).probe();
  // It is fetched at once, though the probe may run on.
  await until(() => existsSync(join(long.folder, 'capture/notary-1.sigstore.json')));
  assert.match((await long.close()).failure.message, /longer than the notary's limit of 0.05 s/);
});

test('bad requests are refused, and the next probe is served', async (context) => {
  const notary = await notaryFor(context);
  await assert.rejects(notary.probe({ token: 'wrong' }), /refused: the token is wrong/);
  await assert.rejects(notary.probe({ publicKey: keyOf('other').publicKey }), { code: 'untrusted' });
  await assert.rejects(
    notary.probe({ url: new URL(notary.address.replace('http', 'https')) }),
    /\(wrong version number\)/,
  );
  await assert.rejects(notary.probe({ allow: 'https://a.test/' }), /is not a host/);
  for (const [path, body, refusal] of [
    [PATHS.begin, '{', /must be a mapping/],
    [PATHS.begin, ' '.repeat(300_000), /too large/],
    [PATHS.begin, JSON.stringify({ ...SOUND, upstreamCa: 'mine' }), /unknown key `upstreamCa`/],
    [PATHS.end, '', /no probe has begun/],
  ]) {
    const connection = new NotaryConnection({ url: notary.url, token });
    await assert.rejects(connection.ask(path, body), refusal);
    connection.close();
  }
  const connection = await begun(context, notary);
  await assert.rejects(connection.ask(PATHS.begin, JSON.stringify(SOUND)), /serves one probe/);
  await assert.rejects(connection.ask(`${PATHS.file}../../numbers.db`), /no such path/);
  connection.close();
  await once(
    connect(notary.url.port, '127.0.0.1')
      .on('error', () => {})
      .end('GET / HTTP/1.1\r\n\r\n')
      .resume(),
    'close',
  ).catch(() => {});

  const probe = await notary.probe();
  assert.equal((await probe.ask(`${api.url}/2`)).text, 'xx');
  await probe.close();
});

test('a client that never begins, or never fetches, is hung up on', async (context) => {
  const silent = await notaryFor(context, { timeouts: { beginMs: 50, fetchMs: 50 } });
  await once(connect(silent.url.port, '127.0.0.1').resume(), 'close');

  const notary = await notaryFor(context, { maxMs: 50, timeouts: { beginMs: 60_000, fetchMs: 50 } });
  const connection = await begun(context, notary);
  await until(() => notary.held().length === 0);
  await assert.rejects(connection.ask(PATHS.end), { code: 'network' });
});

test('idle clients neither keep a new probe out nor push one out', async (context) => {
  const notary = await notaryFor(context, { timeouts: { beginMs: 600_000, fetchMs: 600_000 } });
  const earlier = await notary.probe();
  const idle = [];
  for (let count = 0; count < 300; count++) {
    idle.push(
      connect(notary.url.port, '127.0.0.1')
        .on('error', () => {})
        .resume(),
    );
    await once(idle.at(-1), 'connect');
  }
  for (const probe of [await notary.probe(), earlier]) {
    assert.equal((await probe.ask(`${api.url}/2`)).text, 'xx');
    assert.equal((await probe.close()).exchanges, 1);
  }
  await until(() => idle[0].destroyed);
  assert.ok(!idle.at(-1).destroyed);
});

test('a log that nobody reads ends its probe, and does not fill the memory', async (context) => {
  const connection = await begun(context, await notaryFor(context));
  const refused = `GET http://refused.test/${'x'.repeat(700)} HTTP/1.1\r\n\r\n`;
  const isServed = async () => {
    const stream = connection.open(PATHS.connect).end(refused).resume();
    const [[headers]] = await Promise.all([once(stream, 'response'), once(stream, 'close')]).catch(() => [[{}]]);
    return headers[':status'] === 200;
  };
  let requests = 0;
  while (requests < 5000 && (await isServed())) requests++;
  const { predicate } = openCapture(await connection.ask(PATHS.end)).value.statement;
  assert.equal(predicate.stopped, 'its operator did not read the log');
});

test('two notaries cannot share their numbers, and no operator sends a token in the clear', async (context) => {
  const { stateFolder } = await notaryFor(context);
  await assert.rejects(notaryFor(context, { stateFolder }), { code: 'busy', message: /another notary is using/ });
  const flags = { notary: 'http://notary.test:7443', notaryKey: 'notary.pub', output: 'run' };
  assert.throws(() => readNotaryFlags(flags, []), /without TLS/);
});

test('a broken profile is refused before the probe, and is not put in the plan', async (context) => {
  const home = scratch();
  const profile = join(home, 'probeseal.yaml');
  writeFileSync(profile, 'entries: 5\n');
  const { publicKeyFile } = await generateKeys(join(home, 'notary'));
  process.env.PROBESEAL_NOTARY_TOKEN = token;
  context.after(() => delete process.env.PROBESEAL_NOTARY_TOKEN);
  const flags = { notary: 'http://127.0.0.1:7443', notaryKey: publicKeyFile, output: join(home, 'run'), profile };
  assert.throws(() => readNotaryFlags(flags, []), { code: 'invalid', message: /is not a valid profile/ });
});
