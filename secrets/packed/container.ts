import { platform } from '#platform';
import { concat } from '../../schema/bytes.ts';
import { readBrotli, SAYS_BROTLI, writeBrotli } from './brotli.ts';
import { writeGzip, writeZlib } from './deflate.ts';
import { type Budget, readWhole } from './input.ts';
import type { Container, Member } from './member.ts';
import { packingAt, READ } from './packing.ts';
import { openTar } from './tar.ts';
import { openZip } from './zip.ts';
import { writeZstd } from './zstd.ts';

const WRITE = { gzip: writeGzip, zlib: writeZlib, zstd: writeZstd, brotli: writeBrotli };
const HEAD_BYTES = 2 ** 16;

/** One compressed file, named for its packing, and any plain bytes after it, such as curl's `-w` prints. */
function openStream(name: keyof typeof WRITE, bytes: Uint8Array, budget: Budget): Container | undefined {
  const stream = name === 'brotli' ? readBrotli(bytes, budget) : readWhole(READ[name], bytes, budget);
  if (!stream) return undefined;
  const packed = bytes.subarray(0, stream.used);
  const tail = bytes.subarray(stream.used);
  return {
    members: [
      { name, read: () => stream.plain },
      { name: 'tail', read: () => tail },
    ],
    pack(changed) {
      const plain = changed.get(0);
      return concat([plain ? WRITE[name](plain, packed) : packed, changed.get(1) ?? tail]);
    },
  };
}

/** Where a packed body starts after blocks of headers, as `curl -i` saves one. */
export function packedBodyIn(text: string): number | undefined {
  const head = /^(?:HTTP\/.*\r?\n(?:.+\r?\n)*\r?\n)+/.exec(text.slice(0, HEAD_BYTES))?.[0];
  if (!head || head.length === text.length) return undefined;
  return packingAt(text, head.length) || SAYS_BROTLI.test(head) ? head.length : undefined;
}

function openResponse(bytes: Uint8Array, bodyAt: number): Container {
  const parts = [bytes.subarray(0, bodyAt), bytes.subarray(bodyAt)];
  return {
    members: parts.map((part, index) => ({ name: index === 0 ? undefined : 'body', read: () => part })),
    pack: (changed) => concat(parts.map((part, index) => changed.get(index) ?? part)),
  };
}

/** An archive may hold one name twice, as a log that is added to does. Each later member gets a number. */
function namedApart(members: readonly Member[]): Member[] {
  const counts = new Map<string | undefined, number>();
  return members.map(({ name, ...member }) => {
    let unique = name;
    for (let count = counts.get(name); count !== undefined && counts.has(unique); counts.set(name, count)) {
      unique = `${name}#${++count}`;
    }
    counts.set(unique, 1);
    return { ...member, name: unique };
  });
}

/** The members of a packed file. Nothing if it is not packed, or is too damaged to be written again. */
export function openContainer(bytes: Uint8Array, budget: Budget): Container | undefined {
  const head = platform.latin1(bytes.subarray(0, HEAD_BYTES));
  const bodyAt = packedBodyIn(head);
  if (bodyAt !== undefined) return openResponse(bytes, bodyAt);
  const packing = packingAt(head, 0) ?? 'brotli';
  if (packing !== 'zip' && packing !== 'tar') return openStream(packing, bytes, budget);
  const archive = packing === 'zip' ? openZip(bytes, budget) : openTar(bytes);
  return archive && { ...archive, members: namedApart(archive.members) };
}
