// The tests that read a response's body.
import { type Body, withoutColour } from '../../schema/body.ts';
import {
  atPointer,
  equalJson,
  isJsonArray,
  isJsonObject,
  type Json,
  membersAt,
  parseJson,
  parsePointer,
  stringifyJson,
} from '../../schema/exact-json.ts';
import { foldSpace, isNegative, type ValueTest } from './condition.ts';
import { cite, decided, type Outcome, unchecked } from './outcome.ts';
import { hide, meetsMask, type Range, readingsOf, showMasks } from './reading.ts';

/** A body that is text. */
export interface Readable {
  readonly body: Body;
  readonly text: string;
  readonly masked: readonly Range[];
  readonly isHtml: boolean;
}

/** A string contains a string, a list contains an item, and an object contains a key or some members. */
function contains(whole: Json, part: Json): boolean {
  if (typeof whole === 'string') return typeof part === 'string' && whole.includes(part);
  if (isJsonArray(whole)) {
    return whole.some((item) => (isJsonObject(part) ? contains(item, part) : equalJson(item, part)));
  }
  if (!isJsonObject(whole)) return false;
  if (typeof part === 'string') return whole.has(part);
  return isJsonObject(part) && [...part].every(([key, member]) => equalJson(whole.get(key), member));
}

export const passes = (value: Json, { test, operand }: ValueTest): boolean =>
  test === 'contains' ? contains(value, operand) : equalJson(value, operand) === (test === 'equals');

/** Looks for words in each way of reading the body. `read` must keep the character that stands for a mask. */
function seek({ body, text, masked }: Readable, words: string, read: (text: string) => string[]): Outcome {
  const readings = read(hide(text, masked));
  for (const reading of words.includes('\0') ? [] : readings) {
    const at = reading.indexOf(words);
    if (at < 0) continue;
    // Markup may split the words in the file, so the place is that of their longest start that is there.
    let stored = -1;
    for (let length = Math.min(words.length, 64); stored < 0 && length > 0; length >>= 1)
      stored = text.indexOf(words.slice(0, length));
    const { before, after, ...cited } = cite(
      body.spanOf(Math.max(0, stored), Math.max(0, stored)),
      reading,
      at,
      at + words.length,
    );
    return decided(true, words, { ...cited, before: showMasks(before), after: showMasks(after) });
  }
  const touches =
    masked.length > 0 &&
    (readings.some((reading) => meetsMask(reading, words)) || read(text).some((reading) => reading.includes(words)));
  if (touches) return unchecked(`those words touch a mask in ${body.place.file}`);
  return body.cut ? unchecked(`${body.place.file} is cut short`) : decided(false, 'absent');
}

export const testQuote = (readable: Readable, quote: string): Outcome =>
  seek(readable, foldSpace(quote).trim(), (text) => readingsOf(text, readable.isHtml));

/** Where the value at a pointer is written or, if it is absent, where the keys that might have named it are. */
function rangesAt({ text, body }: Readable, path: string): Range[] {
  const opening = /^(?:data: ?|\)\]\}',?)?(?=\{\s{0,80}"|\[\s{0,80}[{"])/m.exec(text);
  let start = parseJson(text, { prefix: true }) || !opening ? 0 : opening.index + opening[0].length;
  let end = start + (body.documents[0]?.end ?? text.length);
  for (const key of parsePointer(path) ?? []) {
    const members = membersAt(text.slice(start, end));
    const member = members.find(([name]) => String(name) === key);
    if (!member)
      return members.length > 0
        ? members.map(([, from], at) => [start + (members[at - 1]?.[2] ?? 0), start + from])
        : [[start, end]];
    [start, end] = [start + member[1], start + member[2]];
  }
  return [[start, end]];
}

/**
 * Format 1 assumes that a mask hides some text. So a masked value is known to differ from null, a boolean, the empty
 * string, and any string that starts differently.
 */
function differsFromMasked(value: Json, { operand }: ValueTest): boolean {
  const [start = ''] = typeof value === 'string' ? value.split(/…|\[redacted/) : [];
  return typeof operand === 'string'
    ? operand === '' || !operand.startsWith(start)
    : operand === null || typeof operand === 'boolean';
}

export function testValue(readable: Readable, path: string, test: ValueTest, format: number): Outcome {
  const { body, text, masked } = readable;
  const {
    json,
    documents,
    place: { file },
  } = body;
  const [repeated] = documents.flatMap(({ duplicates }) => duplicates);
  if (repeated !== undefined) return unchecked(`${file} repeats the key at ${repeated}`);
  if (path === '' && test.test === 'contains' && typeof test.operand === 'string')
    return seek(readable, test.operand, (whole) => [whole]);
  if (body.cut) return unchecked(`${file} is cut short`);
  const asText = path === '' && typeof test.operand === 'string' && json === undefined;
  const isBroken = documents.length > 1 || test.test === 'exists' || /^\s*[{[]/.test(text);
  if (!asText && json === undefined && isBroken) return unchecked(`${file} is not one JSON value`);

  const value = asText ? text.trim() : atPointer(json, path);
  // Colour codes move a value from where the parser saw it, so then any mask may be in it.
  const isPlaced = json !== undefined && withoutColour(text) === text;
  const ranges = isPlaced ? rangesAt(readable, path) : [[0, text.length] as const];
  const touched = masked.filter(([from, to]) => ranges.some(([start, end]) => from < end && start < to));
  if (value === undefined)
    return touched.length > 0 && json !== undefined
      ? unchecked(`a key there is masked in ${file}`)
      : decided(test.test === 'exists' && isNegative(test), 'absent');
  const [[start, end] = [0, 0]] = ranges;
  const decide = (holds: boolean) =>
    decided(holds, stringifyJson(value), cite(body.spanOf(start, end), text, start, end));
  // A mask cannot hide whether a member exists.
  if (test.test === 'exists') return decide(test.operand === true);
  if (touched.length === 0) return decide(passes(value, test));

  // `contains` can still be decided from the unmasked part of a value. A masked number no longer parses, and so decides
  // nothing.
  const left = parseJson(
    hide(
      text.slice(start, end),
      touched.map(([from, to]) => [from - start, to - start]),
    ).replaceAll('\0', '\\u0000'),
  )?.value;
  if (test.test === 'contains' && left !== undefined && passes(left, test) && passes(value, test)) return decide(true);
  if (format === 1 && test.test !== 'contains' && differsFromMasked(value, test))
    return decide(test.test === 'not_equals');
  return unchecked(`the value is masked in ${file}`);
}
