// The quotes within a sentence or a table's cell: words in quotation marks, and code that shows a key with its value.

import { eachMatch } from '../../secrets/patterns.ts';
import type { Range } from '../transcript/blocks.ts';

interface Inline extends Range {
  readonly text: string;
  /** It is the target's only if a step or a file is named with it: `kind: sms` may be the operator's own notation. */
  readonly needsSource: boolean;
}

/** A key and its value, each as code; other code, or JSON with no marks around it; words in double marks; in single marks. */
const SPAN = new RegExp(
  [
    String.raw`\x60"?(?:[\w./]{0,200}[./])?(?<key>[a-zA-Z_][\w-]{0,80})"?\x60(?::| =| is| was| of) \x60(?<value>"?[\w-][\w.-]{0,200}"?)\x60`,
    String.raw`\x60(?<code>[^\x60]{1,2000})\x60|(?<json>\{\s{0,9}"[^"]{1,200}" ?:(?:[^{}]|\{[^{}]{0,1000}\}){1,1000}\}?)`,
    String.raw`(?<![\w"])"(?<straight>[^\s"][^"]{0,2000})"(?!\w)|[“„«「](?<curly>[^“”«»「」]{1,2000})[”“»」]`,
    String.raw`(?<![^\s(])['‘](?<single>\w(?:[^'‘’]|(?<=\w)['’](?=\w)){1,400})['’](?!\w)`,
  ].join('|'),
  'g',
);
const MEMBER = /^(?:[{[]\s*)*"[^"]+"\s*:\s*\S/;
const HEADER = /^[a-z][a-z\d]*(?:-[a-z\d]+)+: \S/i;
const ELEMENT = /^<[\w:-]+[^<>]*>.*<\/[\w:-]+>$/s;
const FIELD = /^[a-z_][\w.]*(?:: | ?= ?)[^\s=]/i;
const SENTENCE = /^".+ .+"$|^[A-Z][a-z]*(?: [a-z]+){3}/;
/** Fewer words in quotation marks are as often a name or the author's irony. */
const FEWEST_WORDS = 3;

export function* inlineQuotesIn(shown: string): Generator<Inline> {
  if (!/["`“„«「'‘]/.test(shown)) return;
  for (const { 0: written, index: start, groups = {} } of eachMatch(SPAN, shown)) {
    const code = groups.key ? `${groups.key}: ${groups.value}` : (groups.code ?? groups.json);
    const text = (code ?? groups.straight ?? groups.curly ?? groups.single ?? '').replace(/\s+/g, ' ');
    const range = { start, end: start + written.length, text };
    const isPhrase = text.split(' ', FEWEST_WORDS).length === FEWEST_WORDS || /[\u2e80-\ud7ff]{6}/.test(text);
    if (code === undefined ? isPhrase : MEMBER.test(text) || HEADER.test(text) || ELEMENT.test(text)) {
      yield { ...range, needsSource: false };
    } else if (code && (SENTENCE.test(text) || (FIELD.test(text) && !/^(?:http|exit)\w*=/.test(text)))) {
      yield { ...range, needsSource: true };
    }
  }
}
