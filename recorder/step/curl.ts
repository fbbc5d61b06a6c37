import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { collect, equalBytes } from '../../schema/bytes.ts';
import { fileContent, writeNew } from '../../store/system/disk.ts';
import { naming } from '../../store/system/errors.ts';
import type { Sink } from './child.ts';
import { type CurlOptions, readCurlOptions } from './curl-options.ts';

export interface Transfer {
  /** The HTTP status; 0 if no answer came. */
  readonly status: number;
  /** Of the body, as it was sent. */
  readonly size: number;
}

const STDOUT = ['-', '/dev/stdout', '/dev/fd/1'];
const STDERR = ['%', '/dev/stderr', '/dev/fd/2'];
/** Opens and closes curl's report to us, on its standard error. */
const SEPARATOR = '\x1e';
const LONGEST_REPORT = 8192;

export const isCurl = ([program = '']: readonly string[]): boolean => /^curl(?:\.exe)?$/i.test(basename(program));

/** curl takes `@FILE` and `@-` for a format, and drops its line breaks. */
function formatOf(writeOut = ''): string {
  if (!writeOut.startsWith('@')) return writeOut;
  const path = writeOut.slice(1);
  return naming(path, () => readFileSync(path === '-' ? 0 : path, 'utf8')).replace(/[\r\n]/g, '');
}

/**
 * Has curl keep its headers and report its status, size and output file. It honours only the last `-D` and `-w`, so
 * ours go last, and do the work of the user's too.
 */
export class CurlCall {
  readonly #command: readonly string[];
  readonly #options: CurlOptions;
  readonly #format: string;
  readonly #mark = `${SEPARATOR}${randomBytes(8).toString('hex')}`;
  readonly #reports: (Transfer & { readonly file: string })[] = [];
  #stem = '';
  #pending = '';
  #headersSent = 0;

  constructor(command: readonly string[]) {
    this.#command = command;
    this.#options = readCurlOptions(command.slice(1));
    this.#format = formatOf(this.#options.writeOut);
  }

  /** The command to run, for a step whose files are named `stem` and an extension. */
  commandFor(stem: string): string[] {
    this.#stem = stem;
    const report = `%{stderr}${this.#mark} %{http_code} %{size_download} %{filename_effective}${SEPARATOR}`;
    const ours = ['--dump-header', `${stem}.headers`, '--write-out', `${report}%{stdout}${this.#format}`];
    return this.#command.toSpliced(1 + this.#options.end, 0, ...ours);
  }

  /** Headers that the user wants on standard output come before the body. */
  stdout(sink: Sink): Sink {
    return async (chunk) => {
      if (STDOUT.includes(this.#options.dumpHeader ?? '')) await this.#sendHeaders(sink);
      return sink(chunk);
    };
  }

  /** Takes our report out, however the pieces cut it. */
  stderr(sink: Sink): Sink {
    const report = new RegExp(`${this.#mark} (\\d+) (\\d+) ([^${SEPARATOR}]*)${SEPARATOR}`, 'g');
    return (chunk) => {
      const text = (this.#pending + chunk.toString('latin1')).replace(report, (_, status, size, file) => {
        this.#reports.push({
          status: Number(status),
          size: Number(size),
          file: Buffer.from(file, 'latin1').toString(),
        });
        return '';
      });
      const open = text.indexOf(SEPARATOR, Math.max(0, text.length - LONGEST_REPORT));
      this.#pending = open < 0 ? '' : text.slice(open);
      return sink(Buffer.from(open < 0 ? text : text.slice(0, open), 'latin1'));
    };
  }

  /** Delivers what is still owed to the user, and keeps the body. Of several transfers, the last is the step's. */
  async finish(stdout: Sink, stderr: Sink): Promise<Transfer | undefined> {
    await stderr(Buffer.from(this.#pending, 'latin1'));
    const { dumpHeader } = this.#options;
    if (STDOUT.includes(dumpHeader ?? '')) await this.#sendHeaders(stdout);
    else if (STDERR.includes(dumpHeader ?? '')) await this.#sendHeaders(stderr);
    const last = this.#reports.at(-1);
    if (last && last.size > 0 && !existsSync(`${this.#stem}.body`)) await this.#keepBody(last.file, last.size);
    return last && { status: last.status, size: last.size };
  }

  /** Writes the file that the user's own `-D` names. It may fail, so it comes after the step is written down. */
  writeUsersHeaders(): void {
    const path = this.#options.dumpHeader;
    if (path && ![...STDOUT, ...STDERR].includes(path)) naming(path, () => writeFileSync(path, this.#headers()));
  }

  #headers(): Buffer {
    const path = `${this.#stem}.headers`;
    return existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  }

  async #sendHeaders(sink: Sink): Promise<void> {
    const unsent = this.#headers().subarray(this.#headersSent);
    this.#headersSent += unsent.length;
    await sink(unsent);
  }

  /** Copies the body out of the user's file, or out of an output that `-i`, `-D -` or `-w` added to. */
  async #keepBody(file: string, size: number): Promise<void> {
    const toFile = file !== '' && !STDOUT.includes(file);
    const source = toFile ? file : `${this.#stem}.out`;
    const stats = statSync(source, { throwIfNoEntry: false });
    if (!stats?.isFile()) return;
    const headers = this.#headers();
    const head = await collect(fileContent(source, stats, 0, Math.min(stats.size, headers.length)).chunks());
    const start = equalBytes(head, headers) ? headers.length : 0;
    const isMeasured = !this.#options.compressed && this.#reports.length === 1;
    const length = !toFile && isMeasured ? Math.min(size, stats.size - start) : stats.size - start;
    if (!toFile && length === stats.size) return;
    await writeNew(`${this.#stem}.body`, fileContent(source, stats, start, length).chunks(), { volatile: true });
  }
}
