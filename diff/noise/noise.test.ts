import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { createRandom } from '../../test/support/runs.ts';
import { idStyles } from '../../test/support/services.ts';
import { noiseBetween } from './noise.ts';

const clocks = { from: Date.UTC(2026, 8, 5, 13), to: Date.UTC(2026, 9, 2, 9) };

/** `path` is a name, or `parent.name`. Both orders must give one answer. */
function judge(path, a, b) {
  const [name, parent = ''] = path.split('.').reverse();
  const rule = noiseBetween(a, b, { name, parent, clocks });
  assert.equal(
    noiseBetween(b, a, { name, parent, clocks: { from: clocks.to, to: clocks.from } }),
    rule,
    `${path} swapped`,
  );
  return rule;
}

const NOISE = {
  id: [
    ['id', '41', '42'],
    ['name', 'web-7d9f8b6c5d-x2kqp', 'web-5c4b9f7a8e-ndrto'],
    ['name', 'test-project-a8f3k', 'test-project-zq91x'],
    ['url', 'https://brave-otter-4821.acme.test', 'https://calm-river-19370.acme.test'],
    ['confirmation', 'ABC48213907', 'ABC90177235'],
    ['orderId', '9912992', '10013050'],
    ['order-number', 'INV-2026-000123', 'INV-2026-000187'],
    ['userid', '7', '19'],
    ['pk', '41', '58'],
    ['', '<r:Id>41</r:Id><Elapsed>12</Elapsed>', '<r:Id>58</r:Id><Elapsed>17</Elapsed>'],
    ['price.id', '41', '58'],
    ['customer', '482913', '482977'],
    ['id', 'ord_41', 'ord_42'],
    ['id', 'ORD12345', 'ORD12399'],
    ['id', 'a1f3', '09bc'],
    ['id', 'gid://shop/Product/7241', 'gid://shop/Product/7302'],
    ['tweet', '1833921847261937664', '1841002938475612161'],
    ['price', 'price_1QxTz2Lk9WvBn4Hs', 'price_1RaUy7Mj3XcDp8Gt'],
    ['revision', '3f786850e387550fdab836ed7e6dc881de23001b', '89e6c98d92887913cadf06b2adb97f26cde4849b'],
    ['login', 'sandbox-48213', 'sandbox-90177'],
    ['after', 'eyJpZCI6MTIzfQ', 'eyJpZCI6MTI0fQ'],
    ['key_prefix', 'qb_8f3a', 'qb_c01d'],
    ['x-edge-id', 'sfo1::abcde-17', 'iad1::qwxzp-4'],
    ['message', 'No order with id 41', 'No order with id 42'],
    ['signature', 't=1,v1=3f786850e387550f', 't=1,v1=89e6c98d92887913'],
    ['commit', '3f78685', 'c9e6a91'],
    ['confirmation_code', 'X7K2P9', 'Q4ZM1W'],
    ['next_cursor', '20', '40'],
    ['nextPageToken', 'CgQIARAB', 'CgQIAhACGgIIAQ=='],
    ['etag', 'W/"2a-x9Kq"', 'W/"2b-Zp0/w"'],
    [
      'traceparent',
      '00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01',
      '00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-00',
    ],
    ['x-amzn-trace-id', 'Root=1-5759e988-bd862e3fe1be46a994272793', 'Root=1-67891233-abcdef012345678912345678'],
    ['cf-ray', '8c1d2e3f4a5b6c7d-SJC', '8d0a9b8c7d6e5f40-AMS'],
    ['x-amz-id-2', 'ef8yU9AS1ed4OpIszj7UDNEHGran/0x+Q=', 'Uuag1LuByRx9e6j5Onimru9pO4ZVKnJ2Qz7/C1N'],
    ['x-upstream', 'web-7d9f8b6c5-x2k4p', 'web-5c8d7f9b4-qz7wn'],
    ['location', '/v2/orders/41', '/v2/orders/58'],
    [
      'link',
      '<https://a.test/items?limit=10&cursor=abc1>; rel="next"',
      '<https://a.test/items?limit=10&cursor=zz92>; rel="next"',
    ],
    [
      'url',
      'https://a.test/acct_1Kq9ZxWv3Bn/logs?object=req_LoQBsIG7WC02fg',
      'https://a.test/acct_1Mz4YpTu8Dc/logs?object=req_9xKpQ2vZr7TnWb',
    ],
    ['message', 'Order 9912992 was created.', 'Order 9913050 was created.'],
    ['error', 'No such customer: cus_Nf3xQ9pLk2Zr7v', 'No such customer: cus_Tb8wY1mHs6Jd4q'],
    ['message', 'See ticket #88213', 'See ticket #90017'],
    ['content-security-policy', "script-src 'nonce-r4Nd0mXq9z=='", "script-src 'nonce-Zk8/Qw2+pY=='"],
    ['', '<input name="csrf" value="9fKq2ZxW8vBn3LpT">', '<input name="csrf" value="Xr7TmQ1zKd5JwY0c">'],
  ],
  time: [
    ['url', '/uploads/2026/03/a.png', '/uploads/2026/10/a.png'],
    ['url', '/x/2026/9/5/13/a', '/x/2026/10/2/09/a'],
    ['key', 'logs/year=2026/month=09/day=05/a', 'logs/year=2026/month=10/day=02/a'],
    ['url', 'https://acme.test/api/items/2026-09-05/a', 'https://acme.test/api/items/2026-10-02/a'],
    ['path', 'exports/2026-01-05/a.csv', 'exports/2026-03-22/a.csv'],
    ['name', 'probe_2026-09-05T13-00-00_kq7be', 'probe_2026-10-02T09-01-11_ndrto'],
    ['anything', '2026-09-05T13:12:18Z', '2026-10-02T09:00:01.250Z'],
    ['anything', '2026-09-05T13:12:18+02:00', '2026-11-02T09:00:01.5+01:00'],
    ['createDate', '2026-09-05 13:13:11', '2026-10-02 09:01:40'],
    ['date', 'Sat, 05 Sep 2026 13:12:42 GMT', 'Fri, 02 Oct 2026 09:00:00 GMT'],
    ['x-stamp', '20260905T131218Z', '20261002T090001Z'],
    ['expires_at', '2026-09-12', '2026-10-09'],
    ['validUntil', 'Sep 12, 2026', 'October 9, 2026'],
    ['billing_date', '09/12/2026', '10/09/2026'],
    ['trial_through', '2026-09-19', '2026-10-16'],
    ['as_of', '2026-09-05', '2026-10-02'],
    ['file', 'report-2026-09-05.csv', 'report-2026-10-02.csv'],
    ['url', 'https://a.test/uploads/2026/09/05/a.png', 'https://a.test/uploads/2026/10/02/a.png'],
    ['t', '1788613938', '1790931600'],
    ['when', '1788613938123', '1790931600456'],
    ['ts', '1788613938.000200', '1790931600.000100'],
    ['when', '1788613938.25', '1790931601'],
    ['created', '1188613938', '1190931600'],
    ['createTime.nanos', '123000000', '98000000'],
    ['x-ratelimit-reset', '1788617560', '1790935200'],
    ['name', 'probe-1788613984.com', 'probe-1790931644.com'],
    ['message', 'This sandbox expires 2026-09-12 (in 7 days).', 'This sandbox expires 2026-10-09 (in 7 days).'],
    ['url', 'https://a.test/?since=2026-09-05T13%3A12%3A18Z', 'https://a.test/?since=2026-10-02T09%3A00%3A01Z'],
    ['', 'Sep  5 13:12:18 host started', 'Oct 12 09:00:01 host started'],
  ],
  counter: [
    ['x-ratelimit-remaining', '19', '17'],
    ['X-Rate-Limit-Remaining-Minute', '59', '3'],
    ['x-ratelimit-reset-tokens', '6m0s', '17ms'],
    ['ratelimit', 'limit=100, remaining=50, reset=5', 'limit=100, remaining=12, reset=41'],
    ['ratelimit', '"default";r=50;t=30', '"default";r=49;t=2'],
    ['x-api-call-limit', '32/40', '1/40'],
    ['limit-info', 'api-usage=25/15000', 'api-usage=31/15000'],
    ['retry-after', '30', '12'],
    ['limits.used', '1', '2'],
    ['daily.used', '1', '2'],
    ['ttlRemaining', '86399', '86012'],
    ['expires_in', '3599', '3600'],
  ],
  latency: [
    ['took', '3', '17'],
    ['elapsedMs', '120', '98'],
    ['x-runtime', '0.012345', '0.2'],
    ['x-response-time', '12ms', '1.2s'],
    ['x-envoy-upstream-service-time', '41', '7'],
    ['server-timing', 'db;dur=53, app;dur=47.2', 'db;dur=8, app;dur=12'],
    ['timings.dns', '4', '11'],
    ['duration', '0.2341', '0.31'],
    ['duration', '123', '450'],
    ['', 'added 2 packages in 3s', 'added 2 packages in 912ms'],
    ['message', 'Too many requests. Try again in 20 seconds.', 'Too many requests. Try again in 7 seconds.'],
  ],
  mask: [
    ['key', 'pk1_sb_4…[redacted]', 'pk1_sb_c…[redacted]'],
    ['key', 'qb_sec_…[redacted]', '[REDACTED]'],
    ['key', 'qb_sec_…[redacted]', 'qb_…[redacted]'],
    ['link', 'https://a.test/claim/…[redacted]', 'https://a.test/claim/9fKq2ZxW.8vBn'],
    ['message', "The key 'rk_test_51***…***7Zr9' is limited.", "The key 'rk_test_51***…***Qp2x' is limited."],
  ],
  transport: [
    ['yourIp', '192.0.2.7', '198.51.100.23'],
    ['origin', '192.0.2.7', '2001:db8::1f'],
  ],
};

