// Finds the last response's body in a file that may also hold heads, trailers, and the bodies of earlier attempts.

import { collect } from '../../schema/bytes.ts';
import { fileContent } from '../../store/system/disk.ts';

/** The last response in what `-D` wrote. */
interface LastHead {
  /** All that comes before the trailers. */
  readonly upToTrailers: Buffer;
  readonly head: Buffer;
  readonly trailers: Buffer;
}

/** How far into an output its last head is looked for. */
const SEARCHED_BYTES = 4 * 2 ** 20;

export function lastHeadOf(dump: Buffer): LastHead {
  const text = dump.toString('latin1');
  const start = text.lastIndexOf('\nHTTP/') + 1;
  const blank = /\n\r?\n/.exec(text.slice(start));
  const end = blank ? start + blank.index + blank[0].length : dump.length;
  return { upToTrailers: dump.subarray(0, end), head: dump.subarray(start, end), trailers: dump.subarray(end) };
}

interface Bounds {
  /** The body starts here or later, and ends here or before the trailers that do. */
  readonly from: number;
  readonly to: number;
  /** Absent if curl decoded the body. */
  readonly length: number | undefined;
}

const read = async (path: string, start: number, length: number): Promise<Buffer> =>
  Buffer.from(await collect(fileContent(path, undefined, start, length).chunks()));

/**
 * The body is measured back from its end, since curl does not report the size of what came before. Nothing if it is not
 * there.
 */
export async function findBody(
  path: string,
  { head, trailers }: LastHead,
  { from, to, length }: Bounds,
): Promise<{ start: number; length: number } | undefined> {
  const hasTrailers = trailers.length <= to && trailers.equals(await read(path, to - trailers.length, trailers.length));
  const end = hasTrailers ? to - trailers.length : to;
  if (length !== undefined) return length <= end ? { start: end - length, length } : undefined;
  const included = head.length > 0 ? (await read(path, 0, Math.min(end, SEARCHED_BYTES))).lastIndexOf(head) : -1;
  const start = included < 0 ? from : included + head.length;
  return start <= end ? { start, length: end - start } : undefined;
}
