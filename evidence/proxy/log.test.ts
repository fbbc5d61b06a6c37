import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { LIMITS } from '../../schema/limits.ts';
import { fenced, logLine, proxyLog, readProxyLog, transcriptOf, UP } from '../../test/support/egress.ts';
import { looksLikeProxyLog } from './find.ts';
import { ProxyLogReader, tallyHosts } from './log.ts';

const read = (text) => readProxyLog('egress.log', Buffer.from(text));
const spell = ({ connections }) => connections.map(({ host, port, outcome }) => `${host} ${port} ${outcome}`);
const logOf = (...messages) => messages.map((message, index) => logLine('CONNECT', UP + index, message)).join('');
const request = (socket, target, method = 'CONNECT') =>
  `Request (file descriptor ${socket}): ${method} ${target} HTTP/1.1`;
const established = (host) => `Established connection to host "${host}" using file descriptor 9.`;
const refused = (what, filter = 'domain') => `Proxying refused on filtered ${filter} "${what}"`;

const PAIRINGS = {
  'pairs by host, not by order': [
    [request(5, 'b.test:443'), request(6, 'a.test:443'), established('a.test'), refused('b.test')],
    ['a.test 443 allowed', 'b.test 443 blocked'],
  ],
  'ignores case and a final dot': [[request(5, 'A.Test.:443'), established('a.TEST')], ['a.test 443 allowed']],
  'gives a refused port to its own request, though the refusal comes late': [
    [
      request(5, 'a.test:8443'),
      request(6, 'a.test:8080'),
      established('a.test'),
      'Refused CONNECT method on port 8443',
    ],
    ['a.test 8080 allowed', 'a.test 8443 blocked'],
  ],
  'leaves a request unknown once its socket is used again': [
    [request(5, 'a.test:443'), request(5, 'a.test:8080'), established('a.test')],
    ['a.test 443 unknown', 'a.test 8080 allowed'],
  ],
  'takes the host of a URL, not its user': [
    [request(5, 'http://a.test:…[redacted]@b.test/x?to=c.test@d.test', 'GET'), established('b.test')],
    ['b.test 80 allowed'],
  ],
  'reads a filtered URL that was cut short': [
    [request(5, 'http://a.test:81/aaa', 'GET'), refused('http://a.test:81/aaa', 'url').slice(0, -2)],
    ['a.test 81 blocked'],
  ],
  'reads IPv6 addresses': [
    [
      request(5, '[::1]:443'),
      established('::1'),
      request(5, '[::1]:9'),
      'opensock: Could not establish a connection to ::1:9',
    ],
    ['::1 443 allowed', '::1 9 failed'],
  ],
  'reads a name that does not resolve': [
    [request(5, 'a.test:443'), 'opensock: Could not retrieve address info for a.test:443: Name or service not known'],
    ['a.test 443 failed'],
  ],
  'credits an upstream proxy to the host that was asked for': [
    [request(5, 'a.test:443'), 'Established connection to upstream proxy "up.test" using file descriptor 6.'],
    ['a.test 443 allowed'],
  ],
  'counts an outcome that has no request': [[established('a.test')], ['a.test undefined allowed']],
};

for (const [name, [messages, expected]] of Object.entries(PAIRINGS)) {
  test(`tinyproxy: ${name}`, () => assert.deepEqual(spell(read(logOf(...messages))), expected));
}

test('tinyproxy: an outcome that two ports could own is marked', () => {
  const { connections } = read(logOf(request(5, 'a.test:81'), request(6, 'a.test:82'), established('a.test')));
  assert.equal(connections.find(({ outcome }) => outcome === 'allowed').portInDoubt, true);
});

