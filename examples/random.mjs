import { createHash } from 'node:crypto';

const LOWER = '0123456789abcdefghijklmnopqrstuvwxyz';

/** Seeded random values: the same seed gives the same values in the same order. */
export function createRandom(seed) {
  let counter = 0;
  const bytes = (outputLength) => createHash('shake256', { outputLength }).update(`${seed}:${counter++}`).digest();
  const int = (limit) => bytes(6).readUIntBE(0, 6) % limit;
  const from = (alphabet) => (length) => Array.from(bytes(length), (byte) => alphabet[byte % alphabet.length]).join('');
  const hex = from(LOWER.slice(0, 16));
  const pick = (items) => items[int(items.length)];
  return {
    bytes,
    int,
    pick,
    from,
    hex,
    lower: from(LOWER),
    alnum: from(LOWER + LOWER.slice(10).toUpperCase()),
    uuid: () => `${hex(8)}-${hex(4)}-4${hex(3)}-${pick('89ab')}${hex(3)}-${hex(12)}`,
  };
}
