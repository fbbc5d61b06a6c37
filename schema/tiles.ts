// A log as static files: c2sp.org/tlog-tiles.
import { concat } from './bytes.ts';
import type { NodeReader } from './merkle.ts';

const HEIGHT = 8;
export const TILE_WIDTH = 2 ** HEIGHT;
const LONGEST_ENTRY = 0xffff;

/** A row of up to 256 hashes or, at the level `entries`, of the leaves under a tile of level 0. */
export interface Tile {
  readonly level: number | 'entries';
  readonly index: number;
  readonly width: number;
}

/** Such as `tile/0/x001/x234/067.p/8`. */
export function tilePath({ level, index, width }: Tile): string {
  const digits = String(index);
  const groups = digits.padStart(Math.ceil(digits.length / 3) * 3, '0').replace(/\d{3}(?!$)/g, 'x$&/');
  return `tile/${level}/${groups}${width < TILE_WIDTH ? `.p/${width}` : ''}`;
}

/** The tiles of one level that a log of `size` leaves has, and that it lacked at `since` leaves. */
export function* tilesAt(level: Tile['level'], size: number, since = 0): Generator<Tile> {
  const span = level === 'entries' ? 1 : TILE_WIDTH ** level;
  const [had, count] = [Math.floor(since / span), Math.floor(size / span)];
  if (had === count) return;
  for (let index = Math.floor(had / TILE_WIDTH); index * TILE_WIDTH < count; index++) {
    yield { level, index, width: Math.min(TILE_WIDTH, count - index * TILE_WIDTH) };
  }
}

/** The same for every level. */
export function* newTiles(size: number, since: number): Generator<Tile> {
  yield* tilesAt('entries', size, since);
  for (let level = 0; TILE_WIDTH ** level <= size; level++) yield* tilesAt(level, size, since);
}

function framed(leaf: Uint8Array): Uint8Array[] {
  if (leaf.length > LONGEST_ENTRY) throw new RangeError(`an entry bundle cannot hold a leaf of ${leaf.length} bytes`);
  return [Uint8Array.of(leaf.length >> 8, leaf.length & 0xff), leaf];
}

export function encodeTile({ level, index, width }: Tile, leaves: readonly Uint8Array[], node: NodeReader): Uint8Array {
  const first = index * TILE_WIDTH;
  if (level === 'entries') return concat(leaves.slice(first, first + width).flatMap(framed));
  return concat(Array.from({ length: width }, (_, offset) => node(HEIGHT * level, first + offset)));
}

/** The leaves of an entry bundle, if it holds exactly `width` of them. */
export function decodeEntryBundle(bytes: Uint8Array, width: number): Uint8Array[] | undefined {
  const leaves: Uint8Array[] = [];
  let end = 0;
  while (leaves.length < width) {
    const start = end + 2;
    end = start + (bytes[end] ?? 0) * 256 + (bytes[end + 1] ?? 0);
    leaves.push(bytes.subarray(start, end));
  }
  return end === bytes.length ? leaves : undefined;
}
