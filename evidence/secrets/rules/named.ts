import { before, matchAt } from '../decode/layer.ts';
import { tableOf } from '../decode/runs.ts';
import type { Hit } from '../hit.ts';
import { assignedHits, pairedHits } from './assignments.ts';
import { cookieHits } from './cookies.ts';
import type { Label } from './label.ts';
import { KEYWORD, kindOf, type NameKind } from './names.ts';
import { proseHits } from './prose.ts';
import { columnHits, rowHits } from './tables.ts';

const IN_NAME = tableOf(/[\w.-]/);
const LONGEST_NAME = 80;
/** The commonest values of all, which need no reading. */
const NOTHING = /"?: ?(?:null|true|false|\d{1,5}|""|"\[redacted\]")[,}\r\n]/iy;
const WORDS_BEFORE = /(?:\b[A-Za-z][A-Za-z\d-]{0,19} ){1,2}$/;
const FUNCTION_WORDS = /^(?:.* )?(?:a|an|the|your|my|our|its|this|that|with|and|or|is|has|for|from|to|of|new) /i;

function hitsOf(label: Label): Hit[] {
  if (label.kind === 'cookie') return cookieHits(label);
  return assignedHits(label) ?? [...pairedHits(label), ...rowHits(label), ...columnHits(label), ...proseHits(label)];
}

/** Finds each name of a credential, and reads its value in whatever layout the name stands. */
export function namedValues(text: string): Hit[] {
  const hits: Hit[] = [];
  const kinds = new Map<string, NameKind | undefined>();
  for (let from = 0, match = matchAt(KEYWORD, text, 0); match; match = matchAt(KEYWORD, text, from)) {
    let [start, end] = [match.index, match.index];
    while (start > from && IN_NAME[text.charCodeAt(start - 1)] === 1) start--;
    while (end < text.length && IN_NAME[text.charCodeAt(end)] === 1) end++;
    from = end;
    if (end - start > LONGEST_NAME || matchAt(NOTHING, text, end)) continue;
    while (text[end - 1] === '.') end--;
    const name = text.slice(start, end);
    // In a sentence or a heading, the words before a name are part of it.
    const spaced = text[start - 1] === ' ' && text[end] !== '=' && /^[A-Za-z]+$/.test(name);
    const qualifiers = spaced ? (WORDS_BEFORE.exec(before(text, start, 42))?.[0] ?? '') : '';
    const phrase = qualifiers.replace(FUNCTION_WORDS, '') + name;
    if (!kinds.has(phrase)) kinds.set(phrase, kindOf(phrase));
    const kind = kinds.get(phrase);
    if (kind) for (const hit of hitsOf({ text, start, end, name, kind })) hits.push(hit);
  }
  return hits;
}
