import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { request } from 'node:http';
import { Readable } from 'node:stream';
import { test } from 'node:test';
import fc from 'fast-check';
import { proxyFor, target } from '../../test/support/proxy.ts';
import { parseDestination } from '../allowlist.ts';
import { OPCODE, readFrames, writeFrames } from './frames.ts';

const all = (frames) => Readable.from(frames).toArray();
const read = (...chunks) => all(readFrames(Readable.from(chunks.map((hex) => Buffer.from(hex, 'hex')))));
const textFrame = (text) => ({ opcode: OPCODE.text, data: Buffer.from(text) });

test('reads the examples of RFC 6455, section 5.7, with a ping between fragments', async () => {
  assert.deepEqual(await read('810548656c6c6f', '818537fa213d7f9f4d5158'), [textFrame('Hello'), textFrame('Hello')]);
  assert.deepEqual(await read('010348656c', '8900', '80026c6f'), [
    { opcode: 9, data: Buffer.alloc(0) },
    textFrame('Hello'),
  ]);
});

test('a message that is unfinished, compressed or huge is an error', async () => {
  await assert.rejects(read('010348656c'), /ended within a message/);
  await assert.rejects(read('c10100'), /extension/);
  await assert.rejects(read('827f0000010000000000'), /over 64 MiB/);
});

test('what is written is read back, however it is split', async () => {
  const sizes = fc.array(fc.constantFrom(0, 1, 125, 126, 65_535, 65_536), { maxLength: 4 });
  const property = fc.asyncProperty(
    sizes,
    fc.constantFrom('client', 'server'),
    fc.nat(70_000),
    async (sizes, as, at) => {
      const frames = sizes.map((size) => ({ opcode: OPCODE.binary, data: Buffer.alloc(size, 'abcde') }));
      const bytes = Buffer.concat(await all(writeFrames(frames, as)));
      assert.deepEqual(await all(readFrames(Readable.from([bytes.subarray(0, at), bytes.subarray(at)]))), frames);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

for (const kind of ['plain', 'http2']) {
  test(`a WebSocket to a target by ${kind} passes and is kept, with a credential lent`, async (context) => {
    const [api, value, heard] = [await target(() => {}, { kind }), randomUUID(), []];
    api.server.on('upgrade', async ({ headers }, socket) => {
      heard.push(headers['sec-websocket-extensions']);
      socket
        .on('error', () => {})
        .write('HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\r\n');
      for await (const frame of readFrames(socket)) {
        heard.push(String(frame.data));
        socket.write((await all(writeFrames([frame], 'server')))[0]);
        if (frame.opcode === OPCODE.close) return socket.end();
      }
    });
    const credentials = [{ name: 'KEY', value, endpoint: parseDestination(api.host) }];
    const proxy = await proxyFor(context, [api.host], { capture: { credentials } });
    const connection = await proxy.open(api.url);
    const headers = {
      host: api.host,
      connection: 'Upgrade',
      upgrade: 'websocket',
      'sec-websocket-extensions': 'permessage-deflate',
    };
    const [, socket] = await once(request({ headers, createConnection: () => connection }).end(), 'upgrade');
    const said = [
      textFrame('key probeseal-KEY-stand-in'),
      { opcode: OPCODE.binary, data: Buffer.of(1) },
      { opcode: OPCODE.close, data: Buffer.alloc(0) },
    ];
    socket.write(Buffer.concat(await all(writeFrames(said, 'client'))));
    assert.deepEqual(await all(readFrames(socket)), said);
    assert.deepEqual(heard, [undefined, `key ${value}`, '\x01', '']);
    const [{ response, request: asked, sent, received }] = (await proxy.close()).captures;
    assert.deepEqual([sent, received].map(String), Array(2).fill('key probeseal-KEY-stand-in\nAQ==\n'));
    assert.deepEqual(
      [response.status, asked.body, response.body],
      [101, { size: 32 }, { size: 32, substituted: [{ offset: 4, length: 22 }] }],
    );
  });
}
