import assert from 'node:assert/strict';
import { test } from 'node:test';
import { QUIRKY_BUCKETS, refuse } from '../../test/support/buckets.ts';
import { put, remoteContract } from '../../test/support/remote-contract.ts';
import { awsEnv, memoryBucket, QUICK_RETRIES, serve } from '../../test/support/servers.ts';
import { readWhole } from './remote.ts';
import { S3Remote } from './s3.ts';
import { s3Settings } from './s3-settings.ts';

async function open(t, handle = memoryBucket(), envOf = awsEnv) {
  const env = envOf(await serve(t, handle));
  return { env, remote: new S3Remote(s3Settings('s3://bucket/site', env), QUICK_RETRIES) };
}
remoteContract('S3 in memory', open);
for (const [quirk, bucket] of Object.entries(QUIRKY_BUCKETS)) {
  remoteContract(`S3 that ${quirk}`, (t) => open(t, bucket(memoryBucket())));
}

/** A bucket that acts on the first PUT, and hangs up instead of answering it. */
function losingAnswer(objects) {
  const bucket = memoryBucket(objects);
  let lost = false;
  return (request, response) => {
    if (request.method === 'PUT' && !lost) response.end = () => response.destroy();
    lost ||= request.method === 'PUT';
    return bucket(request, response);
  };
}

test('a lost answer to a conditional write is settled by reading back', async (t) => {
  assert.equal(await put((await open(t, losingAnswer())).remote, 'checkpoint', 'ours', null), true);
  const taken = new Map([['/bucket/site/checkpoint', Buffer.from('theirs')]]);
  assert.equal(await put((await open(t, losingAnswer(taken))).remote, 'checkpoint', 'ours', null), false);
});

test('an object that the server altered is an error', async (t) => {
  const objects = new Map();
  objects.set = (key, bytes) => Map.prototype.set.call(objects, key, bytes.subarray(1));
  const { remote } = await open(t, memoryBucket(objects));
  await assert.rejects(put(remote, 'key.pub', 'text'), { code: 'conflict', message: /does not read back/ });
});

test("of a server's error, only its code is shown", async (t) => {
  const answers = [
    [403, 'SignatureDoesNotMatch'],
    [404, 'NoSuchBucket'],
  ];
  for (const [status, code] of answers) {
    const { remote } = await open(t, ({ headers }, response) =>
      response.writeHead(status).end(`<Error><Code>${code}</Code><Message>${headers.authorization}</Message></Error>`),
    );
    await assert.rejects(readWhole(remote, 'checkpoint', 'documentBytes'), {
      code: 'network',
      message: `s3://bucket/site/checkpoint: the server answered ${status} (${code})`,
    });
  }
});