test('tinyproxy before 1.11, and through syslog', () => {
  const log = read(`CONNECT   Sep 05 13:00:01 [21]: Connect (file descriptor 7): box.net [172.22.0.3]
CONNECT   Sep 05 13:00:01 [21]: ${request(7, 'a.test:443')}
Sep  5 13:00:01 gate tinyproxy[22]: ${request(7, 'b.test:443')}
ERROR     Sep 05 13:00:01 [22]: opensock: Could not retrieve info for b.test
CONNECT   Sep 05 13:00:02 [21]: ${established('a.test')}`);
  assert.deepEqual(spell(log), ['b.test 443 failed', 'a.test 443 allowed']);
  assert.equal(log.unread, undefined);
});

test("docker's prefix gives the year and the zone", () => {
  const log = read(proxyLog(['a.test']).replace(/^(?=.)/gm, 'proxy-1  | 2026-09-05T06:00:01.250000000+02:00 '));
  assert.deepEqual(log.connections[0].stamp, { kind: 'instant', ms: Date.UTC(2026, 8, 5, 4, 0, 1, 250) });
});

test("squid's native time is that of the end", () => {
  const { connections } = read(
    '1788613205.500 4500 10.0.0.2 TCP_TUNNEL/200 9 CONNECT a.test:443 - HIER_DIRECT/10.1.1.1 -',
  );
  assert.equal(connections[0].stamp.ms, UP + 1000);
});

test("squid's combined format, in which a server's own 403 is not a refusal", () => {
  const line = (call, status, result) =>
    `10.0.0.2 - - [05/Sep/2026:15:00:01 +0200] "${call} HTTP/1.1" ${status} 9 "-" "probe \\"x\\" TCP_DENIED:X" ${result}\n`;
  const log = read(
    line('GET http://a.test/x', 403, 'TCP_MISS:HIER_DIRECT') +
      line('CONNECT b.test:443', 403, 'TCP_DENIED:HIER_NONE') +
      line('CONNECT c.test:443', 503, 'NONE_NONE:HIER_DIRECT') +
      line('NONE error:invalid-request', 400, 'NONE_NONE:HIER_NONE'),
  );
  assert.deepEqual(spell(log), ['a.test 80 allowed', 'b.test 443 blocked', 'c.test 443 failed']);
  assert.equal(log.connections[0].stamp.ms, UP + 1000);
});

test('a restart begins a session, and a log at level Notice shows no allowed traffic', () => {
  const notice = proxyLog(['a.test', '!b.test'], UP + 9000).replace(/^CONNECT.*\n/gm, '');
  const { sessions } = read(proxyLog(['a.test']) + notice);
  assert.deepEqual(sessions.map(spell), [['a.test 443 allowed'], ['b.test undefined blocked']]);
  assert.deepEqual(
    sessions.map(({ showsAllowed }) => showsAllowed),
    [true, false],
  );
});

test('lines that are not understood are counted', () => {
  const log = proxyLog(['a.test']);
  const { unread } = read(`${log}\nout of memory\n${logLine('CONNECT', UP, 'Established a link to b.test')}`);
  assert.deepEqual(unread, { count: 2, first: { file: 'egress.log', line: 6, offset: log.length + 1 }, traffic: true });
});

test('a very long log is counted in full, in bounded memory', () => {
  const line = (host) => `1788613205.500 1 10.0.0.2 TCP_TUNNEL/200 9 CONNECT ${host}:443 - HIER_DIRECT/10.1.1.1 -\n`;
  const { connections } = read(line('a.test').repeat(LIMITS.logConnections + 500) + line('b.test'));
  assert.equal(connections.length, LIMITS.logConnections + 2);
  assert.deepEqual(
    tallyHosts(connections).map(({ allowed }) => allowed),
    [LIMITS.logConnections + 500, 1],
  );
});

