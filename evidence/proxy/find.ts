// Which of a run's files are proxy logs. It goes by content, so that renaming or wrapping a log cannot hide it.
import { concat } from '../../schema/bytes.ts';
import { Gunzipper } from './gunzip.ts';
import { OWN_LINE_SIGN, ownLineSigns, readLogLine } from './line.ts';
import { type ProxyLog, ProxyLogReader } from './log.ts';
import { LineSplitter, logText } from './split-lines.ts';

/** How far into a file, once unpacked, the proxy's first lines are sought. */
const SOUGHT_BYTES = 2 ** 20;
/** So many of the proxy's lines make a file a log, however much else it holds. */
const ENOUGH_LINES = 3;
const SIGN = new RegExp(OWN_LINE_SIGN, 'i');
/** A fence, a table's rule, or the start of a page or of an HTTP response. */
const DOCUMENT = /^(?:```|~~~|\|\s*:?-|<(?:!doctype|html|pre)\b|HTTP\/[\d.]{1,3} \d)/i;

const isOwn = (line: string): boolean => SIGN.test(line) && (readLogLine(line)?.format ?? 'condensed') !== 'condensed';

function startOf(head: Uint8Array): Uint8Array {
  const pieces = [...new Gunzipper(SOUGHT_BYTES).push(head.subarray(0, SOUGHT_BYTES), false)];
  return concat(pieces).subarray(0, SOUGHT_BYTES);
}

/** `head` is a whole file or its start, and may be any file of a run. */
export function looksLikeProxyLog(head: Uint8Array): boolean {
  const bytes = startOf(head);
  if (ownLineSigns(logText(bytes)).length === 0) return false;
  const lines: string[] = [];
  const splitter = new LineSplitter('', (line) => lines.push(line));
  splitter.push(bytes);
  splitter.finish();
  const first = lines.findIndex(isOwn);
  // A document that quotes a log leads up to it with markup. A fence round the whole file, or after the log, hides nothing.
  if (first < 0 || lines.slice(0, first).some((line, at) => DOCUMENT.test(line) && (at > 0 || !/^[`~]/.test(line))))
    return false;
  let wanted = Math.min(ENOUGH_LINES, (lines.length - first) / 2);
  return lines.slice(first).some((line) => isOwn(line) && --wanted <= 0);
}

/** Takes any file as a stream, and reads it if it proves to be a log. How the stream is cut makes no difference. */
export class ProxyLogFinder {
  readonly #path: string;
  /** The file's start, until it has been judged. */
  #held: Uint8Array[] | undefined = [];
  #size = 0;
  #reader: ProxyLogReader | undefined;

  constructor(path: string) {
    this.#path = path;
  }

  push(chunk: Uint8Array): void {
    this.#held?.push(chunk);
    this.#reader?.push(chunk);
    this.#size += chunk.length;
    if (this.#size >= SOUGHT_BYTES) this.#judge();
  }

  finish(): ProxyLog | undefined {
    this.#judge();
    return this.#reader?.finish();
  }

  #judge(): void {
    if (!this.#held) return;
    const start = concat(this.#held);
    this.#held = undefined;
    this.#reader = looksLikeProxyLog(start) ? new ProxyLogReader(this.#path) : undefined;
    this.#reader?.push(start);
  }
}
