import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** Where something stands in a file: `line` counts from 1, and `offset` is in bytes from the start of the file. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly offset: number;
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be';

interface Cursor {
  /** Into the text as saved. */
  raw: number;
  line: number;
  offset: number;
}

const STRIDE = 64;
const [LF, CR, SPACE, TILDE] = [10, 13, 32, 126];
const PRINTABLE_RUN = /[ -~]{1,64}/y;
const HEAD_BYTES = 8192;

/** Whether the start of a file reads as text. */
export const isText = (bytes: Uint8Array): boolean => !legacyHookDecode(bytes.subarray(0, HEAD_BYTES)).includes('\0');

/**
 * A file as text, by the WHATWG's "decode": UTF-8, or the UTF-16 that a byte order mark names, with U+FFFD for an invalid
 * byte. Every reader starts here, so none of them knows of marks, UTF-16 or CRLF.
 */
export class TextFile {
  readonly path: string;
  readonly encoding: Encoding;
  /** With no byte order mark, and `\n` for every line end. */
  readonly text: string;
  readonly #raw: string;
  /** A cursor at every STRIDE characters of `text`, so that a flattened file's many places cost no more than a line's. */
  readonly #cursors: Cursor[];

  constructor(path: string, bytes: Uint8Array) {
    const marked = getBOMEncoding(bytes);
    this.path = path;
    this.encoding = marked ?? 'utf-8';
    this.#raw = legacyHookDecode(bytes);
    this.text = this.#raw.includes('\r') ? this.#raw.replace(/\r\n?/g, '\n') : this.#raw;
    this.#cursors = [{ raw: 0, line: 1, offset: marked ? this.#width(0xfeff) : 0 }];
  }

  /** The place of an index into `text`. */
  place(index: number): Place {
    const within = Math.max(0, Math.min(index, this.text.length));
    const stride = Math.floor(within / STRIDE);
    while (this.#cursors.length <= stride) this.#cursors.push(this.#advance(this.#cursors.length - 1, STRIDE));
    const { line, offset } = this.#advance(stride, within - stride * STRIDE);
    return { file: this.path, line, offset };
  }

  #advance(stride: number, characters: number): Cursor {
    let { raw, line, offset } = this.#cursors[stride] ?? { raw: 0, line: 1, offset: 0 };
    for (let left = characters; left > 0; ) {
      const code = this.#raw.charCodeAt(raw);
      PRINTABLE_RUN.lastIndex = raw;
      const printable = code >= SPACE && code <= TILDE && PRINTABLE_RUN.test(this.#raw);
      const alike = printable ? Math.min(left, PRINTABLE_RUN.lastIndex - raw) : 1;
      raw += alike;
      left -= alike;
      offset += alike * this.#width(code);
      if (code === CR || code === LF) line++;
      if (code === CR && this.#raw.charCodeAt(raw) === LF) {
        raw++;
        offset += this.#width(LF);
      }
    }
    return { raw, line, offset };
  }

  /** Bytes for one UTF-16 code unit. U+FFFD is taken to stand for one invalid byte. */
  #width(code: number): number {
    if (this.encoding !== 'utf-8') return 2;
    if (code < 0x80 || code === 0xfffd) return 1;
    return code < 0x800 || (code >= 0xd800 && code < 0xe000) ? 2 : 3;
  }
}
