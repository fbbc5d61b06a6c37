// For tests that drive real curls: the programs, and a server with the answers that are hard to keep.
import { execFileSync } from 'node:child_process';
import { realpathSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { serve } from './recorder.ts';

const onPath = (name) => realpathSync(execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim());

/** The system's, and the recent one that .ci/install-tools adds. */
export const CURLS = { curl: onPath('curl'), 'curl-8': onPath('curl-8') };

export const BODY = '{"name":"é"}';
const BUSY = '{"name":"busy, so try again"}';
export const LONG = JSON.stringify({ items: Array.from({ length: 4000 }, (_, n) => ({ n, price: `${n}.50` })) });

const tries = new Map();

/** The query says how to answer: `busy` fails every other request, `gzip` compresses, and `trailer` adds one. */
export const { url } = await serve((request, response) => {
  const { pathname, searchParams: asked } = new URL(request.url, 'http://localhost');
  if (pathname === '/moved') return response.writeHead(302, { location: '/?from=moved' }).end('moved');
  if (pathname === '/drop') return request.socket.destroy();
  tries.set(request.url, (tries.get(request.url) ?? 0) + 1);
  const isBusy = asked.has('busy') && tries.get(request.url) % 2 === 1;
  const text = isBusy ? BUSY : pathname === '/long' ? LONG : BODY;
  const bytes = asked.has('gzip') ? gzipSync(text) : Buffer.from(text);
  response.writeHead(isBusy ? 503 : pathname === '/denied' ? 403 : 201, {
    'x-kind': 'test',
    ...(asked.has('gzip') && { 'content-encoding': 'gzip' }),
    ...(asked.has('sized') && { 'content-length': bytes.length }),
    ...(asked.has('trailer') && { trailer: 'x-sum' }),
  });
  if (asked.has('trailer')) response.addTrailers({ 'x-sum': 'abc' });
  response.end(bytes);
});
