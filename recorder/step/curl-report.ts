// After each transfer curl reports to `step` through `-w`, on its standard output: no option can send that elsewhere, and
// the place of the report shows where the body ended.

import { randomBytes } from 'node:crypto';

export interface Report {
  /** The HTTP status; 0 if no answer came. */
  readonly status: number;
  /** Of the body, as it was sent. */
  readonly size: number;
  /** Of the last request, after any redirects. */
  readonly method: string;
  readonly url: string;
  /** Where the body went; empty for the standard output. */
  readonly file: string;
}

const [EDGE, BETWEEN] = ['\x1e', '\x1f'];
const VARIABLES = ['http_code', 'size_download', 'method', 'url_effective', 'filename_effective'];

/** Takes the reports out of an output, however its pieces cut them. */
export class ReportFilter {
  readonly #mark = Buffer.from(`${EDGE}${randomBytes(8).toString('hex')}`);
  #held: Buffer = Buffer.alloc(0);

  /** What to put at the start of the `-w` format. */
  get format(): string {
    return `${this.#mark}${VARIABLES.map((name) => `%{${name}}`).join(BETWEEN)}${EDGE}`;
  }

  /** The output and the reports, in their order. What may be the start of a report waits for the next piece. */
  *push(chunk: Buffer): Generator<Buffer | Report> {
    let rest = this.#held.length > 0 ? Buffer.concat([this.#held, chunk]) : chunk;
    for (;;) {
      const start = rest.indexOf(this.#mark);
      const end = start < 0 ? -1 : rest.indexOf(EDGE, start + 1);
      const passed = start < 0 ? this.#startOfCutMark(rest) : start;
      if (passed > 0) yield rest.subarray(0, passed);
      if (end < 0) {
        this.#held = rest.subarray(passed);
        return;
      }
      const fields = rest.toString('utf8', start + this.#mark.length, end).split(BETWEEN);
      const [status, size, method = '', url = '', file = ''] = fields;
      yield { status: Number(status), size: Number(size), method, url, file };
      rest = rest.subarray(end + 1);
    }
  }

  /** What was held back, and proved to be no report. */
  finish(): Buffer {
    return this.#held;
  }

  #startOfCutMark(bytes: Buffer): number {
    const start = bytes.lastIndexOf(EDGE);
    const tail = bytes.subarray(start);
    return start >= 0 && tail.equals(this.#mark.subarray(0, tail.length)) ? start : bytes.length;
  }
}
