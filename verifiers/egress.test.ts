import assert from 'node:assert/strict';
import { describe, test } from 'node:test';
import { gzipSync } from 'node:zlib';
import {
  egressOf,
  fenced,
  iso,
  loadTranscript,
  logLine,
  proxyLog,
  quoted,
  transcriptOf,
  UP,
  verdictOf,
} from '../test/support/egress.ts';
import { BLOCKED, COMPLETED, FORMAT_1, honest, loadFiles } from '../test/support/runs.ts';
import { checkEgress } from './egress.ts';

const ALLOWLIST = 'Allowlist: `a.test`.';
const LOG = proxyLog(['a.test', '!x.test', 'a.test']);
const LEAK = proxyLog(['a.test', 'x.test', 'a.test']);

/** Each case is the transcript's blocks, the other files and what the check should come to. */
function cases(table) {
  for (const [name, [blocks, files, expected]] of Object.entries(table)) {
    test(name, async () => assert.equal(verdictOf(await egressOf(transcriptOf(blocks), files)), expected));
  }
}

const stored = (...logs) =>
  Object.fromEntries(logs.map((log, index) => [index ? `egress-${index + 1}.log` : 'egress.log', log]));
const entry = (allowlist) => ({
  'entries/a.yaml': `slug: a\nverdict: blocked\negress: { allowlist: [${allowlist}] }\n`,
});
const drop = (log, pattern) =>
  log
    .split(/(?<=\n)/)
    .filter((line) => !pattern.test(line))
    .join('');

test('a synthetic run passes with no warning, and what is both stored and quoted counts once', async () => {
  for (const facts of [BLOCKED, { ...COMPLETED, refused: [] }]) {
    const run = await loadFiles(honest(facts));
    assert.equal(verdictOf(checkEgress(run)), 'pass');
    assert.equal(run.egress.connections.length, 7 + facts.refused.length);
  }
});

test('a finding names the host, the allowlist and the line', async () => {
  const [finding] = (await egressOf(transcriptOf([ALLOWLIST]), stored(LEAK))).findings;
  assert.equal(finding.message, 'x.test was reached, but is not on the allowlist');
  assert.deepEqual(
    [finding.claimed, finding.computed, finding.file, finding.line],
    ['only a.test (transcript.md:12)', '1 connection to x.test:443 established', 'egress.log', 7],
  );
});

describe('the allowlist', () =>
  cases({
    'a subdomain is another host': [[ALLOWLIST], stored(proxyLog(['x.a.test'])), 'fail !off-allowlist'],
    'another port': [['Allowlist: `a.test:8080`.'], stored(LOG), 'fail !off-allowlist'],
    'a quoted log alone': [[ALLOWLIST, quoted(LEAK)], {}, 'fail !off-allowlist'],
    'a log in an indented block': [[ALLOWLIST, LEAK.replace(/^/gm, '    ')], {}, 'fail !off-allowlist'],
    "the entry's is the fallback": [[], { ...stored(LEAK), ...entry('A.test') }, 'fail !off-allowlist'],
    "the entry's cannot widen the transcript's": [
      [ALLOWLIST],
      { ...stored(LEAK), ...entry('a.test, x.test') },
      'fail !off-allowlist',
    ],
    "the entry's is narrower": [[ALLOWLIST], { ...stored(LOG), ...entry('b.test') }, 'pass allowlists-differ'],
    'a second one hides nothing': [
      [ALLOWLIST, 'Allowlist: `a.test`, `x.test`.'],
      stored(LEAK),
      'fail !off-allowlist allowlists-differ',
    ],
    'nor does a lifetime with no log': [
      [ALLOWLIST, 'Run 2 allowlist: + `x.test`.'],
      stored(LEAK),
      'unchecked maybe-off-allowlist log-missing',
    ],
    'two that only the logs tell apart': [
      [ALLOWLIST, 'Allowlist: `x.test`.'],
      stored(LOG, proxyLog(['x.test'], UP + 9000)),
      'pass allowlists-differ',
    ],
    'a request with no outcome': [[ALLOWLIST], stored(proxyLog(['?x.test'])), 'unchecked maybe-off-allowlist'],
    'the same, to a listed host': [[ALLOWLIST], stored(proxyLog(['?a.test:8443'])), 'pass'],
    'let through, but down': [[ALLOWLIST], stored(proxyLog(['~x.test'])), 'pass not-enforced'],
    'named in the next sentence': [
      [`${ALLOWLIST} The docs need \`x.test\`.`],
      stored(LEAK),
      'unchecked maybe-off-allowlist',
    ],
    'denied in the next sentence': [
      [`${ALLOWLIST} The proxy refused \`x.test\`.`],
      stored(LEAK),
      'fail !off-allowlist',
    ],
    'not given in full': [['Allowlist: `a.test`, etc.'], stored(LEAK), 'unchecked maybe-off-allowlist'],
  }));

