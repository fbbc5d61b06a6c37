// The ustar format of POSIX, with pax and GNU long names.
import { platform } from '#platform';
import { concat, fromUtf8 } from '../../schema/bytes.ts';
import type { Input, Reading } from './input.ts';
import type { Container } from './member.ts';

const BLOCK = 512;
const [SIZE_AT, CHECKSUM_AT, TYPE_AT] = [124, 148, 156];

const padded = (size: number): number => Math.ceil(size / BLOCK) * BLOCK;
const fieldOf = (bytes: Uint8Array, at: number, width: number): string =>
  fromUtf8(bytes.subarray(at, at + width)).split('\0', 1)[0] ?? '';
const octalOf = (header: Uint8Array, at: number, width: number): number =>
  Number(`0o0${fieldOf(header, at, width).trim()}`);
const checksumOf = (header: Uint8Array): number =>
  header.reduce((sum, byte, at) => sum + (at >= CHECKSUM_AT && at < TYPE_AT ? 32 : byte), 0);

/** The size of the data after a header, if `bytes` start with one. */
function sizeAfter(bytes: Uint8Array): number | undefined {
  const header = bytes.subarray(0, BLOCK);
  const size = octalOf(header, SIZE_AT, 12);
  return header.length === BLOCK && octalOf(header, CHECKSUM_AT, 8) === checksumOf(header) && size >= 0
    ? size
    : undefined;
}

export const isTar = (text: string): boolean =>
  text.startsWith('ustar', 257) && sizeAfter(platform.fromLatin1(text.slice(0, BLOCK))) !== undefined;

/** Reads up to the first block that is no header. Each header is given as a file too, since a name may hold a secret. */
export function* readTar(input: Input): Reading {
  while (yield* input.has(BLOCK)) {
    const size = sizeAfter(input.bytes);
    if (size === undefined) break;
    yield 'next-member';
    yield input.take(BLOCK).map((byte) => (byte < 32 ? 10 : byte));
    yield 'next-member';
    if (!(yield* input.copy(size)) || !(yield* input.has(padded(size) - size))) return false;
    input.take(padded(size) - size);
  }
  return true;
}

function resized(header: Uint8Array, size: number): Uint8Array {
  const copy = Uint8Array.from(header);
  platform.writeLatin1(`${size.toString(8).padStart(11, '0')}\0`, copy, SIZE_AT);
  platform.writeLatin1(`${checksumOf(copy).toString(8).padStart(6, '0')}\0 `, copy, CHECKSUM_AT);
  return copy;
}

export function openTar(bytes: Uint8Array): Container | undefined {
  const files: { name: string; at: number; data: Uint8Array }[] = [];
  let longName: string | undefined;
  for (let at = 0, size = sizeAfter(bytes); size !== undefined; size = sizeAfter(bytes.subarray(at))) {
    const header = bytes.subarray(at, at + BLOCK);
    const data = bytes.subarray(at + BLOCK, at + BLOCK + size);
    const type = fieldOf(header, TYPE_AT, 1);
    const extended = type === 'x' ? fromUtf8(data) : '';
    // These state a file's size a second time, so masking it would leave them wrong.
    if (data.length < size || type === 'S' || /^\d+ (?:size=|GNU\.sparse)/m.test(extended)) return undefined;
    if (type === 'L') longName = fieldOf(data, 0, size);
    else if (type === 'x') longName = /^\d+ path=(.*)$/m.exec(extended)?.[1];
    else if (type !== 'K') {
      const folder = fieldOf(header, 257, 6) === 'ustar' ? fieldOf(header, 345, 155) : '';
      const name = longName ?? (folder && `${folder}/`) + fieldOf(header, 0, 100);
      if (/^[07]?$/.test(type)) files.push({ name, at, data });
      longName = undefined;
    }
    at += BLOCK + padded(size);
  }
  return {
    members: files.map(({ name, data }) => ({ name, read: () => data })),
    pack(changed) {
      const parts: Uint8Array[] = [];
      let copied = 0;
      for (const [index, { at, data }] of files.entries()) {
        const plain = changed.get(index);
        if (!plain) continue;
        const header = resized(bytes.subarray(at, at + BLOCK), plain.length);
        parts.push(bytes.subarray(copied, at), header, plain, new Uint8Array(padded(plain.length) - plain.length));
        copied = at + BLOCK + padded(data.length);
      }
      return concat([...parts, bytes.subarray(copied)]);
    },
  };
}
