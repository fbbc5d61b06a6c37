// Small synthetic runs for the `egress` and `timeline` checks, with only the parts that those read.
import assert from 'node:assert/strict';
import { ProxyLogReader } from '../../evidence/proxy/log.ts';
import { checkEgress } from '../../verifiers/egress.ts';
import { checkTimeline } from '../../verifiers/timeline.ts';
import { flatten } from './forms.ts';
import { loadFiles } from './runs.ts';

export const UP = Date.UTC(2026, 8, 5, 13, 0, 0);

export const iso = (ms) => new Date(ms).toISOString().replace('.000', '');
export const fenced = (text, language = '') => `\`\`\`${language}\n${text.trimEnd()}\n\`\`\``;

export function logLine(level, ms, message) {
  const [, day, month, , time] = new Date(ms).toUTCString().split(' ');
  return `${level.padEnd(9)} ${month} ${day} ${time}.${String(ms % 1000).padStart(3, '0')} [7]: ${message}\n`;
}

/** tinyproxy's log of calls a second apart: `a.test` was reached, `!a.test` refused, `?a.test` left open, `~a.test` down. */
export function proxyLog(calls, start = UP) {
  const lines = calls.flatMap((call, index) => {
    const [, sign, host, port = '443'] = /^([!?~]?)(.*?)(?::(\d+))?$/.exec(call);
    const at = start + (index + 1) * 1000;
    const outcome = {
      '': logLine('CONNECT', at + 60, `Established connection to host "${host}" using file descriptor 6.`),
      '!': logLine('NOTICE', at + 2, `Proxying refused on filtered domain "${host}"`),
      '~': logLine('ERROR', at + 9, `opensock: Could not establish a connection to ${host}:${port}`),
      '?': '',
    };
    return [
      logLine('CONNECT', at, 'Connect (file descriptor 5): 172.22.0.3'),
      logLine('CONNECT', at + 1, `Request (file descriptor 5): CONNECT ${host}:${port} HTTP/1.1`),
      outcome[sign],
    ];
  });
  return logLine('NOTICE', start + 100, 'Initializing tinyproxy ...') + lines.join('');
}

export const quoted = (log, title = 'Egress log (verbatim)') => `## 7. ${title}\n\n${fenced(log)}`;

/** A minute's run from `UP`. A row set to `undefined` is left out; a list gives the row several times. */
export function transcriptOf(blocks, rows = {}) {
  const header = {
    Target: 'https://a.test',
    Date: '2026-09-05',
    'Sandbox up': iso(UP),
    'Sandbox down': iso(UP + 60_000),
    'Wall clock': `60 s (epoch ${UP / 1000} → ${UP / 1000 + 60})`,
    Verdict: '`blocked`',
    ...rows,
  };
  const table = Object.entries(header).flatMap(([label, cells]) =>
    [cells ?? []].flat().map((cell) => `| ${label} | ${cell} |`),
  );
  return `${['# Probe transcript — a (synthetic)', ['| | |', '|---|---|', ...table].join('\n'), ...blocks].join('\n\n')}\n`;
}

export const loadTranscript = (transcript, files = {}, options = {}) =>
  loadFiles({ 'transcript.md': transcript, ...files }, { roles: { transcript: 'transcript.md' }, ...options });

/** A check's status, then each finding's code, with `!` before an error's. */
export const verdictOf = ({ status, findings }) =>
  [status, ...findings.map(({ code, severity }) => (severity === 'error' ? '!' : '') + code.split('.')[1])].join(' ');

/** Runs a check on a transcript as it is and flattened, which must come to the same. Returns the first result. */
const inBothForms = (check) => async (transcript, files) => {
  const [ordinary, flattened] = [
    check(await loadTranscript(transcript, files)),
    check(await loadTranscript(flatten(transcript), files)),
  ];
  assert.equal(
    verdictOf(flattened),
    verdictOf(ordinary),
    `flattened, it reads otherwise:\n${transcript.slice(250, 900)}`,
  );
  return ordinary;
};

export const egressOf = inBothForms(checkEgress);
export const timelineOf = inBothForms(checkTimeline);

/** Reads a log that is already in memory. */
export function readProxyLog(path, bytes) {
  const reader = new ProxyLogReader(path);
  reader.push(bytes);
  return reader.finish();
}
