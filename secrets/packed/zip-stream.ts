// Reads a zip from its start, by its local headers (APPNOTE 4.3.7). So one that is cut short is searched too.
import { readDeflate } from './deflate.ts';
import { type Input, numberAt, type Reading, skipping } from './input.ts';
import { readZstd } from './zstd.ts';

export const LOCAL_HEADER = 0x04034b50;
const DESCRIPTOR = 0x08074b50;
export const [STORED, DEFLATE] = [0, 8];
export const [ENCRYPTED, SIZES_FOLLOW] = [1, 8];
/** In a size or an offset: the true value is in the zip64 extra field. */
export const SEE_ZIP64 = 0xffffffff;
export const ZIP64 = 1;

/** By compression method. */
export const READERS: Readonly<Record<number, (input: Input) => Reading>> = { [DEFLATE]: readDeflate, 93: readZstd };

/** The fields of a header's extra data, each with its own id and length. */
export function extraFields(extra: Uint8Array): { id: number; bytes: Uint8Array }[] {
  const fields: { id: number; bytes: Uint8Array }[] = [];
  for (let at = 0; at + 4 <= extra.length; at += 4 + numberAt(extra, at + 2, 2)) {
    fields.push({ id: numberAt(extra, at, 2), bytes: extra.subarray(at, at + 4 + numberAt(extra, at + 2, 2)) });
  }
  return fields;
}

/** Yields the bytes up to the first place that `fits`, which may look at `width` of them. Says whether there is one. */
function* upTo(input: Input, width: number, fits: (at: number) => boolean): Reading {
  while (yield* input.has(width)) {
    const last = input.bytes.length - width;
    let at = input.bytes.indexOf(0x50);
    while (at >= 0 && at <= last && !fits(at)) at = input.bytes.indexOf(0x50, at + 1);
    const found = at >= 0 && at <= last;
    yield input.take(found ? at : last + 1);
    if (found) return true;
  }
  return false;
}

/** A stored member of unknown size ends at the descriptor that states that size. */
function readToDescriptor(input: Input): Reading {
  const start = input.used;
  const fits = (at: number) =>
    numberAt(input.bytes, at, 4) === DESCRIPTOR && numberAt(input.bytes, at + 8, 4) === input.used + at - start;
  return upTo(input, 12, fits);
}

function* readMember(input: Input): Reading {
  const whole = yield* input.has(30);
  const header = input.take(30);
  const flags = numberAt(header, 6, 2);
  const method = numberAt(header, 8, 2);
  const stated = numberAt(header, 18, 4);
  const nameLength = numberAt(header, 26, 2);
  const extraLength = numberAt(header, 28, 2);
  if (!whole || !(yield* input.has(nameLength + extraLength)) || flags & ENCRYPTED) return false;
  const zip64 = extraFields(input.take(nameLength + extraLength).subarray(nameLength)).find(({ id }) => id === ZIP64);
  const size = stated === SEE_ZIP64 && zip64 ? numberAt(zip64.bytes, 12, 8) : stated;
  yield 'next-member';
  if (size === 0 && !(flags & SIZES_FOLLOW)) return true;
  if (method === STORED) return yield* size === 0 ? readToDescriptor(input) : input.copy(size);
  const read = READERS[method];
  return read !== undefined && (yield* read(input));
}

/** A member that cannot be read does not hide those after it. */
export function* readZip(input: Input): Reading {
  let sound = true;
  while (yield* skipping(upTo(input, 4, (at) => numberAt(input.bytes, at, 4) === LOCAL_HEADER))) {
    sound = (yield* readMember(input)) && sound;
  }
  input.take(input.bytes.length);
  return sound;
}
