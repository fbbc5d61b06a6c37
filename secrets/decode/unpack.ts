import { Gunzip, Unzip, UnzipInflate, Unzlib } from 'fflate/browser';

export type Packing = 'gzip' | 'zip' | 'zlib';

/** Deflate can grow a thousandfold, so it is fed little at a time. */
const PIECE_BYTES = 2048;

export function packingAt(text: string, at: number): Packing | undefined {
  if (text.startsWith('\x1f\x8b\x08', at)) return 'gzip';
  if (text.startsWith('PK\x03\x04', at)) return 'zip';
  return text.startsWith('x\x9c', at) || text.startsWith('x\xda', at) ? 'zlib' : undefined;
}

/** fflate throws nothing if a stream is cut just between two symbols, but it still holds the open block's code table. */
const isMidBlock = (stream: object): boolean => !!(stream as { s?: { l?: unknown } }).s?.l;

/** Unpacks a stream in bounded memory. node:zlib cannot do that synchronously, so one inflater serves every platform. */
export class Unpacker {
  /** The data is cut short, corrupt, encrypted or packed by a method that is not deflate. */
  damaged = false;
  readonly #stream: { push(bytes: Uint8Array, final: boolean): void };
  readonly #output: (Uint8Array | 'next-member')[] = [];
  #broken = false;

  constructor(packing: Packing) {
    const keep = (bytes: Uint8Array) => void this.#output.push(bytes);
    if (packing !== 'zip') {
      this.#stream = packing === 'gzip' ? new Gunzip(keep) : new Unzlib(keep);
      return;
    }
    const zip = new Unzip((member) => {
      this.#output.push('next-member');
      member.ondata = (error, bytes) => {
        if (error) this.damaged = true;
        else keep(bytes);
      };
      if (member.compression === 0 || member.compression === UnzipInflate.compression) member.start();
      else this.damaged = true;
    });
    zip.register(UnzipInflate);
    this.#stream = zip;
  }

  *push(bytes: Uint8Array, final: boolean): Generator<Uint8Array | 'next-member'> {
    for (let at = 0; at < bytes.length && !this.#broken; at += PIECE_BYTES) {
      try {
        this.#stream.push(bytes.subarray(at, at + PIECE_BYTES), final && at + PIECE_BYTES >= bytes.length);
      } catch {
        this.#broken = true;
        this.damaged = true;
      }
      yield* this.#output.splice(0);
    }
    if (final && isMidBlock(this.#stream)) this.damaged = true;
  }
}