const CHANGES = [
  ['price', '11.08', '12.50'],
  ['amount', '1788613938', '1790931600'],
  ['balance', '1833921847261937664', '1841002938475612161'],
  ['price.value', '1788613938', '1790931600'],
  ['amount_remaining', '500', '400'],
  ['credits_remaining', '500', '400'],
  ['credits.remaining', '500', '400'],
  ['disk', '1610612736', '2147483648'],
  ['value', '1000000000000000000', '2000000000000000000'],
  ['x-api-version', '3.18', '3.19'],
  ['api_version', '2026-09-05', '2026-10-02'],
  ['vendor-version', '2026-08-26.dahlia', '2026-09-30.dahlia'],
  ['version', '20260905131218', '20261002090001'],
  ['version', '1.4.2+3f786850', '1.4.2+89e6c98d'],
  ['revision', '2026-09-05', '2026-10-02'],
  ['spec', '2024-01-01', '2025-06-30'],
  ['versions.id', '2024-01-01', '2025-06-30'],
  ['sunset', 'Sat, 05 Sep 2026 13:12:42 GMT', 'Fri, 02 Oct 2027 09:00:00 GMT'],
  ['url', 'https://a.test/2010-04-01/accounts', 'https://a.test/2024-06-01/accounts'],
  ['url', 'https://a.test/x?api-version=2026-09-05', 'https://a.test/x?api-version=2026-10-02'],
  ['message', 'API version 2024-01-01 is deprecated.', 'API version 2025-01-01 is deprecated.'],
  ['server', 'nginx/1.25.3', 'nginx/1.27.0'],
  ['id', 'model-4o-2024-08-06', 'model-4o-2024-11-20'],
  ['id', 'model-3-sonata-20240620', 'model-3-sonata-20241022'],
  ['id', 'us-east-1', 'us-east-2'],
  ['id', 'starter', 'business'],
  ['id', 'v1', 'v2'],
  ['id', 'plan_1', 'plan_2'],
  ['id', 'xyz-4o', 'o3-pro'],
  ['ref', 'v1.2.3', 'v1.2.4'],
  ['what', 'ERR_40123', 'ERR_40977'],
  ['compatibility_date', '2026-09-05', '2026-10-02'],
  ['message', 'Please use 2024-06-20 or later.', 'Please use 2025-03-31 or later.'],
  ['key', 'dark_mode', 'light_mode'],
  ['token', 'USDC', 'USDT'],
  ['hash', 'sha256', 'sha512'],
  ['plan_id', '3', '4'],
  ['error.id', '1001', '1002'],
  ['order', '1', '2'],
  ['created', '3', '4'],
  ['id', 'cs_test_9fKq2ZxW8vBn3LpT', 'cs_live_Xr7TmQ1zKd5JwY0c'],
  ['id', 'cus_9fKq2ZxW8vBn3LpT', 'acct_Xr7TmQ1zKd5JwY0c'],
  ['id', 'pk_9fKq2ZxW8vBn3LpT', 'sk_Xr7TmQ1zKd5JwY0c'],
  ['key', 'sk_test_…[redacted]', 'sk_live_…[redacted]'],
  ['link', 'https://a.test/claim/…[redacted]/accept', 'https://a.test/claim/…[redacted]/decline'],
  ['url', 'https://a.test/v1/9fKq2ZxW8vBn3LpT', 'https://a.test/v2/Xr7TmQ1zKd5JwY0c'],
  ['url', 'https://a.test/x?limit=10&cursor=9fKq2Z', 'https://a.test/x?limit=20&cursor=Xr7TmQ'],
  ['url', 'https://sandbox.a.test/9fKq2ZxW8vBn3LpT', 'https://live.a.test/Xr7TmQ1zKd5JwY0c'],
  ['more_info', 'https://a.test/docs/errors/20003', 'https://a.test/docs/errors/20429'],
  ['code', 'E4A1B2C3', 'F9D8E7A6'],
  ['code', '0x80070005', '0x8007000E'],
  ['errorCode', '10004', '10007'],
  ['why', 'AUTHX50076', 'AUTHX70011'],
  ['what', 'INSUFFICIENT_FUNDS', 'ACCOUNT_SUSPENDED'],
  ['what', 'PaymentRequired', 'AccountDisabled'],
  ['what', 'requires_kyc', 'requires_3ds'],
  ['what', 'ECDHE-RSA-AES128-GCM-SHA256', 'ECDHE-RSA-AES256-GCM-SHA384'],
  ['what', 'TLS_AES_128_GCM_SHA256', 'TLS_CHACHA20_POLY1305_SHA256'],
  ['what', 'm5d.24xlarge', 'c6g.12xlarge'],
  ['what', 'x86_64-linux-gnu', 'aarch64-linux-musl'],
  ['what', 'application/json', 'application/x-ndjson'],
  ['what', 'ECONNRESET', 'ENOTFOUND'],
  ['what', 'decade', 'facade'],
  ['cursor', 'pointer', 'text'],
  ['request_id', 'req_9fKq2ZxW8vBn', ''],
  ['message', 'Error 1042: request req_9fKq2ZxW8vBn failed', 'Error 1043: request req_Xr7TmQ1zKd5J failed'],
  ['message', 'Request req_9fKq2ZxW8vBn was denied', 'Request req_Xr7TmQ1zKd5J was queued'],
  ['message', 'This order costs $1108', 'This order costs $1250'],
  ['message', 'At most 100 requests in 60 seconds', 'At most 100 requests in 10 seconds'],
  ['message', 'At most 20 uploads in 60s', 'At most 20 uploads in 10s'],
  ['message', 'The link expires in 600 seconds', 'The link expires in 60 seconds'],
  ['message', 'timeout of 500ms exceeded', 'timeout of 900ms exceeded'],
  ['x-ratelimit-limit', '20', '10'],
  ['x-ratelimit-limit-tokens', '30000', '40000'],
  ['max_tokens', '4096', '8191'],
  ['users', '4521', '4600'],
  ['price_per_token', '15', '20'],
  ['total_due', '150000001', '250000001'],
  ['build', '4521', '4600'],
  ['message', 'Free for the next 30 days', 'Free for the next 14 days'],
  ['message', 'You are #1 in line', 'You are #3 in line'],
  ['debounce_ms', '500', '1000'],
  ['runtime', 'nodejs18.x', 'nodejs20.x'],
  ['runtime', '20.11.0', '22.1.0'],
  ['processing_time', '3 days', '5 days'],
  ['ns', 'ns1.a.test', 'ns2.a.test'],
  ['x-api-call-limit', '32/40', '32/80'],
  ['ratelimit', 'limit=100, remaining=50', 'limit=60, remaining=12'],
  ['ratelimit-policy', '100;w=60', '100;w=3600'],
  ['timeout_ms', '5000', '3000'],
  ['maxResponseTime', '30', '10'],
  ['duration', '1', '2'],
  ['expires_in', '3600', '7200'],
  ['TTL', '86400', '3600'],
  ['cache-control', 'max-age=60', 'max-age=600'],
  ['strict-transport-security', 'max-age=63072000', 'max-age=31536000'],
  ['expires', 'never', '2026-10-02'],
  ['created', '2026-09-05T13:12:18Z', 'Fri, 02 Oct 2026 09:00:00 GMT'],
  ['created', '1788613938', '1790931600456'],
  ['pricing.request', '1108', '1250'],
  ['', '<Id>41</Id><Amount>1788613938</Amount>', '<Id>58</Id><Amount>1790931600</Amount>'],
  ['', '<b>id</b>41', '<b>id</b>58'],
  ['prices.token', '2', '3'],
  ['pricing.query_ms', '0.002', '0.003'],
  ['id', 'price_basic_2025', 'price_basic_2026'],
  ['chainId', '84532', '8453'],
  ['key', 'RS256', 'ES384'],
  ['api_key', '…[redacted]', 'pending'],
  ['processing_time', '24h', '72h'],
  ['duration', '48', '365'],
  ['grace_ms', '250', '150'],
  ['uptime', '99.99', '99.5'],
  ['cutoff', '17:00:00', '15:30:00'],
  ['phone', '+14155550101', '+14155550199'],
  ['content', '192.0.2.7', '198.51.100.23'],
];