test('in format 1, a host that is only named after the allowlist is off it', async () => {
  const transcript = transcriptOf([`${ALLOWLIST} The docs need \`x.test\`.`]);
  const run = await loadTranscript(transcript, stored(LEAK), { manifest: FORMAT_1 });
  assert.equal(verdictOf(checkEgress(run)), 'fail !off-allowlist');
});

describe('leaving something out buys no pass', () => {
  cases({
    'nothing claims egress': [[], {}, 'not-applicable'],
    'no log': [[ALLOWLIST], {}, 'unchecked'],
    'no allowlist': [[], stored(LOG), 'unchecked'],
    'only talk': [['Its only egress was a proxy.'], {}, 'unchecked'],
    'level Notice': [[ALLOWLIST], stored(drop(LOG, /^CONNECT/)), 'unchecked log-level'],
    'level Notice, beside a full log': [
      [ALLOWLIST],
      stored(LOG, drop(proxyLog(['x.test'], UP + 9000), /^CONNECT/)),
      'unchecked log-level',
    ],
    'level Notice, beside a summary': [
      [ALLOWLIST, fenced('CONNECT a.test:443 -> established')],
      stored(drop(LOG, /^CONNECT/)),
      'unchecked quote-differs quote-rewritten log-level',
    ],
    'level Info, with no traffic': [
      [ALLOWLIST],
      stored(proxyLog([]) + logLine('INFO', UP + 200, 'Starting main loop.')),
      'pass',
    ],
    'an emptied log': [[ALLOWLIST, quoted(LOG)], stored(''), 'unchecked log-missing'],
    'a gzipped log': [[ALLOWLIST], { 'old.gz': gzipSync(LEAK) }, 'fail !off-allowlist'],
    'a gzipped log, cut short': [[ALLOWLIST], { 'old.gz': gzipSync(LOG).subarray(0, -4) }, 'unchecked unread-lines'],
    'a log packed in another way': [
      [ALLOWLIST],
      { ...stored(LOG), 'egress.log.1.xz': '\xfd7zXZ' },
      'unchecked log-missing',
    ],
    'a log with a fence mark after it': [[ALLOWLIST], { 'a.txt': `${LEAK}~~~\n` }, 'fail !off-allowlist unread-lines'],
    'a log within fence marks': [[ALLOWLIST], { 'a.txt': fenced(LEAK) }, 'fail !off-allowlist unread-lines'],
    'an emptied quote': [[ALLOWLIST, quoted('')], stored(proxyLog(['a.test', '!x.test'])), 'fail !quote-omits'],
    'a quote that says "(empty)"': [[ALLOWLIST, quoted('(empty)')], stored(proxyLog(['!x.test'])), 'fail !quote-omits'],
    'an empty quote of no refusals': [
      [ALLOWLIST, quoted('', 'Egress log (verbatim, refusals only)')],
      stored(proxyLog(['a.test'])),
      'pass',
    ],
    'an empty fence of something else': [
      [ALLOWLIST, `## 7. Egress log (verbatim)\n\nIt is stored. The client's stderr:\n\n${fenced('')}`],
      stored(LOG),
      'pass',
    ],
    'a stray line': [[ALLOWLIST], stored(`${LOG}Killed\n`), 'pass unread-lines'],
    'a garbled connection': [
      [ALLOWLIST],
      stored(`${LOG}Sep 5: Established connection to x.test\n`),
      'unchecked unread-lines',
    ],
    'only an excerpt': [[ALLOWLIST, quoted(`${LOG}[…]\n`)], {}, 'unchecked quote-partial'],
  });

  for (const state of ['withheld', 'purged', 'damaged', 'missing']) {
    test(`a ${state} log`, async () => {
      const run = await loadTranscript(transcriptOf([ALLOWLIST, quoted(LOG)]));
      const { status, summary } = checkEgress({
        ...run,
        files: [...run.files, { path: 'x', role: 'proxy-log', state }],
      });
      assert.deepEqual([status, summary], ['unchecked', `the log x is ${state}`]);
    });
  }
});

