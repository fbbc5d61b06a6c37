import { concat } from '../../schema/bytes.ts';
import { Unpacker } from '../../secrets/decode/unpack.ts';
import { readGzip } from '../../secrets/packed/deflate.ts';

/** RFC 1952, section 2.3.1. */
const MAGIC = [0x1f, 0x8b];

/** Unpacks a stream if it is gzip, and passes any other through. */
export class Gunzipper {
  /** The first bytes, until there are enough of them to tell. */
  #start: Uint8Array | undefined = new Uint8Array();
  #unpacker: Unpacker | undefined;
  #room: number;
  #size = 0;

  /** `limit` bounds the unpacked bytes. */
  constructor(limit: number) {
    this.#room = limit;
  }

  /** After the last piece: the gzip was cut short or corrupt, passed the limit, or had something else after it. */
  get incomplete(): boolean {
    return !!this.#unpacker && (this.#unpacker.damaged || this.#room < 0 || this.#unpacker.used < this.#size);
  }

  *push(chunk: Uint8Array, final: boolean): Generator<Uint8Array> {
    this.#size += chunk.length;
    const bytes = this.#start?.length ? concat([this.#start, chunk]) : chunk;
    if (this.#start && MAGIC.every((byte, at) => bytes[at] === byte)) this.#unpacker = new Unpacker(readGzip);
    this.#start = this.#size < MAGIC.length && !final ? bytes : undefined;
    if (this.#start || this.#room < 0) return;
    if (!this.#unpacker) return yield bytes;
    for (const piece of this.#unpacker.push(bytes, final)) {
      if (!(piece instanceof Uint8Array)) continue;
      yield piece;
      this.#room -= piece.length;
      if (this.#room < 0) return;
    }
  }
}
