/** Tells characters that were drawn at random from those that a person chose: words, dates and filler. */

/** Repeats, and the counting that examples use. */
const FILLER = /(.{1,8}?)\1{3,}|0?123456?7?8?9?0?|abcde(?:f(?:g[h-z]{0,19})?)?/gi;
const PARTS = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g;
/** Letters that English words and their abbreviations hardly ever put together. */
const UNSAYABLE =
  /^[^aeiouy]+$|[^aeiouy]{6}|[aeiou]{4}|q[^ul]|[jz][^aeiouyz]|v[^aeiouyc]|[^aeiouynbd]j|[^aeiouyn]x|[^aeinsc]q|[^aeiouyntz]z|x[^aeiouyptc]|[bcfghkmpw]v|[fhkp][bg]|[bcfgm]k|uu|yy|ii|ww|uw|iy|iw/i;
/** Enough of a value to judge it by. */
const SAMPLE = 256;

/** Whether a run of letters and digits reads as words, a short number or both, as `oauth2Token` does. */
export function isWordy(piece: string): boolean {
  if (piece.length <= 2) return true;
  if (/^\d+$/.test(piece)) return piece.length <= 8;
  if (/^(?:[\da-f]+|[\dA-F]+)$/.test(piece) && (piece.length > 7 || /\d/.test(piece))) return false;
  const parts = piece.match(PARTS) ?? [];
  if (piece.length < 3 * parts.length - 1) return false;
  let [said, unsaid, numbers] = [0, 0, 0];
  for (const part of parts) {
    if (/\d/.test(part)) unsaid += ++numbers > 1 || part.length > 4 ? part.length : 0;
    else if (part.length < 3 || UNSAYABLE.test(part)) unsaid += part.length;
    else if (part.length > 12 && part.replace(/[^aeiou]/gi, '').length < part.length * 0.28) unsaid += part.length;
    else said += part.length;
  }
  return said >= 3 * unsaid;
}

function randomPieces(value: string): string[] {
  const pieces =
    value
      .slice(0, SAMPLE)
      .replace(FILLER, ' ')
      .match(/[A-Za-z\d]+/g) ?? [];
  const random = pieces.filter((piece) => !isWordy(piece));
  // Among random pieces, a short one that passes for a word or a number does so by chance.
  return random.join('').length > 8 ? pieces.filter((piece) => piece.length < 5 || !isWordy(piece)) : random;
}

export const randomCharacters = (value: string): number => randomPieces(value).join('').length;

/** For the smallest usual alphabet that holds every character. */
export function bitsPerCharacter(characters: string): number {
  if (/^\d*$/.test(characters)) return Math.log2(10);
  if (/^[\da-f]*$/i.test(characters)) return 4;
  return /[a-z]/.test(characters) && /[A-Z]/.test(characters) ? Math.log2(62) : 5;
}

/** A low estimate of the work to guess a value: words, dates, filler and punctuation count for nothing. */
export function bitsOf(value: string): number {
  const random = randomPieces(value).join('');
  return random.length * bitsPerCharacter(random);
}
