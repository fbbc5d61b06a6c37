// CARv1 framing (ipld.io/specs/transport/car/carv1). It knows nothing of what the blocks mean.
import { varint } from 'multiformats';
import { type Content, concat } from '../../schema/bytes.ts';
import { decodeCbor, encodeCbor } from '../../schema/cbor.ts';
import { CID, CID_BYTES, decodeCid } from '../../schema/cid.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { isRecord } from '../../schema/plain-data.ts';

/** A file that can be read at any offset, on disk or in memory. */
export interface Slices {
  readonly size: number;
  /** Fewer bytes at the end of the file. */
  read(offset: number, length: number): Uint8Array;
  content(offset: number, length: number): Content;
}

/** Where a block's bytes lie. They are not hashed yet. */
export interface Section {
  readonly cid: CID;
  readonly offset: number;
  readonly size: number;
}

export const GET_A_COPY = 'Get another copy of the file, as "probeseal export" wrote it.';

const VARINT_BYTES = 8;
const HEADER_BYTES = 1024;

const encodeLength = (length: number): Uint8Array =>
  varint.encodeTo(length, new Uint8Array(varint.encodingLength(length)));

export function encodeHeader(root: CID): Uint8Array {
  const header = encodeCbor({ roots: [root], version: 1 });
  return concat([encodeLength(header.length), header]);
}

/** What precedes a block's bytes. */
export const encodeFrame = (cid: CID, size: number): Uint8Array =>
  concat([encodeLength(cid.bytes.length + size), cid.bytes]);

/** A length in its shortest spelling, and the size of that spelling. */
function decodeLength(bytes: Uint8Array): [length: number, width: number] | undefined {
  try {
    const [length, width] = varint.decode(bytes.subarray(0, VARINT_BYTES));
    return Number.isSafeInteger(length) && width === varint.encodingLength(length) ? [length, width] : undefined;
  } catch {
    return undefined;
  }
}

/** Whether a file begins as a CAR of any version does: a length, then a map that opens with `roots` or `version`. */
export const looksLikeCar = (head: Uint8Array): boolean =>
  /^[\s\S]{1,2}(?:\xa2eroots|\xa1gversion)/.test(String.fromCharCode(...head.subarray(0, 12)));

/** The single root of a CARv1, and where its first section starts. */
export function readHeader(file: Slices, name: string): { root: CID; end: number } {
  const head = file.read(0, HEADER_BYTES);
  const [length, width] = decodeLength(head) ?? [0, 0];
  const decoded = decodeCbor(head.subarray(width, width + length));
  const header = 'value' in decoded && isRecord(decoded.value) ? decoded.value : {};
  const { version, roots, ...surplus } = header;
  const [root] = Array.isArray(roots) && roots.length === 1 ? roots : [];
  const whole = width + length <= head.length && Object.keys(surplus).length === 0;
  if (whole && version === 1 && root instanceof CID) return { root, end: width + length };
  if (version === 2 && !roots) {
    throw new ProbesealError(
      'unsupported-version',
      `${name} is a CAR of version 2, and a bundle is a CAR of version 1`,
      {
        file: name,
        hint: 'Use the file as "probeseal export" wrote it. If a later probeseal wrote this one, upgrade.',
      },
    );
  }
  const cause = file.size === 0 ? 'it is empty' : 'it does not start with a CARv1 header that has one sha2-256 root';
  throw new ProbesealError('invalid', `${name} is not a probeseal bundle, or is damaged: ${cause}`, {
    file: name,
    hint: GET_A_COPY,
  });
}

/** The section that starts at `offset`, or a sentence on why none does. Nothing is allocated for its length. */
export function readSection(file: Slices, offset: number): Section | string {
  const frame = file.read(offset, VARINT_BYTES + CID_BYTES);
  const [length, width] = decodeLength(frame) ?? [0, 0];
  if (frame.length <= CID_BYTES || offset + width + length > file.size) {
    return `the file ends inside the block at byte ${offset}: it is cut short or damaged`;
  }
  const cid = length >= CID_BYTES ? decodeCid(frame.subarray(width, width + CID_BYTES)) : undefined;
  if (!cid) return `the block at byte ${offset} has a damaged length or CID`;
  return { cid, offset: offset + width + CID_BYTES, size: length - CID_BYTES };
}
