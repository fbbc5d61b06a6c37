import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import { formatDollars, parseDollars } from '../../../schema/dollars.ts';
import { mpp, TEST_USDC, USDC, x402, x402v1 } from '../../../test/support/payments.ts';
import { proxyFor, target } from '../../../test/support/proxy.ts';

/** A service that asks a cent at /ask, in the asset that the query names, and takes anything elsewhere. */
async function shop(context, spendCap, allow = []) {
  const api = await target(({ url }, response) => {
    if (!url.startsWith('/ask')) return setTimeout(() => response.end('paid'), 20);
    const accepts = [{ scheme: 'exact', network: 'base', maxAmountRequired: '10000', asset: url.split('?')[1] }];
    response.writeHead(402, { 'content-encoding': 'gzip' }).end(gzipSync(JSON.stringify({ x402Version: 1, accepts })));
  });
  const proxy = await proxyFor(context, [api.host, ...allow], { capture: { spendCap } });
  return { api, proxy, pay: (headers) => proxy.ask(api.url, { headers }) };
}

test('dollars are exact', () => {
  assert.deepEqual(
    ['0', '2.5', '0.000001', '1234.5678'].map((text) => formatDollars(parseDollars(text))),
    ['0.00', '2.50', '0.000001', '1234.5678'],
  );
});

test('requests at the same moment pay up to the cap and no further', async (context) => {
  const { api, proxy, pay } = await shop(context, '0.30');
  const answers = await Promise.all(Array.from({ length: 10 }, () => pay(x402('100000'))));
  assert.deepEqual(answers.map(({ status }) => status).sort(), [200, 200, 200, ...Array(7).fill(403)]);
  assert.deepEqual([api.seen.length, (await pay({})).status], [3, 200]);
  const { captures, log } = await proxy.close();
  assert.equal(log.match(/payment of \$0.10 would pass the spend cap of \$0.30, of which \$0.30 is spent/g).length, 7);
  const paid = captures.flatMap(({ state, payments = [] }) =>
    payments.map(({ usd, sent, real }) => `${state} ${usd} ${sent} ${real}`),
  );
  assert.deepEqual(paid.sort(), [
    ...Array(3).fill('answered 0.10 true true'),
    ...Array(7).fill('refused 0.10 false true'),
  ]);
});

test('both protocols count towards one cap, a test network too', async (context) => {
  const { api, proxy, pay } = await shop(context, '1');
  await proxy.ask(`${api.url}/ask?${USDC}`);
  const payments = [
    x402v1('10000'),
    x402('1', {}, '90000'),
    x402('100000', { asset: TEST_USDC }),
    mpp({ amount: '50', currency: 'usd' }),
    mpp({ amount: '300000', currency: USDC.toLowerCase() }, 'charge', 'payment-authorization'),
  ];
  for (const headers of payments) assert.equal((await pay(headers)).text, 'paid');
  const listed = { authorization: `Bearer a, ${mpp({ amount: '1', currency: 'usd' }).authorization}` };
  for (const headers of [x402('1'), listed]) assert.equal((await pay(headers)).status, 403);
  const amounts = (await proxy.close()).captures.flatMap(({ payments = [] }) =>
    payments.map(({ usd, real }) => `${usd} ${real}`),
  );
  assert.deepEqual(amounts, [
    '0.01 true',
    '0.09 true',
    '0.10 false',
    '0.50 true',
    '0.30 true',
    '0.000001 true',
    '0.01 true',
  ]);
});

test('a payment whose cost cannot be told is refused', async (context) => {
  const { api, proxy, pay } = await shop(context, '1000');
  const refused = async (headers, cause) => {
    const { status, text } = await pay(headers);
    assert.deepEqual([status, cause.test(text)], [403, true], text);
  };
  await refused(x402('1', { asset: `0x${'1'.repeat(40)}` }), /no known price/);
  await refused(mpp({ amount: '1', currency: 'eur' }), /no known price/);
  for (const amount of ['-1', '0.5', '1e3', null]) await refused(x402(amount), /no whole amount/);
  await refused(x402('1', { scheme: 'deferred' }), /its scheme/);
  await refused(mpp({ amount: '1', currency: 'usd' }, 'session'), /its intent/);
  await refused({ 'x-payment': 'nonsense' }, /not JSON/);
  await refused(x402v1('1'), /follows no 402/);
  assert.deepEqual(api.seen, []);
  await proxy.ask(`${api.url}/ask?0x1234`);
  await refused(x402v1('1'), /no known price/);
  await proxy.ask(`${api.url}/ask?${USDC}`);
  await refused(x402v1('1'), /several assets/);
});

test('a payment that the target turns down counts, and one that never left does not', async (context) => {
  const gone = await target(() => {}, { kind: 'plain' });
  await once(gone.server.close(), 'close');
  const { api, proxy, pay } = await shop(context, '0.01', [gone.host]);
  assert.equal((await proxy.ask(gone.url, { via: 'absolute', headers: x402('10000') })).status, 502);
  assert.equal((await proxy.ask(`${api.url}/ask`, { headers: x402('10000') })).status, 402);
  assert.equal((await pay(x402('1'))).status, 403);
});