test('requests are signed if there are credentials, and only then', async (t) => {
  const seen = [];
  const handle = ({ headers }, response) => seen.push(headers) && response.end();
  await (await open(t, handle, (url) => ({ AWS_ENDPOINT_URL: url }))).remote.has('checkpoint');
  const withSession = (url) => ({ ...awsEnv(url), AWS_SESSION_TOKEN: 'session\n', AWS_REGION: 'eu-west-2' });
  await (await open(t, handle, withSession)).remote.has('checkpoint');
  assert.equal(seen[0].authorization, undefined);
  assert.match(seen[1].authorization, /^AWS4-HMAC-SHA256 Credential=id\w+\/\d+\/eu-west-2\/s3\//);
  assert.equal(seen[1]['x-amz-security-token'], 'session');
});

test('works out where a bucket is, with no request', () => {
  const base = (address, env = {}) => s3Settings(address, env).base;
  assert.equal(base('s3://b/a b//ü/'), 'https://b.s3.us-east-1.amazonaws.com/a%20b/%C3%BC');
  assert.equal(base('s3://b.c', { AWS_DEFAULT_REGION: 'eu-west-2' }), 'https://s3.eu-west-2.amazonaws.com/b.c');
  const endpoints = { AWS_ENDPOINT_URL: 'http://127.0.0.1:1', AWS_ENDPOINT_URL_S3: 'http://127.0.0.1:2/' };
  assert.equal(base('s3://b/p', endpoints), 'http://127.0.0.1:2/b/p');
});

test('a bad setting is named, and its value is not shown', () => {
  const good = awsEnv('http://127.0.0.1:1');
  const faults = [
    [{ AWS_SESSION_TOKEN: 'hunter2\nmore' }, /AWS_SESSION_TOKEN/],
    [{ AWS_ENDPOINT_URL: 'http://me:hunter2@127.0.0.1:1' }, /AWS_ENDPOINT_URL/],
    [{ AWS_REGION: 'hunter2.test/' }, /AWS_REGION/],
    [{ AWS_ACCESS_KEY_ID: '' }, /only one of/],
  ];
  for (const [env, words] of faults) {
    assert.throws(
      () => s3Settings('s3://b', { ...good, ...env }),
      ({ code, message }) => code === 'usage' && words.test(message) && !message.includes('hunter2'),
    );
  }
  assert.throws(() => s3Settings('s3://b/../c', good), { code: 'usage' });
});

async function replace(remote, text) {
  return put(remote, 'checkpoint', text, (await readWhole(remote, 'checkpoint', 'documentBytes')).version);
}

test('an ETag goes without quotes only once they were refused, and from then on', async (t) => {
  const [bucket, sent] = [QUIRKY_BUCKETS['refuses a quoted ETag'](memoryBucket()), []];
  const { remote } = await open(t, (request, response) => {
    if (request.headers['if-match']) sent.push(request.headers['if-match'].startsWith('"'));
    return bucket(request, response);
  });
  await put(remote, 'checkpoint', 'one', null);
  assert.equal(await put(remote, 'checkpoint', 'late', 'stale'), false);
  assert.deepEqual([await replace(remote, 'two'), await replace(remote, 'six')], [true, true]);
  assert.deepEqual(sent, [true, true, false, false]);
});

test('no rival is blamed for a server that refuses every condition, or gives no ETag', async (t) => {
  const objects = new Map([['/bucket/site/checkpoint', Buffer.from('one')]]);
  const bucket = memoryBucket(objects);
  const servers = [
    (request, response) => (request.method === 'PUT' ? refuse(response, 412) : bucket(request, response)),
    (request, response) => (request.method === 'PUT' ? bucket(request, response) : response.end('one')),
  ];
  for (const server of servers) {
    const { remote } = await open(t, server);
    await assert.rejects(replace(remote, 'two'), { code: 'network', message: /though the file has not changed/ });
  }
  assert.equal(String(objects.get('/bucket/site/checkpoint')), 'one');
});

test('an upload that always times out is given up, and says so', async (t) => {
  const { remote } = await open(t, (_, response) => refuse(response, 400, 'RequestTimeout'));
  await assert.rejects(put(remote, 'key.pub', 'text'), { message: /400 \(RequestTimeout\), after 3 tries$/ });
});

test('a redirect is signed for its own address, and a loop of them ends', async (t) => {
  const signatures = [];
  const bucket = memoryBucket();
  const there = await serve(
    t,
    (request, response) => signatures.push(request.headers.authorization) && bucket(request, response),
  );
  const { remote } = await open(t, ({ url, headers }, response) => {
    signatures.push(headers.authorization);
    response.writeHead(307, { location: url.endsWith('loop') ? url : there + url }).end();
  });
  assert.equal(await put(remote, 'key.pub', 'text'), true);
  assert.match(signatures[1], /^AWS4-HMAC-SHA256 /);
  assert.notEqual(signatures[1], signatures[0]);
  await assert.rejects(remote.has('loop'), { code: 'network', message: /redirects more than 5 times/ });
});

test('a wrong region or clock is named as such, even in answer to a HEAD', async (t) => {
  const region = { 'x-amz-bucket-region': 'eu-west-2' };
  const refusals = [
    [301, 'PermanentRedirect', '', region, /Set \$AWS_REGION to eu-west-2\.$/],
    [400, 'AuthorizationHeaderMalformed', '<Region>ap-south-1</Region>', {}, /Set \$AWS_REGION to ap-south-1\.$/],
    [400, 'AuthorizationHeaderMalformed', '<Region>$(reboot)</Region>', {}, /to the bucket's region\.$/],
    [400, 'IllegalLocationConstraintException', '', {}, /to the bucket's region\.$/],
    [403, 'RequestTimeTooSkewed', '', { date: 'Tue, 01 Jan 2030 00:00:00 GMT' }, /clock: .* 2030-01-01T00:00:00Z\.$/],
    [403, 'RequestTimeTooSkewed', '', { date: 'soon' }, /^Set this machine's clock\.$/],
    [400, 'ExpiredToken', '', {}, /have expired/],
    [400, 'InvalidToken', '', {}, /^Check the AWS_\* variables/],
    [400, 'NotImplemented', '', {}, /supports If-Match/],
    [400, 'InvalidRequest', '', {}, /^The server does not accept this request/],
    [403, 'AccessDenied', '', region, /^Check the AWS_\* variables/],
  ];
  for (const [status, code, rest, headers, hint] of refusals) {
    const { remote } = await open(t, (_, response) => refuse(response, status, code, rest, headers));
    await assert.rejects(remote.has('checkpoint'), { code: 'network', hint });
    await assert.rejects(put(remote, 'checkpoint', 'one', null), { code: 'network', hint });
  }
});
