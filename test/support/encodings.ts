// The ways in which a tool may hide a text, for tests of the secret scan.
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { b64, fold } from './secrets.ts';

const each = (text, write) => [...text].map((character) => write(character.charCodeAt(0))).join('');
const hex = (code, digits) => code.toString(16).padStart(digits, '0');

/** From text to text, so that they can be stacked. */
export const TEXT_ENCODINGS = {
  plain: (text) => text,
  json: (text) => JSON.stringify({ out: `\n${text}\n` }),
  unicode: (text) => `"${each(text, (code) => `\\u${hex(code, 4)}`)}"`,
  percent: (text) => `q=${each(text, (code) => `%${hex(code, 2)}`)}`,
  entities: (text) => `<p>${each(text, (code) => `&#${code};`)}</p>`,
  base64: (text) => `body ${b64(`out: ${text}`)}`,
  shifted: (text) => `body ${Buffer.from(`o: ${text} .`).toString('base64url')}`,
  mime: (text) => fold(b64(`a longer preamble, so that the lines break within it: ${text}`), 76, '\r\n'),
  hex: (text) => Buffer.from(text).toString('hex'),
  colour: (text) => fold(text, 7, '\x1b[1m'),
  'gzip in base64': (text) => b64(gzipSync(text)),
};

export const FILE_ENCODINGS = {
  'utf-8': (text) => Buffer.from(text),
  'utf-16le': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  'utf-16be': (text) => Buffer.from(text, 'utf16le').swap16(),
  appended: (text) => Buffer.concat([Buffer.from('a line in UTF-8.\n'), Buffer.from(text, 'utf16le')]),
  gzip: (text) => gzipSync(text),
  'gzip after headers': (text) => Buffer.concat([Buffer.from('HTTP/1.1 200 OK\r\n\r\n'), gzipSync(text)]),
  zip: (text) => Buffer.from(zipSync({ 'a.txt': Buffer.from('nothing'), 'b.txt': Buffer.from(text) })),
};
