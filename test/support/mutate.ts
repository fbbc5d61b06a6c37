import { createHash } from 'node:crypto';

/** What parsers trip on: delimiters, escapes, extreme numbers and bytes that are no text. */
const TOKENS = [
  ...'|`"\'\\\n\r\t\0 :=,{}[]<>%&#*-…→\ufeff\u202e',
  ...['```', '~~~', '<!--', '-->', '|---|', '\r\n', '\n\n', '\\u', '%2', '&#x', '\x1b[', '__proto__', 'constructor'],
  ...['0', '-1', '1e999', '9'.repeat(20), '9007199254740993', '99:99:99', 'Feb 30', 'HTTP/2 200', 'http=', 'exit='],
].map((token) => Buffer.from(token));
TOKENS.push(Buffer.of(0xff, 0xfe), Buffer.of(0x1f, 0x8b, 8), Buffer.from('PK\x03\x04'), Buffer.alloc(8, 0xff));

/** One to four random changes to `original`. The same seed makes the same changes. */
export function mutate(original, seed) {
  const stream = createHash('shake256', { outputLength: 128 }).update(String(seed)).digest();
  let used = 0;
  const int = (limit) => stream.readUInt32BE(4 * used++) % limit;
  let bytes = Buffer.from(original);
  for (let changes = 1 + int(4); changes > 0; changes--) {
    const [at, from, span] = [int(bytes.length + 1), int(bytes.length + 1), 1 + int(2 ** (1 + int(8)))];
    const token = TOKENS[int(TOKENS.length)];
    const [removed, inserted] = [
      () => [1, Buffer.of(bytes[at] ^ (1 << (span % 8)))],
      () => [1, Buffer.of(from % 256)],
      () => [span, Buffer.of()],
      () => [0, bytes.subarray(from, from + span)],
      () => [0, token],
      () => [token.length, token],
      () => [0, Buffer.concat(Array(span).fill(token))],
      () => [span > 3 ? span : bytes.length, token],
    ][int(8)]();
    bytes = Buffer.concat([bytes.subarray(0, at), inserted, bytes.subarray(at + removed)]);
  }
  return bytes;
}
