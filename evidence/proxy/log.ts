import { platform } from '#platform';
import { sniffUtf16 } from '../../secrets/decode/wide.ts';
import { LogBuilder, type ProxyLog } from './builder.ts';
import { OWN_LINE_SIGN, recallLogLine } from './line.ts';
import type { Connection, ConnectionOutcome } from './record.ts';
import { LineSplitter } from './split-lines.ts';

export type { ProxyLog } from './builder.ts';
export type { ConnectionOutcome } from './record.ts';

export interface HostTally extends Readonly<Record<ConnectionOutcome, number>> {
  readonly host: string;
}

const HEAD_BYTES = 4096;
/** Most files, and most lines of a transcript, have none and need no closer look. */
const LOG_LINE_MARK = new RegExp(OWN_LINE_SIGN, 'i');
/** A fence or a table's rule. */
const MARKDOWN = /^(?:```|~~~|\|\s*:?-)/;

const isOwn = (line: string): boolean =>
  (LOG_LINE_MARK.test(line) || line.includes('\x1b')) && (recallLogLine(line)?.format ?? 'condensed') !== 'condensed';

/** Judges by the first few kilobytes of `head`, which may be any file of a run, so it must be quick. */
export function looksLikeProxyLog(head: Uint8Array): boolean {
  const bytes = head.subarray(0, HEAD_BYTES);
  if (!sniffUtf16(bytes) && !LOG_LINE_MARK.test(platform.latin1(bytes))) return false;
  const lines: string[] = [];
  const splitter = new LineSplitter('', (line) => lines.push(line));
  splitter.push(bytes);
  splitter.finish();
  const first = lines.findIndex(isOwn);
  // A document that quotes a log leads up to it with words and then markup. Markup elsewhere must not hide a log.
  const markup = lines.findIndex((line) => MARKDOWN.test(line));
  if (markup > 0 && markup < first) return false;
  // A container's banner may come first. From the proxy's first line on, half must be its own.
  let wanted = (lines.length - first) / 2;
  return first >= 0 && lines.slice(first).some((line) => isOwn(line) && --wanted <= 0);
}

/** Reads a stored log as a stream. */
export class ProxyLogReader {
  readonly #builder: LogBuilder;
  readonly #lines: LineSplitter;

  constructor(path: string) {
    this.#builder = new LogBuilder(path);
    this.#lines = new LineSplitter(path, (line, place) => this.#builder.line(line, place));
  }

  push(chunk: Uint8Array): void {
    this.#lines.push(chunk);
  }

  finish(): ProxyLog {
    this.#lines.finish();
    return this.#builder.finish();
  }
}

/** Sorted by host. */
export function tallyHosts(connections: readonly Connection[]): HostTally[] {
  const tallies = new Map<string, Record<ConnectionOutcome, number> & { host: string }>();
  for (const { host, outcome, count } of connections) {
    const tally = tallies.get(host) ?? { host, allowed: 0, blocked: 0, failed: 0, unknown: 0 };
    tally[outcome] += count;
    tallies.set(host, tally);
  }
  return [...tallies.values()].sort((a, b) => (a.host < b.host ? -1 : 1));
}
