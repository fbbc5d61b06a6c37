/** What the loops compute with, in JavaScript. scripts/compile-sieve.mjs gives WebAssembly's own in its place. */

/** A 32-bit integer. */
export type Int = number;

let view = new DataView(new ArrayBuffer(0));

export const byteAt = (address: Int): Int => view.getUint8(address);
export const wordAt = (address: Int): Int => view.getInt32(address, true);
export const setByte = (address: Int, value: Int): void => view.setUint8(address, value);
export const setWord = (address: Int, value: Int): void => view.setInt32(address, value, true);
export const times = Math.imul;
export const larger = Math.max;
export const smaller = Math.min;

/** Grows by pages of 64 KiB, as WebAssembly's does. */
export const memory = {
  get buffer(): ArrayBuffer {
    return view.buffer;
  },
  grow(pages: Int): void {
    const grown = new Uint8Array(view.byteLength + pages * 2 ** 16);
    grown.set(new Uint8Array(view.buffer));
    view = new DataView(grown.buffer);
  },
};
