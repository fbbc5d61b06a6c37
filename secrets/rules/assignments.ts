import type { Hit } from '../hit.ts';
import { before, holdsAt, matchAt, skip } from '../patterns.ts';
import { blockHits } from './blocks.ts';
import { asLikely, hitAt, type Label } from './label.ts';

/** What may close a name, then a type or a remark, then the sign that gives it a value. */
const SIGN =
  /(?:["'`\]]{1,2}|\*\*|<\/\w{1,8}>)?(?: ?\([^()\n]{0,60}\))?(?:: ?(?:&?str|string|[A-Z]\w{1,30})(?= =))?[ \t.]{0,40}(?::=|::(?= )|=>|->|[:=](?!=))(?:\*\*(?=\s)|<\/\w{1,8}>)?[ \t]{0,80}/y;
const AFTER_FLAG = /["']?,\s{0,40}(?=["'])|[ \t]{1,8}(?:\\\r?\n\s{0,40})?(?!-)|\r?\n\s{0,40}- /y;
const IN_TUPLE = /["'],\s{0,40}(?=["'][^"'\n]{1,8192}["']\s{0,40}[\])])/y;
const CALL = /(?=\(\s{0,40}["'])/y;
const NEXT_STRING = /["'],\s{0,40}(?=["'][^"'\n]{1,8192}["'](?!\s{0,4}:))/y;
const OPEN_TAG = /(?:\s[^<>]{0,200})?>\s{0,80}(?=[^<]{0,8192}<[/!]|<\w)/y;
const NEXT_CELL = /<\/t><\/si>\s{0,8}<si><t>|:?<\/(?:td|th|dt|key|label|name|span|b|strong)>\s{0,80}(?=<)/iy;
/** What a browser is told to type into the field that a selector names. */
const TYPED_IN =
  /[\]"' })]{1,8}\.(?:fill|type|send_?[kK]eys|pressSequentially)\((?=["'])|(?=[\]"']{1,3},)(?<=\.(?:fill|type)\([^(),]{1,80})[\]"']{1,3}, ?(?=["'])/y;
const BLOCK_SCALAR = /[|>][+-]?[ \t]{0,8}\r?\n\s{0,80}|\\\r?\n\s{0,80}/y;
/** A value that was masked, up to a comment beside it, and the words that lead to the real one there. */
const UP_TO_COMMENT = /\S{1,60}[ \t]{1,40}(?:#|\/\/|<!--|\() ?/y;
const UP_TO_VALUE = /(?:(?:was|old|real|actual|previously|original|originally|full|value|i\.e\.):? ){0,3}/iy;
const OPENS_BLOCK = /(?!\{\{|\(\()[[{(](?![A-Za-z]{3,12}(?:[ :_-][\w :.-]{0,40})?[\])}])|\r?\n/y;

function hitInComment(label: Label, at: number): Hit | undefined {
  const comment = skip(UP_TO_COMMENT, label.text, at);
  return comment > at ? hitAt(asLikely(label), skip(UP_TO_VALUE, label.text, comment)) : undefined;
}

/** The secrets in whatever is given as a value at a position: one value, or a block of them. */
function valueHits(label: Label, at: number): Hit[] {
  const { text } = label;
  if (matchAt(OPENS_BLOCK, text, at)) return blockHits(label, at);
  const hit = hitAt(label, skip(BLOCK_SCALAR, text, at)) ?? hitInComment(label, at);
  return hit ? [hit] : [];
}

/** As in `npm config set //host/:_authToken VALUE`, where a space gives a name its value. */
const isSetting = (text: string, start: number): boolean =>
  /[ :/]/.test(text.charAt(start - 1)) && holdsAt(/(?<=\bconfig(?:ure)?[ :](?:set|--global) \S{0,120})/y, text, start);

/** Where a label's value starts, in the syntax of data, markup, a command line or a call. */
export function valueStart({ text, start, end, name }: Label): number | undefined {
  const lead = before(text, start, 24);
  const match =
    (/<(?:\w+:)?$/.test(lead) ? matchAt(OPEN_TAG, text, end) : null) ??
    matchAt(NEXT_CELL, text, end) ??
    matchAt(TYPED_IN, text, end) ??
    matchAt(SIGN, text, end) ??
    (name.startsWith('-') || isSetting(text, start) ? matchAt(AFTER_FLAG, text, end) : null) ??
    (/[[(]\s*["']$/.test(lead) ? matchAt(IN_TUPLE, text, end) : null) ??
    (/(?:^|\.)(?:get|read|fetch|load|find|has|delete|revoke)[^.]*$/i.test(name) ? null : matchAt(CALL, text, end));
  return match ? end + match[0].length : undefined;
}

/** `NAME = value` and its kin, and a section such as `[credentials]`. */
export function assignedHits(label: Label): Hit[] | undefined {
  const { text, start, end } = label;
  const at = valueStart(label);
  if (at !== undefined) return valueHits(label, at);
  // Headers may be one flat list, of a name and a value in turn.
  const next = /^[A-Za-z]+(?:-[A-Za-z]+)+$|^authorization$/i.test(label.name) && matchAt(NEXT_STRING, text, end)?.[0];
  if (next && label.kind !== 'possible') return valueHits({ ...label, kind: 'likely' }, end + next.length);
  return text[start - 1] === '[' && matchAt(/\]\r?\n/y, text, end) ? blockHits(label, end + 1) : undefined;
}

const NAMES_A_FIELD =
  /(?:name|key|\bk|type|scheme|kind|label|id|field|header|variable|class|element|selector|locator|placeholder|target)["']?\s{0,4}(?:[:=>]\s{0,4}["']?[\w/:.#[=' -]{0,60}|(?<=variable )")$/i;
const ENDS_THE_NAME = /(?: (?:text ?)?(?:field|input|box)|\])?["'<\r\n,]|\/versions\//iy;
const HOLDS_THE_VALUE =
  /(?:[Vv]alue|VALUE|\bv(?:al)?|\bcontent|\bdata|\btext|\bdefault|stringData)["']?[ \t]{0,4}[:=>][ \t]{0,4}/g;
/** Where one record ends and another begins. */
const BOUNDARY = /\}|\/>|<input|\n\s{0,40}- |\n---|\n\s{0,8}\n/;
const REACH = 240;

/** Where the value of a name stands, if the name is itself a value, as in `{ "name": "x-api-key", "value": … }`. */
export function pairedValueStart(text: string, start: number, end: number): number | undefined {
  const ahead = text.slice(end, end + REACH).split(BOUNDARY, 1)[0] ?? '';
  const next = matchAt(HOLDS_THE_VALUE, ahead, 0);
  if (next) return end + next.index + next[0].length;
  const behind =
    before(text, start, REACH)
      .split(/[{<]|\n\s{0,40}- |\n---/)
      .at(-1) ?? '';
  const previous = matchAt(HOLDS_THE_VALUE, behind, 0);
  return previous ? start - behind.length + previous.index + previous[0].length : undefined;
}

export function pairedHits(label: Label): Hit[] {
  const { text, start, end } = label;
  if (!matchAt(ENDS_THE_NAME, text, end) || !NAMES_A_FIELD.test(before(text, start, 80))) return [];
  const at = pairedValueStart(text, start, end);
  const content = matchAt(/["'][^<>\n]{0,200}>\s{0,80}/y, text, end)?.[0];
  // To a lexer, a token is any piece of text.
  if (at !== undefined && /"token"$/.test(text.slice(start - 1, end + 1)) && /text\W+$/.test(before(text, at, 12)))
    return [];
  if (at !== undefined) return valueHits(label, at);
  return content ? valueHits(label, end + content.length) : [];
}
