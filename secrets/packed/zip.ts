// Opens a zip by its central directory, as unzip does, and writes it again (APPNOTE 4.3).
import { concat, fromUtf8 } from '../../schema/bytes.ts';
import { writeDeflate } from './deflate.ts';
import { type Budget, bytesOfNumber, numberAt, readWhole } from './input.ts';
import type { Container } from './member.ts';
import {
  DEFLATE,
  ENCRYPTED,
  extraFields,
  LOCAL_HEADER,
  READERS,
  SEE_ZIP64,
  SIZES_FOLLOW,
  STORED,
  ZIP64,
} from './zip-stream.ts';

const [CENTRAL_HEADER, END, ZIP64_LOCATOR] = [0x02014b50, 0x06054b50, 0x07064b50];
/** In a central header. Its bytes from `version` to `commentLength` are a local header's too. */
const AT = {
  ...{ version: 6, flags: 8, method: 10, crc: 16, packedSize: 20, size: 24 },
  ...{ nameLength: 28, extraLength: 30, commentLength: 32, offset: 42, name: 46 },
};
/** More need zip64 records, which are read and not written. */
const MOST_MEMBERS = 0xfffe;

interface Entry {
  /** The central header's fixed part. */
  readonly header: Uint8Array;
  readonly name: Uint8Array;
  /** Without the zip64 field. */
  readonly extra: Uint8Array;
  readonly comment: Uint8Array;
  readonly size: number;
  readonly data: Uint8Array;
}

function entryAt(zip: Uint8Array, at: number): { entry: Entry; end: number } | undefined {
  const header = zip.subarray(at, at + AT.name);
  let end = at + AT.name;
  const next = (lengthAt: number) => {
    const start = end;
    end += numberAt(header, lengthAt, 2);
    return zip.subarray(start, end);
  };
  const name = next(AT.nameLength);
  const fields = extraFields(next(AT.extraLength));
  const comment = next(AT.commentLength);
  const zip64 = fields.find(({ id }) => id === ZIP64)?.bytes;
  let wide = 0;
  const [size = 0, packedSize = 0, offset = 0] = [AT.size, AT.packedSize, AT.offset]
    .map((field) => numberAt(header, field, 4))
    .map((value) => (value === SEE_ZIP64 && zip64 ? numberAt(zip64, 4 + 8 * wide++, 8) : value));
  const start = offset + 30 + numberAt(zip, offset + 26, 2) + numberAt(zip, offset + 28, 2);
  if (numberAt(zip, offset, 4) !== LOCAL_HEADER || Math.max(end, start + packedSize) > zip.length) return undefined;
  const extra = concat(fields.filter(({ id }) => id !== ZIP64).map(({ bytes }) => bytes));
  return { entry: { header, name, extra, comment, size, data: zip.subarray(start, start + packedSize) }, end };
}

function directoryOf(zip: Uint8Array): { entries: Entry[]; comment: Uint8Array } | undefined {
  let end = zip.length - 22;
  while (end >= 0 && numberAt(zip, end, 4) !== END) end--;
  if (end < 0) return undefined;
  const zip64 = numberAt(zip, end - 20, 4) === ZIP64_LOCATOR;
  let at = zip64 ? numberAt(zip, numberAt(zip, end - 12, 8) + 48, 8) : numberAt(zip, end + 16, 4);
  const entries: Entry[] = [];
  // Entries that share their data would be written out once for each.
  for (let packed = 0; numberAt(zip, at, 4) === CENTRAL_HEADER; ) {
    const found = entryAt(zip, at);
    packed += found?.entry.data.length ?? 0;
    if (!found || packed > zip.length || entries.push(found.entry) > MOST_MEMBERS) return undefined;
    at = found.end;
  }
  return { entries, comment: zip.subarray(end + 20) };
}

function plainOf({ header, data }: Entry, budget: Budget): Uint8Array | undefined {
  const method = numberAt(header, AT.method, 2);
  if (numberAt(header, AT.flags, 2) & ENCRYPTED) return undefined;
  const read = READERS[method];
  return method === STORED || data.length === 0 ? data : read && readWhole(read, data, budget)?.plain;
}

/** A stored member stays so. Any other is deflated, which every reader of zip knows. */
function holding(entry: Entry, plain: Uint8Array): Entry {
  const header = Uint8Array.from(entry.header);
  const { data, crc } = writeDeflate(plain);
  header.set(crc, AT.crc);
  if (numberAt(header, AT.method, 2) === STORED) return { ...entry, header, size: plain.length, data: plain };
  header.set(bytesOfNumber(20, 2), AT.version);
  header.set(bytesOfNumber(DEFLATE, 2), AT.method);
  return { ...entry, header, size: plain.length, data };
}

/** `comment` starts with its length. */
function write(entries: readonly Entry[], comment: Uint8Array): Uint8Array {
  const files: Uint8Array[] = [];
  const directory: Uint8Array[] = [];
  let offset = 0;
  for (const { name, extra, size, data, ...entry } of entries) {
    const header = Uint8Array.from(entry.header);
    const flags = numberAt(header, AT.flags, 2);
    // How a password is checked depends on that flag, so an encrypted member keeps it, and the descriptor it promises.
    const described = flags & ENCRYPTED && flags & SIZES_FOLLOW;
    header.set(bytesOfNumber(described ? flags : flags & ~SIZES_FOLLOW, 2), AT.flags);
    header.set(bytesOfNumber(data.length, 4), AT.packedSize);
    header.set(bytesOfNumber(size, 4), AT.size);
    header.set(bytesOfNumber(extra.length, 2), AT.extraLength);
    header.set(bytesOfNumber(offset, 4), AT.offset);
    const file = [bytesOfNumber(LOCAL_HEADER, 4), header.subarray(AT.version, AT.commentLength), name, extra, data];
    if (described) file.push(header.subarray(AT.crc, AT.nameLength));
    files.push(...file);
    directory.push(header, name, extra, entry.comment);
    for (const part of file) offset += part.length;
  }
  const central = concat(directory);
  const count = bytesOfNumber(entries.length, 2);
  const place = [bytesOfNumber(central.length, 4), bytesOfNumber(offset, 4)];
  return concat([...files, central, bytesOfNumber(END, 8), count, count, ...place, comment]);
}

export function openZip(bytes: Uint8Array, budget: Budget): Container | undefined {
  const { entries, comment } = directoryOf(bytes) ?? {};
  if (!entries || !comment) return undefined;
  return {
    members: entries.map((entry) => ({
      name: fromUtf8(entry.name),
      packed: entry.data,
      read: () => plainOf(entry, budget),
    })),
    pack: (changed) =>
      write(
        entries.map((entry, index) => {
          const plain = changed.get(index);
          return plain ? holding(entry, plain) : entry;
        }),
        comment,
      ),
  };
}