test('only a proxy log looks like one', () => {
  const log = proxyLog(['a.test', '!b.test']);
  const looks = (text) => looksLikeProxyLog(Buffer.from(text));
  assert.ok(
    looks(log) && looks(`$ docker logs proxy\nstarting\n${log}`) && looks(Buffer.from(`\ufeff${log}`, 'utf16le')),
  );
  const others = [
    '',
    transcriptOf([fenced(log)]),
    `Notes\n\n${fenced(log)}`,
    JSON.stringify({ log }),
    '> CONNECT a.test:443 HTTP/1.1\n< HTTP/1.0 200 Connection established\n* TCP_NODELAY set\n',
    '10.0.0.2 - - [05/Sep/2026:13:00:01 +0000] "CONNECT a.test:443 HTTP/1.1" 400 9 "-" "TCP_MISS:x"\n',
    'Sep  5 13:00:01 gate sshd[22]: Accepted publickey\n',
  ];
  assert.deepEqual(others.filter(looks), []);
});

const SAVED = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`),
  (text) => Buffer.from(text.replaceAll('\n', ' \r').trimEnd()),
  (text) => Buffer.from(text.toLowerCase()),
  (text) => Buffer.from(text.replaceAll(' ', '\u00a0').replace(/^\w+/gm, '\x1b[32m$&\x1b[0m')),
  (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  (text) => Buffer.from(text, 'utf16le').swap16(),
];

test('however a log is saved and cut into chunks, it shows what happened, on the same lines', () => {
  const call = fc.tuple(
    fc.constantFrom('', '!', '?', '~'),
    fc.constantFrom('a.test', 'b.test'),
    fc.constantFrom(443, 8080),
  );
  const outcomes = { '': 'allowed', '!': 'blocked', '?': 'unknown', '~': 'failed' };
  fc.assert(
    fc.property(
      fc.array(call, { maxLength: 20 }),
      fc.constantFrom(...SAVED),
      fc.integer({ min: 1, max: 400 }),
      (calls, save, size) => {
        const text = proxyLog(calls.map(([sign, host, port]) => `${sign}${host}:${port}`));
        const [bytes, reader] = [save(text), new ProxyLogReader('egress.log')];
        for (let at = 0; at < bytes.length; at += size) reader.push(bytes.subarray(at, at + size));
        const log = reader.finish();
        assert.deepEqual(
          spell(log),
          calls.map(([sign, host, port]) => `${host} ${port} ${outcomes[sign]}`),
        );
        const lines = ({ connections }) => connections.map(({ place }) => place.line);
        assert.deepEqual([lines(log), log.unread], [lines(read(text)), undefined]);
      },
    ),
    { seed: 4, numRuns: 150 },
  );
});

test('in any interleaving, each host keeps its own outcomes', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(3), fc.nat(40), fc.nat(40)), { maxLength: 700, size: 'max' }), (calls) => {
      const events = calls.flatMap(([host, wait, lag], index) => [
        [index + wait, request(index, `h${host}.test:443`)],
        [index + wait + lag + 0.5, (host % 2 ? refused : established)(`h${host}.test`)],
      ]);
      const log = read(logOf(...events.sort(([a], [b]) => a - b).map(([, message]) => message)));
      assert.deepEqual(
        spell(log).sort(),
        calls.map(([host]) => `h${host}.test 443 ${host % 2 ? 'blocked' : 'allowed'}`).sort(),
      );
    }),
    { seed: 4, numRuns: 20 },
  );
});

test('a squid log is known in either format, whatever its result codes', () => {
  const formats = [
    (result) => `1789000000.123 45 10.0.0.2 ${result}/200 4000 CONNECT a.test:443 - HIER_DIRECT/192.0.2.1 -\n`,
    (result) =>
      `10.0.0.2 - - [21/Sep/2026:10:00:00 +0000] "CONNECT a.test:443 HTTP/1.1" 200 4000 ${result}:HIER_DIRECT\n`,
  ];
  for (const line of formats) {
    for (const result of ['TCP_TUNNEL', 'UDP_HIT', 'NONE', 'NONE_NONE', 'TAG_NONE', '\x1b[32mTCP_TUNNEL\x1b[0m']) {
      for (const log of [line(result), line('TCP_TUNNEL') + line(result).repeat(3)]) {
        assert.ok(looksLikeProxyLog(Buffer.from(log)), log);
        assert.equal(read(log).connections.length, log.split('\n').length - 1);
      }
    }
  }
});
