/** Characters that draw nothing or that steer a display: controls, direction marks, zero-width and tag characters. */
const HIDDEN = /[\p{Cc}\p{Cf}\p{Cs}\u2028\u2029]/gu;

const NAMED: Record<string, string> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

/** Spells out every hidden character, line breaks too, so that untrusted text shows as what it is. */
export const showHidden = (text: string): string =>
  text.replace(HIDDEN, (character) => NAMED[character] ?? `\\u{${character.codePointAt(0)?.toString(16)}}`);

/** JSON text that is safe to print: the same value, with hidden characters as escapes. */
export const escapeHiddenInJson = (json: string): string =>
  json.replace(HIDDEN, (character) =>
    character === '\n'
      ? character
      : character
          .split('')
          .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
          .join(''),
  );
