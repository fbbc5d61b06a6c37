// Whether a value in a quote of JSON could be a stored one.

import { equalJson, type Json, JsonNumber } from '../../schema/exact-json.ts';
import { MASK, piecesBetweenGaps } from './gaps.ts';

/** A bare ellipsis in a response is the target's own. */
const STORED_MASK = new RegExp(String.raw`(?:…|\.\.\.|%E2%80%A6)?${MASK}`, 'i');

/** Flattening a transcript, or wrapping a line, changes white space. */
const squeeze = (text: string): string => text.normalize().replace(/\s+/g, ' ').trim();

function fits(pieces: readonly string[], text: string): boolean {
  const first = pieces[0] ?? '';
  const last = pieces.at(-1) ?? '';
  if (pieces.length === 1 || !text.startsWith(first)) return first === text;
  let at = first.length;
  for (const piece of pieces.slice(1, -1)) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return text.length - last.length >= at && text.endsWith(last);
}

function couldBeOne(shown: readonly string[], stored: string): boolean {
  const kept = stored.split(STORED_MASK).map((piece) => piece.trim());
  if (kept.length === 1 || shown.length === 1) return fits(shown, stored);
  // With a gap in each, whatever one shows in its middle could be what the other hides.
  const a = shown[0] ?? '';
  const b = kept[0] ?? '';
  const y = shown.at(-1) ?? '';
  const z = kept.at(-1) ?? '';
  return (a.startsWith(b) || b.startsWith(a)) && (y.endsWith(z) || z.endsWith(y));
}

export function valuesAgree(quoted: Json, stored: Json | undefined): boolean {
  if (equalJson(quoted, stored)) return true;
  // A pretty-printer rounds a long integer to the nearest double.
  if (quoted instanceof JsonNumber) return stored instanceof JsonNumber && quoted.text === String(Number(stored.text));
  if (typeof quoted !== 'string' || stored === undefined) return false;
  const shown = piecesBetweenGaps(squeeze(quoted));
  // A string may mask a number or an object. True, false and null are no secrets.
  if (typeof stored !== 'string') return shown.length > 1 && stored !== null && typeof stored !== 'boolean';
  // A tool that handles Markdown may have taken `<…>` for a tag and dropped it.
  return [stored, stored.replace(/<[^<>]*>/g, '')].some((text) => couldBeOne(shown, squeeze(text)));
}
