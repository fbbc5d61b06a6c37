import { decodeHTMLStrict } from 'entities/decode';
import { remembering } from '../memo.ts';
import { anyOf, matchAt } from '../patterns.ts';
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

const characterOf = remembering((sequence): string | undefined => {
  if (sequence.startsWith('\\')) {
    const body = sequence.slice(sequence.lastIndexOf('\\') + 1);
    return /^[ux]/.test(body) ? asciiFor(Number.parseInt(body.slice(1), 16)) : (LETTERS[body] ?? body);
  }
  if (!sequence.startsWith('&')) return String.fromCharCode(Number.parseInt(sequence.slice(-2), 16));
  const decoded = decodeHTMLStrict(sequence.replace(/^&(?:amp;)+(?=.)/, '&'));
  return decoded.length === 1 ? asciiFor(decoded.charCodeAt(0)) : undefined;
});

const mayEscape = (text: string): boolean => ['\\', '%', '&', '=3D'].some((lead) => text.includes(lead));

const ESCAPE_HERE = new RegExp(ESCAPE.source, 'y');

/** Undoes one round of backslash, percent and HTML escapes. */
export function unescaping(layer: Layer): Rewrite {
  const { text } = layer;
  const rewrite = new Rewrite(layer);
  // Seeking each lead on its own is many times as fast as seeking the pattern.
  const next = (lead: string, last: number, from: number) => {
    const at = last < from ? text.indexOf(lead, from) : last;
    return at < 0 ? text.length : at;
  };
  for (let [from, backslash, percent, ampersand, equals] = [0, -1, -1, -1, -1]; ; ) {
    backslash = next('\\', backslash, from);
    percent = next('%', percent, from);
    ampersand = next('&', ampersand, from);
    equals = next('=3D', equals, from);
    const at = Math.min(backslash, percent, ampersand, equals);
    if (at === text.length) return rewrite;
    const quote = at === backslash && text[at + 1] === '"';
    const sequence = quote ? '\\"' : matchAt(ESCAPE_HERE, text, at)?.[0];
    const character = quote ? '"' : sequence && characterOf(sequence);
    from = at + (sequence?.length ?? 1);
    if (character !== undefined) rewrite.replace(at, from, character);
  }
}

export const unescaped = (value: string): string =>
  mayEscape(value) ? value.replace(ESCAPE, (sequence) => characterOf(sequence) ?? sequence) : value;
