import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { scratch } from '../../test/support/cli.ts';
import { remoteContract } from '../../test/support/remote-contract.ts';
import { filesIn, QUICK_RETRIES, serve } from '../../test/support/servers.ts';
import { FolderRemote } from './folder.ts';
import { openDestination, openSource } from './open.ts';
import { readWhole } from './remote.ts';
import { WebRemote } from './web.ts';

async function open(t) {
  const folder = scratch();
  return { remote: new WebRemote(new URL(await serve(t, filesIn(folder)))), writer: new FolderRemote(folder) };
}
remoteContract('web', open, { writable: false });

/** A server that gives these answers in turn, and then the last for ever. */
async function scripted(t, answers, retries = QUICK_RETRIES) {
  const asked = [];
  const url = await serve(t, (request, response) =>
    answers[Math.min(asked.push(request), answers.length) - 1](response),
  );
  const remote = new WebRemote(new URL(`${url.replace('//', '//reader:hunter2@')}/site/`), retries);
  const read = async () => Buffer.from((await readWhole(remote, 'checkpoint', 'documentBytes')).bytes).toString();
  return { asked, remote, read };
}

const whole = (response) => response.end('whole');
const status = (code, headers) => (response) => response.writeHead(code, headers).end();
const half = (response, then) => response.writeHead(200, { 'content-length': 5 }).write('wh', then);

test('tries again after a busy server or a broken transfer', async (t) => {
  const { read, asked } = await scripted(t, [
    status(503),
    (response) => half(response, () => response.destroy()),
    whole,
  ]);
  assert.equal(await read(), 'whole');
  assert.deepEqual(
    asked.map(({ url }) => url),
    Array(3).fill('/site/checkpoint'),
  );
});

test('gives up on silence, before or within a body', async (t) => {
  for (const answer of [() => {}, half]) {
    const { read } = await scripted(t, [answer], { ...QUICK_RETRIES, idleMs: 40 });
    await assert.rejects(read(), { code: 'network', message: /checkpoint: nothing came for 0.04 s, after 3 tries$/ });
  }
});

test('a refusal is final, and is not taken for absence', async (t) => {
  const { read, asked } = await scripted(t, [status(403)]);
  await assert.rejects(read(), { code: 'network', message: /^http:\/\/127.0.0.1:\d+\/site\/checkpoint: .* 403$/ });
  assert.equal(asked.length, 1);
  assert.equal(asked[0].headers.authorization, `Basic ${btoa('reader:hunter2')}`);
});

test('unpacks gzip, up to the limit', async (t) => {
  const packed = (text) => (response) => response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(text));
  const { read } = await scripted(t, [packed('whole'), packed('x'.repeat(2 ** 22))]);
  assert.equal(await read(), 'whole');
  await assert.rejects(read(), { code: 'limit' });
});

test('follows a few redirects, and keeps the password from another host', async (t) => {
  const other = await serve(t, (request, response) => response.end(String(request.headers.authorization)));
  assert.equal(await (await scripted(t, [status(302, { location: other })])).read(), 'undefined');
  await assert.rejects((await scripted(t, [status(301, { location: '/again' })])).read(), /more than 5 times/);
  await assert.rejects((await scripted(t, [status(301, { location: 'file:///x' })])).read(), /less secure/);
});

test('a front page served in place of a bundle is not that bundle', async (t) => {
  const { remote } = await scripted(t, [status(200, { 'content-type': 'text/html' })]);
  assert.equal(await remote.has('runs/a.car'), false);
});

test('a site has one name, and a bad address is not repeated', () => {
  for (const tail of ['', '/', '/index.html', '/#top']) {
    assert.equal(openSource(`HTTPS://me:hunter2@Verdicts.test/a${tail}`).name, 'https://verdicts.test/a');
  }
  const isDiscreet = ({ code, message }) => code === 'usage' && !message.includes('hunter2');
  for (const address of ['', 'ftp://me:hunter2@a.test', 'https://a.test/?token=hunter2', 's3://me:hunter2@bucket']) {
    assert.throws(() => openSource(address), isDiscreet);
  }
  for (const address of ['https://me:hunter2@a.test', 's3:/bucket/site', 'S3:bucket', 'https:/a.test']) {
    assert.throws(() => openDestination(address), isDiscreet);
  }
});
