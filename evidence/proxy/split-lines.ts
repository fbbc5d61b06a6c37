import { platform } from '#platform';
import type { Place } from '../../schema/text.ts';

/** Longer than any line that a proxy writes. The rest of such a line is dropped. */
const LONGEST_LINE = 16_384;
/** A byte order mark, as Latin-1 shows it. Logs that were joined may have one on any line. */
const BYTE_ORDER_MARK = /^(?:\xef\xbb\xbf|\xff\xfe|\xfe\xff)/;

/**
 * A proxy writes ASCII, so a log needs no decoding: each byte is a character. Zero bytes are dropped. They are the other
 * half of each character in UTF-16, and the hole that is left when a log is rotated while it is open.
 */
export const logText = (bytes: Uint8Array): string => platform.latin1(bytes).replaceAll('\0', '');

/** Cuts a stream of bytes into trimmed lines of `logText`. Blank lines are passed over. */
export class LineSplitter {
  readonly #path: string;
  readonly #emit: (line: string, place: Place) => void;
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
    const text = platform.latin1(chunk);
    let from = 0;
    for (const { 0: end, index } of text.matchAll(/[\r\n]/g)) {
      this.#append(text.slice(from, index));
      if (end === '\r' || !this.#afterReturn) this.#endLine();
      this.#afterReturn = end === '\r';
      from = index + 1;
      this.#lineStart = this.#read + from;
    }
    this.#append(text.slice(from));
    this.#read += text.length;
  }

  finish(): void {
    this.#endLine();
  }

  #append(piece: string): void {
    // In little-endian UTF-16, the zero byte at an odd offset still belongs to the line end.
    if (this.#partial === '' && piece.startsWith('\0')) this.#lineStart += this.#lineStart % 2;
    const text = piece.replaceAll('\0', '');
    if (text !== '') this.#afterReturn = false;
    this.#partial += text.slice(0, LONGEST_LINE - this.#partial.length);
  }

  #endLine(): void {
    const text = this.#partial.replace(BYTE_ORDER_MARK, '').trim();
    if (text) this.#emit(text, { file: this.#path, line: this.#line, offset: this.#lineStart });
    this.#partial = '';
    this.#line++;
  }
}
