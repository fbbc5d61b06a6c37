import { existsSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { fileContent, writeNew } from '../../store/system/disk.ts';
import { naming } from '../../store/system/errors.ts';
import type { Sink } from './child.ts';
import { findBody, lastHeadOf } from './curl-body.ts';
import { type CurlOptions, isStdout, readCurlOptions } from './curl-options.ts';
import { type Report, ReportFilter } from './curl-report.ts';

export interface Transfer extends Pick<Report, 'status' | 'size'>, Partial<Pick<Report, 'method' | 'url'>> {
  /** Neither `.body` nor `.out` is the response's body. */
  readonly lacksBody?: true;
}

const STDERR = ['%', '/dev/stderr', '/dev/fd/2'];

export const isCurl = ([program = '']: readonly string[]): boolean => /^curl(?:\.exe)?$/i.test(basename(program));

/** curl takes `@FILE` and `@-` for a format, and drops its line breaks. */
function formatOf(writeOut = ''): string {
  if (!writeOut.startsWith('@')) return writeOut;
  const path = writeOut.slice(1);
  return naming(path, () => readFileSync(path === '-' ? 0 : path, 'utf8')).replace(/[\r\n]/g, '');
}

/**
 * Has curl keep its headers and report on its transfer. It honours only the last `-D` and `-w`, so ours go last, and do
 * the work of the user's too.
 */
export class CurlCall {
  readonly #command: readonly string[];
  readonly #options: CurlOptions;
  readonly #format: string;
  readonly #filter = new ReportFilter();
  #stem = '';
  #headersSent = 0;
  /** How many bytes have gone to the standard output, and how many had when the last attempt began and ended. */
  #printed = 0;
  #attempt = { heads: '', from: 0 };
  #last: (Report & { readonly to: number }) | undefined;

  constructor(command: readonly string[]) {
    this.#command = command;
    this.#options = readCurlOptions(command.slice(1));
    this.#format = formatOf(this.#options.writeOut);
  }

  /** A decoded body's length is not reported, so its start must be seen as it is printed. */
  get #watchesAttempts(): boolean {
    return this.#options.retries && this.#options.decodes;
  }

  /** The command to run, for a step whose files are named `stem` and an extension. */
  commandFor(stem: string): string[] {
    this.#stem = stem;
    const ours = ['--dump-header', `${stem}.headers`, '--write-out', this.#filter.format + this.#format];
    return this.#command.toSpliced(
      1 + this.#options.end,
      0,
      ...ours,
      ...(this.#watchesAttempts ? ['--no-buffer'] : []),
    );
  }

  /** Takes our reports out. Headers that the user wants on standard output come before the body, and trailers after it. */
  stdout(sink: Sink): Sink {
    const print: Sink = (chunk) => {
      this.#printed += chunk.length;
      return sink(chunk);
    };
    return async (chunk) => {
      let wanted = true;
      for (const piece of this.#filter.push(chunk)) {
        const isOutput = Buffer.isBuffer(piece);
        if (isStdout(this.#options.dumpHeader)) await this.#sendHeaders(print, !isOutput);
        if (isOutput && !this.#last && this.#watchesAttempts) this.#watchAttempt();
        if (isOutput) wanted = await print(piece);
        else this.#last = { ...piece, to: this.#printed };
      }
      return wanted;
    };
  }

  /** Prints whatever output is still held back, and keeps the body. Of several transfers, the last is the step's. */
  async finish(stdout: Sink, stderr: Sink): Promise<Transfer | undefined> {
    await stdout(this.#filter.finish());
    const { dumpHeader = '' } = this.#options;
    if (isStdout(dumpHeader)) await this.#sendHeaders(stdout, true);
    else if (STDERR.includes(dumpHeader)) await this.#sendHeaders(stderr, true);
    if (!this.#last) return undefined;
    const { status, size, method, url, file, to } = this.#last;
    const isKept = size > 0 ? await this.#keepBody(file, size, to) : this.#printed === 0;
    const request = /^[A-Z-]{1,20} [a-z]{1,10}:\/\/\S+$/.test(`${method} ${url}`) && { method, url: this.#shown(url) };
    return { status, size, ...request, ...(!isKept && { lacksBody: true }) };
  }

  /** Writes the file that the user's own `-D` names. It may fail, so it comes after the step is written down. */
  writeUsersHeaders(): void {
    const { dumpHeader: path, createsFolders } = this.#options;
    if (!path || isStdout(path) || STDERR.includes(path)) return;
    naming(path, () => {
      if (createsFolders) mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, this.#headers());
    });
  }

  /** curl adds logins to the URL, and data that it read from files. Those are kept nowhere else, so they are left out. */
  #shown(url: string): string {
    const [, address = '', query = ''] = /^([^?#]*)([^#]*)/.exec(url.replace(/(?<=:\/\/)[^/?#]*@/, '')) ?? [];
    const isKnown = [...this.#command, this.#headers().toString()].some((text) => text.includes(query.slice(1)));
    return isKnown ? address + query : address;
  }

  #headers(): Buffer {
    const path = `${this.#stem}.headers`;
    return existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  }

  #watchAttempt(): void {
    const heads = lastHeadOf(this.#headers()).upToTrailers.toString('latin1');
    if (heads !== this.#attempt.heads) this.#attempt = { heads, from: this.#printed };
  }

  async #sendHeaders(sink: Sink, withTrailers: boolean): Promise<void> {
    const all = this.#headers();
    const unsent = (withTrailers ? all : lastHeadOf(all).upToTrailers).subarray(this.#headersSent);
    this.#headersSent += unsent.length;
    await sink(unsent);
  }

  /** Copies the body to `.body`, unless it is the whole of `.out`. Returns false if it is nowhere. */
  async #keepBody(file: string, size: number, printed: number): Promise<boolean> {
    const toFile = file !== '' && !isStdout(file);
    const source = toFile ? file : `${this.#stem}.out`;
    const stats = statSync(source, { throwIfNoEntry: false });
    if (existsSync(`${this.#stem}.body`)) return true;
    if (!stats?.isFile() || (!toFile && this.#options.losesBody)) return false;
    const last = lastHeadOf(this.#headers());
    const isDecoded = this.#options.decodes && /^(?:content|transfer)-encoding:/im.test(last.head.toString('latin1'));
    const [from, to] = toFile ? [0, stats.size] : [this.#attempt.from, printed];
    const body = await findBody(source, last, { from, to, length: isDecoded ? undefined : size });
    if (body && (toFile || body.length < stats.size))
      await writeNew(`${this.#stem}.body`, fileContent(source, stats, body.start, body.length).chunks(), {
        volatile: true,
      });
    return body !== undefined;
  }
}
