/** The encodings in which a target may echo a credential. Texts here have one character for each byte. */

/** One character of a spelling, as any of its forms. */
export type Unit = readonly string[];

/** What to seek, and what to put in its place. */
export interface Spelling {
  readonly units: readonly Unit[];
  readonly replacement: string;
}

const bytesOf = (text: string): string => Buffer.from(text).toString('latin1');

const NAMED: Readonly<Record<string, readonly string[]>> = {
  '&': ['&amp;'],
  '<': ['&lt;'],
  '>': ['&gt;'],
  '"': ['&quot;'],
  "'": ['&apos;', '&#039;'],
  ' ': ['+'],
  '\n': ['\\n', '\\\\n'],
  '\r': ['\\r', '\\\\r'],
  '\t': ['\\t', '\\\\t'],
};

const hex = (number: number, digits: number): string => number.toString(16).padStart(digits, '0');

/** A character as it is, and as URLs, JSON, other string literals and HTML escape it; also escaped twice over. */
function formsOf(character: string): string[] {
  const code = character.codePointAt(0) ?? 0;
  const bytes = [...Buffer.from(character)].map((byte) => hex(byte, 2));
  const units = character.split('').map((unit) => hex(unit.charCodeAt(0), 4));
  const escaped = (lead: string, digits: readonly string[], end = '') =>
    [digits, digits.map((some) => some.toUpperCase())].map((cased) => cased.map((some) => lead + some + end).join(''));
  return [
    ...new Set([
      bytesOf(character),
      ...['%', '%25', '\\x'].flatMap((lead) => escaped(lead, bytes)),
      ...['\\u', '\\\\u'].flatMap((lead) => escaped(lead, units)),
      ...escaped('&#x', [hex(code, 2)], ';'),
      `&#${code};`,
      ...(/[!-/:-@[-`{-~]/.test(character) ? ['\\', '\\\\', '\\\\\\'].map((lead) => lead + character) : []),
      ...(NAMED[character] ?? []),
    ]),
  ];
}

const inEitherCase = (character: string): Unit => [
  ...new Set([character, character.toLowerCase(), character.toUpperCase()].flatMap(formsOf)),
];

const URL_SAFE: Readonly<Record<string, string>> = { '+': '-', '/': '_' };
const LINE_BREAKS = ['\n', '\r\n', '\\n', '\\r\\n'];

/** A character of base64 in either alphabet. Unless it is the first, a line may break before it. */
function base64Unit(character: string, at: number): Unit {
  const forms = [character, URL_SAFE[character] ?? []].flat().flatMap(formsOf);
  return at === 0 ? forms : [...forms, ...LINE_BREAKS.flatMap((lead) => forms.map((form) => lead + form))];
}

/** The characters of base64 that depend on `bytes` alone, when `lead` bytes come before them. */
const base64Core = (bytes: Buffer, lead: number): string =>
  Buffer.concat([Buffer.alloc(lead), bytes])
    .toString('base64')
    .slice(Math.ceil((lead * 4) / 3), Math.floor(((lead + bytes.length) * 4) / 3));

export const literally = (text: string, replacement: string): Spelling => ({
  units: [...bytesOf(text)].map((byte) => [byte]),
  replacement: bytesOf(replacement),
});

export function spellingsOf(value: string, standIn: string): Spelling[] {
  const bytes = Buffer.from(value);
  // With the value's length modulo three, the stand-in leaves the base64 that follows it readable.
  const aligned = Buffer.from(standIn.padEnd(standIn.length + ((bytes.length + 2 * standIn.length) % 3), '-'));
  return [
    { units: [...value].map(inEitherCase), replacement: standIn },
    ...[0, 1, 2].map((lead) => ({
      units: [...base64Core(bytes, lead)].map(base64Unit),
      replacement: base64Core(aligned, lead),
    })),
    {
      units: [...bytes.toString('hex')].map((digit) => [digit, digit.toUpperCase()]),
      replacement: Buffer.from(standIn).toString('hex'),
    },
  ];
}
