// Tells two generated tokens from two words. Judging the pair, not each token, doubles the evidence: a random id
// often looks like a word by chance, and two together almost never do.
import type { Sense } from './names.ts';

/** For each letter from a to z, the letters that often follow it in English words. */
const FOLLOWERS = `bcdfgiklmnprstuvwxy aeilorsuy acehiklortuy adeiorsuvy abcdefgilmnpqrstvwxy aefilortu aeghilnorsu
  aeiortuy abcdefglmnoprstvxz aeosu aeins adeilostuvy abeimopsu acdefgiklnostuvy abcdfgiklmnoprstuvw aehiloprstu u
  acdegiklmnorstuvy acehiklmopstuwy acehilorstuwy abcdeilmnprst aeio aehinors acipt eimnops aeo`.split(/\s+/);

const isDigit = (code: number) => code >= 48 && code <= 57;
const isUpper = (code: number) => code >= 65 && code <= 90;
const isLetter = (code: number) => isUpper(code) || (code >= 97 && code <= 122);

/** The share of neighbouring characters that a word would not have: about 0.15 for names, and 0.75 for random text. */
export function oddness(text: string): number {
  let [odd, seen] = [0, 0];
  for (let index = 1; index < text.length; index++) {
    const left = text.charCodeAt(index - 1);
    const right = text.charCodeAt(index);
    if (isLetter(left) && isLetter(right)) {
      const usual = FOLLOWERS[(left | 32) - 97]?.includes(String.fromCharCode(right | 32));
      const endsCapitals = isUpper(left) && !isUpper(right) && isUpper(text.charCodeAt(index - 2));
      if (!usual || endsCapitals || (!isUpper(left) && isUpper(right))) odd++;
      seen++;
    } else if ((isLetter(left) && isDigit(right)) || (isDigit(left) && isLetter(right))) {
      odd++;
      seen++;
    }
  }
  return seen === 0 ? 0 : odd / seen;
}

/** Whether most positions differ, as they do between two draws and do not between AES128GCM and AES256GCM. */
const unrelated = (a: string, b: string): boolean =>
  [...a].filter((character, index) => character !== b[index]).length > a.length / 2;

const EDITION = /^[A-Za-z]{0,8}(?:128|192|224|256|384|512|1024|2048|3072|4096|20[1-3]\d)$/;

/** Whether both are a size in bits or a year, perhaps after a name, as in RS256 and basic2026. */
export const areEditions = (a: string, b: string): boolean => EDITION.test(a) && EDITION.test(b);

/** From this length on, ids that sort by time may share most of their characters. */
const LONG = 16;

/** A digit among the letters, as no word with a number has. */
const isMixed = (text: string) => /[a-z]\d+[a-z]/i.test(text);

function shortest(sense: Sense, prefixed: boolean, mixed: boolean): number {
  if (sense === 'id' || sense === 'opaque') return 4;
  if (sense === 'fact') return prefixed ? 12 : 20;
  if (prefixed && mixed) return 5;
  return prefixed || sense === 'thing' ? 6 : 7;
}

/** Whether two different tokens are both draws from one generator. `prefixed` says that a shared label precedes them. */
export function areGenerated(a: string, b: string, sense: Sense, prefixed: boolean): boolean {
  const length = Math.min(a.length, b.length);
  if (length < shortest(sense, prefixed, isMixed(a) && isMixed(b)) || areEditions(a, b)) return false;
  const named = sense === 'id' || sense === 'opaque';
  // Base64 of a JSON object, as many cursors are.
  if (a.startsWith('eyJ') && b.startsWith('eyJ')) return true;
  const both = `${a} ${b}`;
  const hex = /^[\da-f ]+$/i.test(both);
  const mayVary = length >= LONG || (named && (hex || length >= 8));
  if (a.length !== b.length && !mayVary) return false;

  if (both.includes('.') || (length < 6 && /^(?:[a-z ]+|[A-Z ]+)$/.test(both))) return false;
  if (!named && length < LONG && !unrelated(a, b)) return false;
  if (hex) return /\d/.test(both) && /[a-f]/i.test(both);
  // The longer the pair, the less likely it is that words reach any given share.
  const needed = length >= 8 && (named || prefixed || length >= 10) ? 0.36 : 0.45;
  return oddness(both) >= needed && (length < 8 || Math.min(oddness(a), oddness(b)) > 0);
}

/** Whether two short pieces are random, given that they follow a time or an id. One that reads well is put down to chance. */
export const areSuffixes = (a: string, b: string): boolean =>
  a.length === b.length &&
  /^[a-z\d]{5,12} [a-z\d]+$/i.test(`${a} ${b}`) &&
  unrelated(a, b) &&
  Math.max(oddness(a), oddness(b)) >= 0.5;

const PET_NAME = /^[a-z]{3,}([-_])[a-z]{3,}\1(\d{4,6})$/;

/** Whether both are two words and a number, all drawn anew, as in `brave-otter-4821`. */
export function arePetNames(a: string, b: string): boolean {
  const [numberA, numberB] = [a, b].map((name) => PET_NAME.exec(name)?.[2]);
  if (!numberA || !numberB || areEditions(numberA, numberB)) return false;
  return !(numberA.endsWith('00') && numberB.endsWith('00')) && !sharePiece(a, b);
}

const isWord = (piece: string) => /^v\d+$/.test(piece) || (/^[a-z]{3,}$/.test(piece) && oddness(piece) === 0);
const piecesOf = (text: string) => text.split(/[-_/+]/);
const hasWord = (text: string) => piecesOf(text).some(isWord);
const hasLabel = (text: string) => /^[a-z]{2,12}_/.test(text) || hasWord(text);

function sharePiece(a: string, b: string): boolean {
  const pieces = new Set(piecesOf(a));
  return piecesOf(b).some((piece) => piece.length >= 3 && pieces.has(piece));
}

/**
 * The same for base64 and its kin, whose alphabets hold separators. A word among the pieces shows that the separators
 * are real: `live_…` against `test_…` is a change, however random the rest.
 */
export function areBlobs(a: string, b: string, sense: Sense): boolean {
  if (Math.min(a.length, b.length) < (sense === 'id' ? 6 : 10)) return false;
  // Long blobs of one length are the commonest ids, so among them a word on one side is put down to chance.
  const fixedLength = a.length === b.length && a.length >= LONG;
  const labelled = (hasLabel(a) && hasLabel(b)) || (!fixedLength && (hasWord(a) || hasWord(b))) || sharePiece(a, b);
  return !labelled && /[a-z].*[a-z]/i.test(a.slice(0, 64) + b.slice(0, 64)) && areGenerated(a, b, sense, false);
}
