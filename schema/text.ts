import { platform } from '#platform';
import { fromUtf8, fromValidUtf8 } from './bytes.ts';

/** Where something stands in a file: `line` counts from 1, and `offset` is in bytes from the start of the file. */
export interface Place {
  readonly file: string;
  readonly line: number;
  readonly offset: number;
}

export type Encoding = 'utf-8' | 'utf-16le' | 'utf-16be' | 'windows-1252';

interface Cursor {
  /** Into the text as saved. */
  raw: number;
  line: number;
  offset: number;
}

const STRIDE = 64;
const [LF, CR, SPACE, TILDE] = [10, 13, 32, 126];
const PRINTABLE_RUN = /[ -~]{1,64}/y;
/** What windows-1252 puts at 0x80 to 0x9f. Node's TextDecoder takes that label for Latin-1 in some versions. */
const WINDOWS_1252 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

/** UTF-16 is known by its byte order mark or, without one, by the zero bytes of its ASCII characters. */
export function sniffUtf16(bytes: Uint8Array): 'utf-16le' | 'utf-16be' | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return 'utf-16le';
  if (bytes[0] === 0xfe && bytes[1] === 0xff) return 'utf-16be';
  const pairs = Math.min(bytes.length >> 1, 128);
  if (pairs < 2 || !bytes.subarray(0, 2 * pairs).includes(0)) return undefined;
  let [little, big] = [0, 0];
  for (let pair = 0; pair < pairs; pair++) {
    const [first, second] = [bytes[2 * pair], bytes[2 * pair + 1]];
    if (first !== 0 && second === 0) little++;
    if (first === 0 && second !== 0) big++;
  }
  return little > pairs * 0.7 ? 'utf-16le' : big > pairs * 0.7 ? 'utf-16be' : undefined;
}

/** Whether the start of a file reads as text in one of the encodings that `TextFile` knows. */
export const isText = (bytes: Uint8Array): boolean =>
  !bytes.subarray(0, 8192).includes(0) || sniffUtf16(bytes) !== undefined;

function decode(bytes: Uint8Array): [Encoding, string] {
  const wide = sniffUtf16(bytes);
  if (wide) return [wide, new TextDecoder(wide, { ignoreBOM: true }).decode(bytes)];
  const valid = fromValidUtf8(bytes);
  if (valid !== undefined) return ['utf-8', valid];
  // A stray byte must not garble a file that is UTF-8 elsewhere.
  const loose = fromUtf8(bytes);
  if (/[^\0-\x7f\ufffd]/.test(loose)) return ['utf-8', loose];
  const text = platform.latin1(bytes).replace(/[\x80-\x9f]/g, (c) => WINDOWS_1252.charAt(c.charCodeAt(0) - 0x80));
  return ['windows-1252', text];
}

/** A file as text, however it was saved. Every reader starts here, so none of them knows of BOMs, UTF-16 or CRLF. */
export class TextFile {
  readonly path: string;
  readonly encoding: Encoding;
  /** With no byte order mark, and `\n` for every line end. */
  readonly text: string;
  readonly #raw: string;
  /** A cursor at every STRIDE characters of `text`, so that a flattened file's many places cost no more than a line's. */
  readonly #cursors: Cursor[];

  constructor(path: string, bytes: Uint8Array) {
    const [encoding, raw] = decode(bytes);
    const mark = raw.startsWith('\ufeff') ? 1 : 0;
    this.path = path;
    this.encoding = encoding;
    this.text = raw.includes('\r') ? raw.slice(mark).replace(/\r\n?/g, '\n') : raw.slice(mark);
    this.#raw = raw;
    this.#cursors = [{ raw: mark, line: 1, offset: mark * this.#width(0xfeff) }];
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
    if (this.encoding !== 'utf-8') return this.encoding === 'windows-1252' ? 1 : 2;
    if (code < 0x80 || code === 0xfffd) return 1;
    return code < 0x800 || (code >= 0xd800 && code < 0xe000) ? 2 : 3;
  }
}
