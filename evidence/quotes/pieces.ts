// Cuts a quote into the pieces that are looked up one by one: keys with their values, and runs of words.
// It parses no format, so a quote may be of any, and may stop anywhere.

import { eachMatch } from '../../secrets/patterns.ts';
import { ELIDED, HIDDEN } from './gaps.ts';
import { unescaped, wordsOf } from './words.ts';

export interface Piece {
  /** `member` is `"key": value`, `element` is `<key>value</key>`, and `field` is `key: value` or `key=value`. */
  readonly form: 'member' | 'element' | 'field' | 'words';
  /** Into the quote. */
  readonly start: number;
  readonly end: number;
  readonly key: readonly number[];
  readonly value: readonly number[];
  /** Nothing but an elision lies between it and the piece before. */
  readonly afterElision: boolean;
}

/** The words that must stand together in the source. An element's name is taken from its end, past any attributes. */
export const wordsIn = ({ form, key, value }: Piece): readonly number[] =>
  form === 'element' ? [...value, ...key] : [...key, ...value];

const STRING = String.raw`"(?:[^"\\]|\\[\s\S]){0,4000}"|'[^'\n]{0,4000}'`;
const MEMBER = String.raw`(?<member>\\{0,3}"[^"\n]{1,200}"|'[^'\n]{1,200}')[ \t]{0,9}:\s{0,80}(?<scalar>${STRING}|[\w.+-]{1,200})?`;
const ELEMENT = String.raw`(?<=>)(?<content>[^<>]{1,4000})</(?<element>[\w:.-]{1,80})>`;
const FIELD = String.raw`(?<![\w/.:%-])(?<field>[a-z_][\w.-]{0,80})(?: {0,20}= {0,20}|:[ \t]{1,40})`;
const KEYED = new RegExp(`${MEMBER}|${ELEMENT}|${FIELD}`, 'gi');
/** A run of words ends at a gap, a line's or a sentence's end, and the punctuation of a data format. */
const RUN = new RegExp(
  String.raw`(?:[^\n{}[\]<>"${HIDDEN}${ELIDED}.!?]|[.!?](?!\s)|(?<=[-=])>|(?<==\s?)"){1,4000}`,
  'g',
);
const ONLY_ELISION = new RegExp(String.raw`^[\s[\]().,]*${ELIDED}[\s[\]().,${ELIDED}]*$`);
/** A longer run is cut, since the search for a near match takes the square of its length. */
const MOST_WORDS = 64;

interface Part {
  readonly form: Piece['form'];
  readonly key: string;
  /** Of the key, or of the value if it has none. */
  readonly start: number;
  readonly valueStart: number;
  readonly value: string;
}

/** A field's value runs to the next key. */
function* partsOf(text: string): Generator<Part> {
  let open = { form: 'words' as Piece['form'], key: '', start: 0, valueStart: 0 };
  for (const { 0: written, index, groups = {} } of eachMatch(KEYED, text)) {
    yield { ...open, value: text.slice(open.valueStart, index) };
    const { member, scalar = '', element, content = '', field } = groups;
    const end = index + written.length;
    // Python prints null as None.
    const value = scalar === 'None' ? 'null' : scalar.replace(/^["']/, ' ');
    if (member) yield { form: 'member', key: member, start: index, valueStart: end - scalar.length, value };
    if (element) yield { form: 'element', key: element, start: index, valueStart: index, value: content.trimEnd() };
    open = { form: field ? 'field' : 'words', key: field ?? '', start: field ? index : end, valueStart: end };
  }
  yield { ...open, value: text.slice(open.valueStart) };
}

const hasGap = (text: string): boolean => text.includes(HIDDEN) || text.includes(ELIDED);

/** A key goes with the run that its value starts with; an element's, with the run that it ends with. */
function* piecesOfPart({ form, key, start, valueStart, value }: Part): Generator<Omit<Piece, 'afterElision'>> {
  let keyWords = hasGap(key) ? [] : wordsOf(unescaped(key));
  const plain = unescaped(value);
  for (const { 0: run, index } of eachMatch(RUN, plain)) {
    const words = wordsOf(run);
    const between = form === 'element' ? plain.slice(index + run.length) : keyWords.length > 0 && plain.slice(0, index);
    const keyed = keyWords.length > 0 && between !== false && /^[ \t"'\\\0.]*$/.test(between);
    for (let at = 0; at < words.length; at += MOST_WORDS) {
      const withKey = keyed && (form === 'element' ? at + MOST_WORDS >= words.length : at === 0);
      const from = withKey && form !== 'element' ? start : valueStart + index;
      const end = valueStart + index + run.length;
      const part = words.slice(at, at + MOST_WORDS);
      yield { form: withKey ? form : 'words', start: from, end, key: withKey ? keyWords : [], value: part };
    }
    if (words.length > 0 && form !== 'element') keyWords = [];
  }
  // A key alone: its value is a list, an object or a gap.
  if (keyWords.length > 0 && form !== 'element') yield { form, start, end: valueStart, key: keyWords, value: [] };
}

/** `text` is a quote as `blankGaps` gives it. */
export function* piecesOf(text: string): Generator<Piece> {
  let passed = 0;
  for (const part of partsOf(text)) {
    for (const { form, start, end, key, value } of piecesOfPart(part)) {
      const afterElision = passed > 0 && start - passed < 200 && ONLY_ELISION.test(text.slice(passed, start));
      yield { form, start, end, key, value, afterElision };
      passed = end;
    }
  }
}
