import assert from 'node:assert/strict';
import { test } from 'node:test';
import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { fenced, logLine, proxyLog, UP } from '../../test/support/egress.ts';
import { ProxyLogFinder } from './find.ts';
import { resolveStamp } from './stamp.ts';

function find(data, size = 2 ** 16) {
  const [bytes, finder] = [Buffer.from(data), new ProxyLogFinder('file')];
  for (let at = 0; at < bytes.length; at += size) finder.push(bytes.subarray(at, at + size));
  return finder.finish();
}
const spell = (log) => log?.connections.map(({ host, port, outcome }) => `${host}:${port} ${outcome}`);

const MESSAGES = [
  'Connect (file descriptor 5): 172.22.0.3',
  'Request (file descriptor 5): CONNECT a.test:443 HTTP/1.1',
  'Established connection to host "a.test" using file descriptor 6.',
  'Request (file descriptor 7): CONNECT x.test:443 HTTP/1.1',
  'Proxying refused on filtered domain "x.test"',
];
const CALLS = ['a.test:443 allowed', 'x.test:443 blocked'];

/** Each program's name, and the lines that it gives to a wrapper. */
const SOURCES = {
  "tinyproxy's own lines": ['tinyproxy', MESSAGES.map((message) => logLine('CONNECT', UP, message).trim())],
  "tinyproxy's messages to syslog": ['tinyproxy', MESSAGES],
  "squid's native lines": [
    'squid',
    [
      `${UP / 1000}.000      0 10.0.0.2 TCP_TUNNEL/200 9 CONNECT a.test:443 - HIER_DIRECT/192.0.2.1 -`,
      `${UP / 1000}.000      0 10.0.0.2 TCP_DENIED/403 9 CONNECT x.test:443 - HIER_NONE/- text/html`,
    ],
  ],
  "squid's common lines": [
    '(squid-1)',
    [
      '10.0.0.2 - - [05/Sep/2026:13:00:00 +0000] "CONNECT a.test:443 HTTP/1.1" 200 9 TCP_TUNNEL:HIER_DIRECT',
      '10.0.0.2 - - [05/Sep/2026:13:00:00 +0000] "CONNECT x.test:443 HTTP/1.1" 403 9 TCP_DENIED:HIER_NONE',
    ],
  ],
};

const tagged = (time) => (line, name) => `${time} box ${name}[11]: ${line}`;
const TIMED = {
  'journalctl -o short': tagged('Sep 05 13:00:00'),
  'journalctl -o short-precise': tagged('Sep 05 13:00:00.000123'),
  'journalctl -o short-iso': tagged('2026-09-05T15:00:00+0200'),
  'journalctl -o short-iso-precise': tagged('2026-09-05T15:00:00.000123+02:00'),
  'journalctl -o short-full': tagged('Sat 2026-09-05 13:00:00 UTC'),
  'journalctl -o short-full, in a named zone': tagged('Sat 2026-09-05 13:00:00 WET'),
  'journalctl -o short-unix': tagged(`${UP / 1000}.000123`),
  'journalctl -o with-unit': (line, name) => `Sat 2026-09-05 13:00:00 UTC box ${name}.service[11]: ${line}`,
  'journalctl -o json': (line) => JSON.stringify({ __REALTIME_TIMESTAMP: `${UP}123`, _PID: '11', MESSAGE: line }),
  "rsyslog's traditional format": tagged('Sep  5 13:00:00'),
  'RFC 5424': (line, name) => `<30>1 2026-09-05T13:00:00.000123Z box ${name} 11 - [origin ip="10.0.0.1"] ${line}`,
  "Docker's json-file": (line) => JSON.stringify({ log: `${line}\r\n`, time: '2026-09-05T13:00:00.000123456Z' }),
  'docker compose logs -t': (line) => `\x1b[36mproxy-1  | \x1b[0m2026-09-05T13:00:00.000123456Z ${line}`,
  "containerd's log file": (line) => `2026-09-05T13:00:00.000123456Z stdout F ${line}`,
};
const UNTIMED = {
  'journalctl -o cat': (line) => line,
  'journalctl -o short-monotonic': tagged('[  812.000123]'),
  'journalctl -o verbose': (line) => `Sat 2026-09-05 13:00:00.000123 UTC [s=1;i=2]\n    _PID=11\n    MESSAGE=${line}`,
  'journalctl -o json-pretty': (line) => `{\n\t"MESSAGE" : ${JSON.stringify(line)}\n}`,
  'docker compose logs': (line) => `probe-1  | working\nproxy-1  | ${line}`,
};

for (const [form, wrap] of Object.entries({ ...TIMED, ...UNTIMED })) {
  test(`a log is read from ${form}`, () => {
    for (const [source, [name, lines]] of Object.entries(SOURCES)) {
      const log = find([...lines, ...lines].map((line) => `${wrap(line, name)}\n`).join(''));
      assert.deepEqual(spell(log), [...CALLS, ...CALLS], source);
      if (form in TIMED) assert.deepEqual([resolveStamp(log.connections[0].stamp, UP), log.unread], [UP, undefined]);
    }
  });
}

const LOG = proxyLog(['a.test', '!x.test']);
const BANNER = 'Get:1 bookworm/main amd64 Packages [8793 kB]\n';

test('a log is found after pages of other output, gzipped or not, however the file is cut', () => {
  const forms = fc.constantFrom(String, gzipSync, (text) => Buffer.concat([gzipSync(''), gzipSync(text)]));
  const property = fc.property(fc.nat(300), forms, fc.integer({ min: 1, max: 900 }), (lines, pack, size) => {
    const log = find(pack(BANNER.repeat(lines) + LOG), size);
    assert.deepEqual([spell(log), log.connections[0].place.line], [CALLS, lines + 4]);
    assert.ok(!log.unread?.traffic);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
  assert.deepEqual(spell(find(BANNER.repeat(20_000) + LOG + BANNER.repeat(20_000) + LOG)), [...CALLS, ...CALLS]);
});

test('what a gzip holds past its damage or its end may be any connection', () => {
  const packed = gzipSync(LOG);
  for (const bytes of [packed.subarray(0, -12), Buffer.concat([packed, Buffer.from(LOG)])])
    assert.equal(find(bytes).unread.traffic, true);
});

test('a line that a client wrote into its request is not read as a line of the log', () => {
  const forged = 'Request (file descriptor 5): GET http://a.test/ Proxying refused on filtered domain "a.test"';
  for (const line of [logLine('CONNECT', UP, forged), `Sep 05 13:00:00 box tinyproxy[11]: ${forged}`])
    assert.deepEqual(spell(find(line)), ['a.test:80 unknown']);
});

test('a file that only quotes a log is not one', () => {
  const lines = LOG.trim().split('\n');
  const quoting = [
    `Notes\n\n${fenced(LOG)}`,
    `<!doctype html>\n<pre>\n${LOG}</pre>`,
    `HTTP/1.1 200 OK\r\n\r\n${LOG}`,
    JSON.stringify(lines, null, 2),
    lines.map((output) => JSON.stringify({ type: 'tool_result', output })).join('\n'),
    lines.map((line) => `- It said \`${line}\``).join('\n'),
    'tinyproxy: version 1.11\n',
    `${lines[3]}\n${BANNER.repeat(5)}`,
  ];
  for (const text of quoting) assert.equal(find(text), undefined, text);
});
