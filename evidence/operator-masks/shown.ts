// The values that a transcript shows as hidden, each with the key or header that it stands under.
import { before, matchesOf } from '../../secrets/patterns.ts';

export interface ShownValue {
  /** An index into the transcript's text. */
  readonly at: number;
  /** In lower case. */
  readonly key: string;
  /** What is left showing on each side of the mask. */
  readonly prefix: string;
  readonly suffix: string;
}

const WORD = 'redacted|masked|removed|hidden|censored|scrubbed|withheld|obscured|secret';
/** An ellipsis alone only shortens a value, so it is no mask. */
export const OPERATOR_MASK = new RegExp(
  [
    String.raw`(?:x{2,200}(?=…|\.{3}))?(?:…|\.{3})? ?(?:[[(<{]{1,2}[\w .:…-]{0,30}(?:${WORD})[\w .:-]{0,30}[\])>}]{1,2}|<[\w -]{0,30}(?:key|token|password)>)`,
    String.raw`(?:…|\.{3}|\*{1,9}|_{2,9})?(?<![a-z])redacted(?![a-z])(?:\*{1,9}|_{2,9})?`,
    String.raw`(?:[*•●█]{3,200}|x{4,200})(?:[ -](?:[*•●█]{2,200}|x{2,200})){0,8}(?:…|\.{3})?`,
  ].join('|'),
  'gi',
);

const KEY = String.raw`([a-z_][\w.$-]{0,79})`;
/** Each gives a key, and then what the value shows before its mask. The key nearest the mask is tried first. */
const LEADS = [
  String.raw`(?<![\w.$-])${KEY}=()([^\s"'\x60&;=]{0,200})`,
  String.raw`(?<![\w.$-])${KEY}(?:\\?["'\x60]|\*\*)?\s{0,8}(?:=>|[:=])\s{0,40}(?:\[\s{0,40})?(\\?["'\x60])([^"'\x60\n]{0,200})`,
  String.raw`(?<![\w.$-])${KEY}(?:\\?["'\x60]|\*\*)?(?:[ \t]{0,8}(?:=>|=|:(?!//))(?:\*\*)?|[ \t]{1,40}\|)[ \t]{0,40}()((?:[a-z]{3,12} )?[^\s"'\x60|]{0,200})`,
  String.raw`<${KEY}(?: [^<>]{0,200})?>()([^<>\n]{0,200})`,
].map((source) => new RegExp(`${source}$`, 'i'));

/** As a HAR lists a header. */
const NAMED_BEFORE = /"(?:name|key)"\s*:\s*"([^"]{1,80})"\s*,\s*"$/;

function shownAt(text: string, at: number, end: number): ShownValue | undefined {
  const lead = before(text, at, 400);
  for (const pattern of LEADS) {
    const [whole = '', key, quote, prefix = ''] = pattern.exec(lead) ?? [];
    if (key === undefined) continue;
    const suffix = (quote ? /^[^"'`\\\n]*/ : /^[^\s"'`\\|<&;,)\]}]*/).exec(text.slice(end, end + 200))?.[0] ?? '';
    const name = (key === 'value' && NAMED_BEFORE.exec(lead.slice(0, -whole.length))?.[1]) || key;
    return { at, key: name.toLowerCase(), prefix, suffix };
  }
  return undefined;
}

const MOST_SHOWN = 1000;

export const shownValuesIn = (text: string): ShownValue[] =>
  matchesOf(OPERATOR_MASK, text)
    .slice(0, MOST_SHOWN)
    .flatMap(({ index, 0: mask }) => shownAt(text, index, index + mask.length) ?? []);
