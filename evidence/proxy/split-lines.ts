import { platform } from '#platform';
import { concat } from '../../schema/bytes.ts';
import type { Place } from '../../schema/text.ts';
import { sniffUtf16 } from '../../secrets/decode/wide.ts';

/** Longer than any line that a proxy writes. The rest of such a line is dropped. */
const LONGEST_LINE = 16_384;
const SNIFF_BYTES = 256;
/** As Latin-1 shows it. Logs that were joined may have one on any line. */
const UTF8_MARK = /^\xef\xbb\xbf/;

/** Cuts a stream of bytes into trimmed lines, however it was saved. Blank lines are passed over. */
export class LineSplitter {
  readonly #path: string;
  readonly #emit: (line: string, place: Place) => void;
  #start: Uint8Array = new Uint8Array();
  #decode: ((bytes: Uint8Array) => string) | undefined;
  /** Bytes for each character that `#decode` gives. */
  #width = 1;
  #partial = '';
  #afterReturn = false;
  #line = 1;
  #lineStart = 0;
  #read = 0;

  constructor(path: string, emit: (line: string, place: Place) => void) {
    this.#path = path;
    this.#emit = emit;
  }

  push(chunk: Uint8Array): void {
    if (this.#decode) {
      this.#split(this.#decode(chunk));
      return;
    }
    this.#start = this.#start.length > 0 ? concat([this.#start, chunk]) : chunk;
    if (this.#start.length >= SNIFF_BYTES) this.#begin();
  }

  finish(): void {
    if (!this.#decode) this.#begin();
    this.#endLine();
  }

  #begin(): void {
    const wide = sniffUtf16(this.#start);
    const decoder = wide && new TextDecoder(wide, { ignoreBOM: true });
    this.#decode = decoder ? (bytes) => decoder.decode(bytes, { stream: true }) : (bytes) => platform.latin1(bytes);
    this.#width = wide ? 2 : 1;
    this.#split(this.#decode(this.#start));
    this.#start = new Uint8Array();
  }

  #split(text: string): void {
    let from = 0;
    for (const { 0: end, index } of text.matchAll(/[\r\n]/g)) {
      if (end === '\r' || !this.#afterReturn || index > from) {
        this.#append(text.slice(from, index));
        this.#endLine();
      }
      this.#afterReturn = end === '\r';
      from = index + 1;
      this.#lineStart = this.#read + from;
    }
    if (from < text.length) this.#afterReturn = false;
    this.#append(text.slice(from));
    this.#read += text.length;
  }

  #append(text: string): void {
    this.#partial += text.slice(0, LONGEST_LINE - this.#partial.length);
  }

  #endLine(): void {
    const text = this.#partial.replace(UTF8_MARK, '').trim();
    if (text) this.#emit(text, { file: this.#path, line: this.#line, offset: this.#lineStart * this.#width });
    this.#partial = '';
    this.#line++;
  }
}