for (const [rule, cases] of Object.entries(NOISE)) {
  test(`sets aside as ${rule}`, () => {
    assert.deepEqual(
      cases.filter((one) => judge(...one) !== rule).map((one) => [...one, judge(...one)]),
      [],
    );
  });
}

test('keeps prices, versions, flags, enums, errors and limits', () => {
  assert.deepEqual(
    CHANGES.filter((one) => judge(...one) !== undefined).map((one) => [...one, judge(...one)]),
    [],
  );
});

test('knows ids of every style by shape alone, in a value, a URL and a sentence', () => {
  const frames = [(id) => id, (id) => `https://a.test/v1/x/${id}?full=1`, (id) => `Could not find ${id}, sorry.`];
  for (const [style, draw] of Object.entries(idStyles(createRandom('ids')))) {
    for (let round = 0; round < 150; round++) {
      const [a, b] = [draw(), draw()].map(frames[round % frames.length]);
      assert.ok(judge('anything', a, b), `${style}: ${a} and ${b}`);
    }
  }
});

test('gives one answer in either order, for any texts', () => {
  const piece = fc.constantFrom(
    ...'id = 41 4217 9fKq2Z Xr7TmQ1z _ / - . 2026-09-05 13:12:18 …[redacted] ms live'.split(' '),
    ' ',
  );
  const text = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(''));
  const name = fc.constantFrom('', 'id', 'price', 'created', 'took', 'etag', 'version');
  fc.assert(
    fc.property(name, text, text, text, (path, shared, a, b) => void judge(path, shared + a, shared + b)),
    { seed: 5, numRuns: 2000 },
  );
});

test('a version in a path, and a word after a time, are not taken for a dated path or a generated name', () => {
  for (const [name, a, b] of [
    ['url', '/2010-04-01/Accounts', '/2024-06-01/Accounts'],
    ['url', '/api/2026-09-05/items', '/api/2026-10-02/items'],
    ['url', '/terms/2026-01-05/', '/terms/2026-03-22/'],
    ['schema', 'https://acme.test/2019/09/schema', 'https://acme.test/2020/12/schema'],
    ['name', 'job-20260905130000123-started', 'job-20261002090000456-stopped'],
    ['name', 'build-1788615016-arm64', 'build-1790615016-win32'],
    ['name', 'basic-plan-2025', 'gold-tier-2026'],
    ['name', 'small-pack-1000', 'large-box-5000'],
  ])
    assert.equal(judge(name, a, b), undefined, a);
});
