// Judges two tokens: runs of the characters that ids are made of, such as `ord_8f3Kq2` or `/v1/orders/41`.
import type { NoiseRule } from '../model.ts';
import { areBlobs, areEditions, areGenerated, arePetNames, areSuffixes } from './generated.ts';
import { type Sense, senseOf } from './names.ts';
import { areEpochs, areSettings, isTerm } from './times.ts';

/** Stands for a mask of any spelling. It is a private-use character, so no evidence means anything by it. */
export const MASK = '\ue000';

const NUMBER = /^\d+(?:\.\d+)?$/;
const IPV4 = /^\d{1,3}(?:\.\d{1,3}){3}$/;

/** `label` is the text that stands just before the numbers in their token. */
function numberNoise(a: string, b: string, sense: Sense, label: string): NoiseRule | undefined {
  if (sense === 'fact') return undefined;
  if (sense === 'fraction') return 'time';
  if (areEpochs(a, b)) return sense === 'id' && label === '' ? 'id' : 'time';
  if (sense === 'counter' || (sense === 'latency' && !areSettings(a, b))) return label === '' ? sense : undefined;
  const digits = Math.min(a.length, b.length);
  const whole = !a.includes('.') && !b.includes('.');
  // `ord_41` is an id; `us-east-1`, `plan_2` and `sha256` are names.
  const serial = label === '' || (/^[a-z]*[_/]$/i.test(label) && senseOf(label) !== 'fact');
  if (label !== '' && !label.endsWith('/') && areEditions(a, b)) return undefined;
  if (sense === 'id' && whole && (serial || digits >= 3)) return 'id';
  const round = a.endsWith('000') && b.endsWith('000');
  if (sense === 'time' && digits >= 9 && a.length === b.length && (!round || digits > 12)) return 'time';
  if (sense === 'duration') {
    const measured = whole ? label === '' && !(isTerm(a) && isTerm(b)) : /\.\d{3}/.test(`${a} ${b}`);
    return measured ? 'latency' : undefined;
  }
  if (sense === 'lifetime') {
    const [low, high] = [Math.min(Number(a), Number(b)), Math.max(Number(a), Number(b))];
    return high - low <= high / 50 && (low % 10 !== 0 || high % 10 !== 0) ? 'counter' : undefined;
  }
  const labelled = /[a-z]{2}[-_+]$/i.test(label) && senseOf(label) !== 'fact';
  return whole && !round && digits >= (sense === 'thing' ? 4 : labelled ? 5 : 15) ? 'id' : undefined;
}

/** Whether what a mask leaves in view, up to its last separator, agrees with the other value. */
export function maskHides(masked: string, other: string): boolean {
  const at = masked.indexOf(MASK);
  if (at < 0) return false;
  let end = at;
  while (end > 0 && /[A-Za-z\d]/.test(masked.charAt(end - 1))) end--;
  return other.startsWith(masked.slice(0, end));
}

function pieceNoise(a: string, b: string, sense: Sense, label: string): NoiseRule | undefined {
  if (a.includes(MASK) || b.includes(MASK)) return 'mask';
  if (sense === 'verbatim') return undefined;
  if (NUMBER.test(a) && NUMBER.test(b)) return numberNoise(a, b, sense, label);
  if (IPV4.test(a) && IPV4.test(b)) return sense === 'address' ? 'transport' : undefined;
  const [, stem, number] = /^([A-Za-z]+)(\d+(?:\.\d+)?)$/.exec(a) ?? [];
  if (stem && number && b.startsWith(stem) && NUMBER.test(b.slice(stem.length)))
    return numberNoise(number, b.slice(stem.length), sense, stem);
  return areGenerated(a, b, sense, label !== '') ? 'id' : undefined;
}

/** In a path, a collection names what follows it: `/orders/41` holds an id, and `/errors/403` a code. */
function senseAfter(word: string, separator: string, outer: Sense): Sense {
  const sense = senseOf(word);
  if (sense === 'verbatim' && separator !== '/') return outer;
  if (separator !== '/') return outer === 'plain' && (sense === 'id' || sense === 'thing') ? sense : outer;
  if (sense === 'verbatim' || sense === 'fact') return 'fact';
  return /^[a-z]{2,}s$/i.test(word) ? 'id' : outer === 'plain' ? 'thing' : outer;
}

const SEPARATOR = /([-_/+]|%[\dA-F]{2})/;

/** Pieces stand at the even places of `a` and `b`, and separators at the odd ones. */
function piecewiseNoise(a: readonly string[], b: readonly string[], sense: Sense): NoiseRule | undefined {
  if (a.length !== b.length) return undefined;
  let rule: NoiseRule | undefined;
  for (const [index, piece] of a.entries()) {
    if (piece === b[index]) continue;
    if (index % 2 === 1) return undefined;
    const [word = '', separator = ''] =
      index > 0 ? [a[index - 2] === b[index - 2] ? a[index - 2] : '', a[index - 1]] : [];
    const local = index > 0 ? senseAfter(word, separator, sense) : sense;
    const other = b[index] ?? '';
    const followsNoise = index > 0 && a[index - 2] !== b[index - 2] && local !== 'verbatim' && separator !== '/';
    const found =
      pieceNoise(piece, other, local, word + separator) ??
      (followsNoise && areSuffixes(piece, other) ? 'id' : undefined);
    if (!found) return undefined;
    rule ??= found;
  }
  return rule;
}

/** Without the pieces that both begin or end with. */
function middles(a: readonly string[], b: readonly string[]): [string, string] {
  const most = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start + 2 < most && a[start] === b[start] && a[start + 1] === b[start + 1]) start += 2;
  while (start + end + 2 < most && a.at(-1 - end) === b.at(-1 - end) && a.at(-2 - end) === b.at(-2 - end)) end += 2;
  return [a.slice(start, a.length - end).join(''), b.slice(start, b.length - end).join('')];
}

export function tokenNoise(a: string, b: string, sense: Sense): NoiseRule | undefined {
  const [piecesA, piecesB] = [a.split(SEPARATOR), b.split(SEPARATOR)];
  const rule = piecewiseNoise(piecesA, piecesB, sense);
  if (rule || piecesA.length + piecesB.length === 2) return rule;
  const [restA, restB] = middles(piecesA, piecesB);
  if (a.includes(MASK) || b.includes(MASK)) {
    const hidden = (masked: string, other: string) => /\ue000\w*$/.test(masked) && maskHides(masked, other);
    return hidden(restA, restB) || hidden(restB, restA) ? 'mask' : undefined;
  }
  if (sense === 'verbatim') return undefined;
  return areBlobs(restA, restB, sense) || (sense !== 'fact' && arePetNames(restA, restB)) ? 'id' : undefined;
}
