// A bundle is a plain CAR, but one may be gzipped on its way.
import { ProbesealError } from '../../schema/errors.ts';
import { LIMITS, type SizeLimit } from '../../schema/limits.ts';
import { formatSize } from '../../schema/words.ts';
import { readGzip } from '../../secrets/packed/deflate.ts';
import { Input, readWhole } from '../../secrets/packed/input.ts';
import { GET_A_COPY, looksLikeCar } from './car.ts';

export const isGzip = (head: Uint8Array): boolean => head[0] === 0x1f && head[1] === 0x8b;

/** Whether a file that begins with these bytes is a CAR, plain or gzipped. A kilobyte is enough to tell. */
export function looksLikeBundle(head: Uint8Array): boolean {
  const start = isGzip(head) ? readGzip(new Input().add(head, true)).next().value : head;
  return start instanceof Uint8Array && looksLikeCar(start);
}

export const tooLargeToUnpack = (name: string, limit: SizeLimit): ProbesealError =>
  new ProbesealError('limit', `${name} unpacks to more than the limit of ${formatSize(LIMITS[limit])}`, {
    file: name,
    hint: 'Unpack it with gunzip, and give the plain bundle to the probeseal command.',
  });

/** A bundle's plain bytes. Blocks are read in any order, so they are held, and unpacking stops at the limit. */
export function plainBundle(bytes: Uint8Array, name: string, limit: SizeLimit): Uint8Array {
  if (!isGzip(bytes)) return bytes;
  const room = { bytes: LIMITS[limit] };
  const whole = readWhole(readGzip, bytes, room);
  if (whole?.used === bytes.length) return whole.plain;
  if (room.bytes < 0) throw tooLargeToUnpack(name, limit);
  const cause = whole ? 'other bytes follow its gzip data' : 'its gzip data is broken or cut short';
  throw new ProbesealError('damaged', `${name} is damaged: ${cause}`, { file: name, hint: GET_A_COPY });
}
