import { readGzip, readZlib } from './deflate.ts';
import type { Input, Reading } from './input.ts';
import { isTar, readTar } from './tar.ts';
import { readZip } from './zip-stream.ts';
import { readZstd } from './zstd.ts';

export type Packing = 'gzip' | 'zlib' | 'zstd' | 'zip' | 'tar';

export const READ: Readonly<Record<Packing, (input: Input) => Reading>> = {
  gzip: readGzip,
  zlib: readZlib,
  zstd: readZstd,
  zip: readZip,
  tar: readTar,
};

/** The signatures that are long enough to seek in the middle of other bytes. */
export const PACKED_INSIDE = /\x1f\x8b\x08|PK\x03\x04|\x28\xb5\x2f\xfd/g;

/** `text` has one character for each byte. */
export function packingAt(text: string, at: number): Packing | undefined {
  if (text.startsWith('\x1f\x8b\x08', at)) return 'gzip';
  if (text.startsWith('PK\x03\x04', at)) return 'zip';
  if (text.startsWith('\x28\xb5\x2f\xfd', at)) return 'zstd';
  if (text.startsWith('x\x9c', at) || text.startsWith('x\xda', at)) return 'zlib';
  return at === 0 && isTar(text) ? 'tar' : undefined;
}