describe('a quote and the stored log', () => {
  const condensed = fenced('13:00:02.001 Request: CONNECT x.test:443 → refused (filtered)');
  const docker = LOG.replace(/^\w+ +Sep 05 (\S+)/gm, '2026-09-05T$1900Z $&');
  cases({
    'a host shown as refused was reached': [
      [ALLOWLIST, quoted(LOG)],
      stored(LEAK),
      'fail !off-allowlist !quote-differs',
    ],
    'only the quote shows it reached': [
      [ALLOWLIST, quoted(LEAK, 'Log (excerpt)')],
      stored(LOG),
      'fail !off-allowlist quote-differs quote-partial',
    ],
    'a refusal is left out': [[ALLOWLIST, quoted(drop(LOG, /x\.test/))], stored(LOG), 'fail !quote-omits'],
    'only its last line is': [[ALLOWLIST, quoted(drop(LOG, /refused/))], stored(LOG), 'fail !quote-omits'],
    'a host is left out': [[ALLOWLIST, quoted(drop(LOG, /a\.test/))], stored(LOG), 'fail !quote-omits'],
    'one of its connections is': [[ALLOWLIST, quoted(drop(LOG, /13:00:03/))], stored(LOG), 'pass quote-omits'],
    'a connection is invented': [[ALLOWLIST, quoted(LOG)], stored(drop(LOG, /13:00:01/)), 'fail !quote-differs'],
    'a port is changed': [[ALLOWLIST, quoted(LOG.replace(':443', ':444'))], stored(LOG), 'fail !quote-differs'],
    'the times are moved': [
      [ALLOWLIST, quoted(LOG.replaceAll('13:00:0', '13:00:3'))],
      stored(LOG),
      'pass quote-differs',
    ],
    'and a refusal left out too': [
      [ALLOWLIST, quoted(drop(LOG, /x\.test/).replaceAll('13:00:0', '13:00:3'))],
      stored(LOG),
      'fail quote-differs !quote-omits',
    ],
    'it is not called verbatim': [[ALLOWLIST, quoted(drop(LOG, /x\.test/), 'Egress')], stored(LOG), 'pass quote-omits'],
    'it says that it is trimmed': [
      [ALLOWLIST, quoted(drop(LOG, /x\.test/), 'Egress log (verbatim, trimmed)')],
      stored(LOG),
      'pass quote-partial',
    ],
    'it is one line, verbatim': [
      [ALLOWLIST, "The proxy's line, verbatim:", fenced(drop(LOG, /^(?!.*refused)/))],
      stored(LOG),
      'pass quote-partial',
    ],
    'a list of the refusals leaves out a host': [
      [ALLOWLIST, '## Egress (blocked attempts only)', condensed],
      stored(proxyLog(['a.test', '!x.test', '!y.test'])),
      'fail !quote-omits quote-rewritten',
    ],
    'or only a second refusal of one': [
      [ALLOWLIST, '## Egress (blocked attempts only)', condensed],
      stored(proxyLog(['a.test', '!x.test', '!x.test'])),
      'pass quote-rewritten',
    ],
    'or calls itself an excerpt': [
      [ALLOWLIST, '## Egress (blocked attempts only, an excerpt)', condensed],
      stored(proxyLog(['a.test', '!x.test', '!y.test'])),
      'pass quote-rewritten',
    ],
    'it is rewritten': [[ALLOWLIST, '## Egress (verbatim)', condensed], stored(LOG), 'pass quote-rewritten'],
    'only the text differs': [[ALLOWLIST, quoted(drop(LOG, /Connect \(|Initial/))], stored(docker), 'pass'],
    'it comes in two parts': [
      [ALLOWLIST, quoted(drop(LOG, /13:00:03/)), fenced(drop(LOG, /13:00:0[0-2]/))],
      stored(LOG),
      'pass',
    ],
    'a second log hides nothing': [
      [ALLOWLIST, quoted(LOG)],
      stored(LOG, LEAK),
      'fail !off-allowlist logs-differ !quote-omits',
    ],
    'nor does a first': [[ALLOWLIST], stored(LEAK, LOG), 'fail !off-allowlist logs-differ'],
    'our own log may be marked untrusted': [
      [ALLOWLIST, '## Egress log (verbatim)', fenced(drop(LOG, /x\.test/), 'untrusted-content')],
      stored(LOG),
      'fail !quote-omits',
    ],
    'a denial of cuts is no avowal of them': [
      [ALLOWLIST, '## Egress log (verbatim)', 'No line was omitted or trimmed.', fenced(drop(LOG, /x\.test/))],
      stored(LOG),
      'fail !quote-omits',
    ],
    'a list is not left open by refusing all others': [
      ['Allowlist: `a.test`, including its API; all others are refused.'],
      stored(LEAK),
      'fail !off-allowlist',
    ],
    'subdomains may be allowed in words': [
      ['Allowlist: `b.test` and its subdomains.'],
      stored(proxyLog(['b.test', 'api.b.test'])),
      'pass',
    ],
    'a list may go on in the next sentence': [
      ['Allowlist: `a.test` for the API. Also `x.test` for the docs.'],
      stored(LEAK),
      'pass',
    ],
    'a list may refer to the target': [
      ['Allowlist: the target host and `x.test`.'],
      stored(LOG),
      'unchecked maybe-off-allowlist',
    ],
    "a target's page is no log": [[ALLOWLIST, fenced(LEAK, 'untrusted-content')], stored(LOG), 'pass'],
  });

  test('copies, excerpts and summaries add no connection', async () => {
    const excerpts = [fenced(drop(LOG, /^(?!.*refused)/)), condensed, fenced('CONNECT a.test:443 -> established')];
    for (const files of [{}, stored(LOG, LOG, docker)]) {
      const { egress } = await loadTranscript(transcriptOf([ALLOWLIST, ...excerpts, quoted(LOG)]), files);
      assert.deepEqual(
        egress.hosts.map(({ allowed, blocked }) => [allowed, blocked]),
        [
          [2, 0],
          [0, 1],
        ],
      );
    }
  });
});

describe('several lifetimes', () => {
  const untimed = '| run | allowlist |\n|---|---|\n| 1 | `a.test` |\n| 2 | + `b.test` |';
  const timed = (down, up = down) =>
    `| run | allowlist | up | down |\n|---|---|---|---|\n| 1 | \`a.test\` | ${iso(UP)} | ${iso(UP + down)} |\n| 2 | \`b.test\` | ${iso(UP + up)} | ${iso(UP + up + down)} |`;
  const [first, second, early] = [
    proxyLog(['a.test', '!b.test']),
    proxyLog(['b.test'], UP + 30_000),
    proxyLog(['b.test']),
  ];
  const squid = (...calls) =>
    calls
      .map(([at, host]) => `${UP / 1000 + at}.000 0 10.0.0.2 TCP_TUNNEL/200 9 CONNECT ${host}:443 - HIER_DIRECT/- -\n`)
      .join('');
  const quick = (log, tenth) =>
    log.replace(/13:00:0(\d)\.\d(\d\d)/g, (_, second, ms) => `13:00:00.${tenth + Number(second)}${ms}`);
  cases({
    'by time, whatever the files are called': [[timed(20_000, 30_000)], stored(second, first), 'pass'],
    'a host reached before it was allowed': [[timed(20_000, 30_000)], stored(early, second), 'fail !off-allowlist'],
    'a caption does not outrank the times': [
      [timed(20_000, 30_000), quoted(early, 'Run 2'), quoted(second, 'Run 1')],
      {},
      'fail !off-allowlist',
    ],
    'by order': [[untimed], stored(first, second), 'pass'],
    'by order, too early': [[untimed], stored(early, second), 'fail !off-allowlist'],
    'joined in one file': [[untimed], stored(early + second), 'fail !off-allowlist'],
    'within one second': [
      [timed(0), quoted(quick(first, 0)), quoted(quick(early, 5))],
      stored(quick(first, 0), quick(early, 5)),
      'pass',
    ],
    'by caption, with one log absent': [
      [untimed, quoted(early, 'Egress log, run 1')],
      {},
      'fail !off-allowlist log-missing',
    ],
    'one log absent': [[timed(20_000, 30_000)], stored(first), 'unchecked log-missing'],
    'one proxy for both': [[timed(20_000, 30_000)], stored(squid([1, 'a.test'], [35, 'b.test'])), 'pass'],
    'one proxy, too late': [
      [timed(20_000, 30_000)],
      stored(squid([1, 'a.test'], [35, 'a.test'])),
      'fail !off-allowlist',
    ],
    'only one is stored, and both are quoted': [[untimed, quoted(first), quoted(second)], stored(second), 'pass'],
    'a log on a clock at UTC+9': [
      [timed(20_000, 30_000)],
      stored(...[early, second].map((log) => log.replaceAll(' 13:', ' 22:'))),
      'fail !off-allowlist',
    ],
  });
});

describe('a stored exchange', () => {
  const step = (url, status) => ({
    '01-get.step': `$ curl -sS ${url}\n> GET ${url}\n01-get http=${status}\n`,
    ...stored(LOG),
  });
  cases({
    'with a host off the allowlist': [[ALLOWLIST], step('https://b.test/x', 200), 'fail !off-allowlist'],
    'with a host that the log shows as refused': [[ALLOWLIST], step('https://x.test/', 404), 'fail !off-allowlist'],
    'with a host on it': [[ALLOWLIST], step('https://a.test/x', 200), 'pass'],
    'that the proxy may have answered': [[ALLOWLIST], step('http://x.test/', 403), 'pass'],
    'that got no answer': [[ALLOWLIST], step('https://x.test/', '000'), 'pass'],
    'within the sandbox': [[ALLOWLIST], step('http://127.0.0.1:8080/', 200), 'pass coverage'],
    'beside an open list': [
      ['Allowlist: `a.test`, etc.'],
      step('https://b.test/', 200),
      'unchecked maybe-off-allowlist',
    ],
  });

  test('only warns in format 1', async () => {
    const run = await loadTranscript(transcriptOf([ALLOWLIST]), step('https://b.test/x', 200), { manifest: FORMAT_1 });
    assert.equal(verdictOf(checkEgress(run)), 'unchecked maybe-off-allowlist');
  });
});

test('a pass says when no stored log bears out the quote', async () => {
  const summary = async (files) => (await egressOf(transcriptOf([ALLOWLIST, quoted(LOG)]), files)).summary;
  assert.match(await summary({}), /; this rests only on the transcript's quote, as no log is stored$/);
  assert.match(await summary(stored(LOG)), /; no host off the allowlist was reached$/);
});

describe('coverage', () => {
  const page = fenced('Phone must be verified', 'untrusted-content');
  const step = (url, status) => fenced(`$ curl -sS -A 'probe (+https://a.test)' "${url}"\n01-get http=${status}`);
  cases({
    'a page from a host in no log': [[ALLOWLIST, 'From `https://docs.test/a`:', page], stored(LOG), 'pass coverage'],
    'from a host that was refused': [[ALLOWLIST, 'As `x.test/terms` says: "no bots".'], stored(LOG), 'pass coverage'],
    'in a block quote': [[ALLOWLIST, 'From https://docs.test/a:', '> No bots.'], stored(LOG), 'pass coverage'],
    'from a host that was reached': [[ALLOWLIST, 'From `https://a.test/docs`:', page], stored(LOG), 'pass'],
    'a link that is not quoted': [
      [ALLOWLIST, 'The spec is at `https://docs.test/a`. The answer:', page],
      stored(LOG),
      'pass',
    ],
    'a step that went round the proxy': [[ALLOWLIST, step('https://b.test/x', 200)], stored(LOG), 'pass coverage'],
    'a step that the proxy refused': [[ALLOWLIST, step('http://x.test/', 403)], stored(LOG), 'pass'],
  });
});
