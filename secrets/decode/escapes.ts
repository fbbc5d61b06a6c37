import { decodeHTMLStrict } from 'entities/decode';
import { anyOf } from '../patterns.ts';
import { asciiFor } from './display.ts';
import { type Layer, Rewrite } from './layer.ts';

/** An escape that was escaped again in its own way (`\\\"`, `%2522`, `&amp;quot;`) is undone in one step. */
const ESCAPE = anyOf(
  'g',
  /\\{1,16}(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|033|e(?=\[)|["'/nrt])/,
  /%(?:25){0,8}[\da-fA-F]{2}/,
  /&(?:amp;){0,8}(?:#\d{1,5}|#[xX][\da-fA-F]{1,4}|[A-Za-z][A-Za-z\d]{1,30});/,
  // Of quoted-printable (RFC 2045, 6.7), only the escape that no other text is likely to hold.
  /=3D/,
);

const LETTERS: Record<string, string> = { n: '\n', r: '\r', t: '\t', e: '\x1b', '033': '\x1b' };

function characterOf(sequence: string): string | undefined {
  if (sequence === '\\"') return '"';
  if (sequence.startsWith('\\')) {
    const body = sequence.slice(sequence.lastIndexOf('\\') + 1);
    return /^[ux]/.test(body) ? asciiFor(Number.parseInt(body.slice(1), 16)) : (LETTERS[body] ?? body);
  }
  if (!sequence.startsWith('&')) return String.fromCharCode(Number.parseInt(sequence.slice(-2), 16));
  const decoded = decodeHTMLStrict(sequence.replace(/^&(?:amp;)+(?=.)/, '&'));
  return decoded.length === 1 ? asciiFor(decoded.charCodeAt(0)) : undefined;
}

const mayEscape = (text: string): boolean => ['\\', '%', '&', '=3D'].some((lead) => text.includes(lead));

/** Undoes one round of backslash, percent and HTML escapes. */
export const unescaping = (layer: Layer): Rewrite =>
  mayEscape(layer.text) ? Rewrite.of(layer, ESCAPE, characterOf) : new Rewrite(layer);

export const unescaped = (value: string): string =>
  mayEscape(value) ? value.replace(ESCAPE, (sequence) => characterOf(sequence) ?? sequence) : value;
