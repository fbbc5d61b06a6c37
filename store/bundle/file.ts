import { closeSync, fstatSync, openSync } from 'node:fs';
import type { RunSource } from '../../evidence/source.ts';
import { LIMITS } from '../../schema/limits.ts';
import { fileContent, readAt, WHOLE_BYTES } from '../system/disk.ts';
import { naming } from '../system/errors.ts';
import { isGzip, looksLikeBundle, plainBundle, tooLargeToUnpack } from './gzip.ts';
import { readBundle, slicesOf } from './read.ts';

function withFile<T>(path: string, use: (descriptor: number) => T): T {
  return naming(path, () => {
    const descriptor = openSync(path, 'r');
    try {
      return use(descriptor);
    } finally {
      closeSync(descriptor);
    }
  });
}

/** By content, or by name, so that a bundle with a damaged header is reported as one. */
export const isBundleFile = (path: string): boolean =>
  /\.car(?:\.gz)?$/i.test(path) || withFile(path, (descriptor) => looksLikeBundle(readAt(descriptor, 0, 1024)));

/** Nothing stays open: a small or gzipped bundle is held, and each file of a large one is read when it is asked for. */
export const openBundleFile = (path: string): RunSource =>
  withFile(path, (descriptor) => {
    const stats = fstatSync(descriptor);
    if (stats.size <= WHOLE_BYTES || isGzip(readAt(descriptor, 0, 2))) {
      if (stats.size > LIMITS.unpackedBytes) throw tooLargeToUnpack(path, 'unpackedBytes');
      return readBundle(slicesOf(plainBundle(readAt(descriptor, 0, stats.size), path, 'unpackedBytes')), path);
    }
    return readBundle(
      {
        size: stats.size,
        read: (offset, length) => readAt(descriptor, offset, length),
        content: (offset, length) => fileContent(path, stats, offset, length),
      },
      path,
    );
  });
