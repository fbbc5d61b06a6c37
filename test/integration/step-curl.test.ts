// Needs curl.
import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { scratch } from '../support/cli.ts';
import { serve, start } from '../support/recorder.ts';

const BODY = '{"name":"é"}';

const { url } = await serve((request, response) => {
  if (request.url === '/moved') response.writeHead(302, { location: '/' }).end('moved');
  else if (request.url === '/gzip') response.writeHead(200, { 'content-encoding': 'gzip' }).end(gzipSync(BODY));
  else if (request.url === '/drop') request.socket.destroy();
  else response.writeHead(request.url === '/denied' ? 403 : 201, { 'x-kind': 'test' }).end(BODY);
});

async function curl(args, path = '/', cwd = scratch()) {
  const command = ['step', 'a', '-o', 'run', '--', 'curl', '-q', '--noproxy', '*', '-sS', ...args, url + path];
  const read = (name) => (existsSync(join(cwd, name)) ? readFileSync(join(cwd, name), 'utf8') : undefined);
  return { ...(await start(command, { cwd }).result), read, kept: (extension) => read(`run/01-a.${extension}`) };
}

test('status, size and headers are kept, and the output is only what curl gave', async () => {
  const { status, stdout, stderr, kept } = await curl([]);
  assert.deepEqual(
    [status, stdout, stderr, kept('out'), kept('err'), kept('body')],
    [0, BODY, '', BODY, '', undefined],
  );
  assert.match(kept('step'), /^\$ curl -q --noproxy '\*' -sS http:\S+\n01-a http=201 time=[\d.]+s size=13 exit=0 at=/);
  assert.match(kept('headers'), /^HTTP\/1.1 201 Created\r\nx-kind: test\r\n/);
});

test("the user's -o, -D and -w still work", async () => {
  const { stdout, read, kept } = await curl(['-o', 'my é.json', '-D', 'my.headers', '-w', '%{http_code}\\n']);
  assert.deepEqual([stdout, read('my é.json'), kept('body')], ['201\n', BODY, BODY]);
  assert.equal(read('my.headers'), kept('headers'));
});

test('the body is kept apart from whatever else is on standard output', async () => {
  for (const args of [['-i'], ['-D-'], ['-iL'], ['-D', '/dev/stdout', '-o', '/dev/stdout']]) {
    const { stdout, kept } = await curl([...args, '-w', ' %{http_code}'], args[0] === '-iL' ? '/moved' : '/');
    assert.deepEqual([stdout, kept('body')], [`${kept('headers')}${BODY} 201`, BODY], args.join(' '));
  }
});

test('a format is read from its file, and may write to standard error', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'format'), '%{stderr}got\n %{http_code}\n');
  const { stdout, stderr } = await curl(['-w', '@format'], '/', cwd);
  assert.deepEqual([stdout, stderr], [BODY, 'got 201']);
});

test('a decoded body is kept whole', async () => {
  assert.equal((await curl(['--compressed', '-i'], '/gzip')).kept('body'), BODY);
});

test('a failure keeps its status, and no stale file is taken for its body', async () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'stale'), 'old');
  const denied = await curl(['-f', '-o', 'stale'], '/denied', cwd);
  assert.deepEqual([denied.status, denied.kept('body')], [22, undefined]);
  assert.match(denied.kept('step'), /http=403 .* exit=22/);
  assert.match((await curl([], '/drop')).kept('step'), /http=000 .* size=0 exit=52/);
});

test('steps that start together get a number each', async () => {
  const cwd = scratch();
  const steps = ['a', 'b', 'c', 'd'].map((name) => start(['step', name, '--json', '--', 'true'], { cwd }).result);
  const numbers = (await Promise.all(steps)).map(({ stdout }) => JSON.parse(stdout).label.slice(0, 2));
  assert.equal(new Set(numbers).size, 4);
});
