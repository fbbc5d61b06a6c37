// The quotes within a sentence or a table's cell: words in quotation marks, and code that shows a key with its value.

import { eachMatch } from '../../secrets/patterns.ts';
import type { Range } from '../transcript/blocks.ts';

export interface Inline extends Range {
  readonly text: string;
  /** It is the target's only if a step or a file is named with it: `kind: sms` may be the operator's own notation. */
  readonly needsSource: boolean;
}

const SPAN =
  /`(?<code>[^`]{1,2000})`|(?<![\w"])"(?<straight>[^\s"][^"]{0,2000})"(?!\w)|[“„«](?<curly>[^“”«»]{1,2000})[”“»]/g;
const MEMBER = /^(?:[{[]\s*)*"[^"]+"\s*:\s*\S/;
const HEADER = /^[a-z][a-z\d]*(?:-[a-z\d]+)+: \S/i;
const ELEMENT = /^<[\w:-]+[^<>]*>.*<\/[\w:-]+>$/s;
const FIELD = /^[a-z_][\w.]*(?:: | ?= ?)[^\s=]/i;
/** Fewer words in quotation marks are as often a name or the author's irony. */
const FEWEST_WORDS = 3;

export function* inlineQuotesIn(shown: string): Generator<Inline> {
  if (!/["`“„«]/.test(shown)) return;
  for (const { 0: written, index: start, groups: { code, straight, curly } = {} } of eachMatch(SPAN, shown)) {
    const text = (code ?? straight ?? curly ?? '').replace(/\s+/g, ' ');
    const range = { start, end: start + written.length, text };
    const isPhrase = text.split(' ', FEWEST_WORDS).length === FEWEST_WORDS || /[\u2e80-\ud7ff]{6}/.test(text);
    if (code === undefined ? isPhrase : MEMBER.test(text) || HEADER.test(text) || ELEMENT.test(text)) {
      yield { ...range, needsSource: false };
    } else if (code && (/^".+ .+"$/.test(text) || (FIELD.test(text) && !/^(?:http|exit)\w*=/.test(text)))) {
      yield { ...range, needsSource: true };
    }
  }
}
