// The values that a file has under certain keys or headers, however it escapes or encodes them.
import type { Content } from '../../schema/bytes.ts';
import { Decoder } from '../../secrets/decode/decoder.ts';
import type { Layer, Origin } from '../../secrets/decode/layer.ts';
import { forEachWindow } from '../../secrets/decode/windows.ts';
import { walkJson } from '../../secrets/formats/json-walk.ts';
import { before, matchAt, matchesOf } from '../../secrets/patterns.ts';
import type { Span } from '../../secrets/spans.ts';

export interface StoredValue {
  readonly path: string;
  /** In lower case. */
  readonly key: string;
  /** As decoded, with a character for each byte. */
  readonly text: string;
  /** Where it starts in the file. */
  readonly offset: number;
  /** The bytes of the file that hold a part of `text`. */
  locate(part: Span): Origin | undefined;
}

const LONGEST = 2 ** 14;
const MOST_VALUES = 20_000;

/** What may stand between a key and its value: in JSON, YAML, TOML, a header, a query, a table, a HAR's list, or XML. */
const LINK = String.raw`(?:"\s{0,80},\s{0,80}"value"\s{0,8}:|["']?[ \t]{0,40}(?:=>|[:=|]))[ \t]{0,80}(?:\r?\n[ \t]{0,80}(?:- |(?=["[{])))?|(?: [^<>=]{0,80}="[^<>]{0,200})?>`;
const QUOTED = new RegExp(String.raw`"((?:[^"\\\n]|\\.){1,${LONGEST}})"|'([^'\n]{1,${LONGEST}})'`, 'y');
/** Where a value with no quotes ends depends on what it follows. */
const BARE = {
  element: /[^<]+(?=<\/)/y,
  line: /[^\r\n]*[^\s]/y,
  cell: /[^|\r\n]*[^\s|]/y,
  other: /[^\s"'&;,<>)\]}]+/y,
};

function valueAt(text: string, keyAt: number, at: number): Span | undefined {
  const quoted = matchAt(QUOTED, text, at)?.[0];
  if (quoted) return { start: at + 1, end: at + quoted.length - 1 };
  const json = /[[{]/.test(text.charAt(at)) ? walkJson(text, at, () => false, []) : undefined;
  if (json?.tokens) return { start: at, end: json.end };
  const link = text.slice(keyAt, at);
  const opensLine = /(?:^|\n)[ \t]*(?:[<>-] )?$/.test(before(text, keyAt, 80)) && /^[^"']*(?::| =)\s/.test(link);
  const kind = text[keyAt - 1] === '<' ? 'element' : link.includes('|') ? 'cell' : opensLine ? 'line' : 'other';
  const bare = /["']/.test(text.charAt(at)) ? undefined : matchAt(BARE[kind], text.slice(at, at + LONGEST), 0)?.[0];
  return bare && !/^[|>][+-]?$/.test(bare) ? { start: at, end: at + bare.length } : undefined;
}

function valuesInLayer(path: string, layer: Layer, keys: RegExp): StoredValue[] {
  return matchesOf(keys, layer.text).flatMap(({ index, 0: lead, 1: key = '' }) => {
    const span = valueAt(layer.text, index, index + lead.length);
    const origin = span && layer.locate(span);
    if (!origin) return [];
    const { start, end } = span;
    const locate = (part: Span) => layer.locate({ start: start + part.start, end: start + part.end });
    return { path, key: key.toLowerCase(), text: layer.text.slice(start, end), offset: origin.start, locate };
  });
}

/** Returns a search of files for the values under these keys. */
export function searchForKeys(keys: readonly string[]): (path: string, content: Content) => Promise<StoredValue[]> {
  const names = [...new Set(keys)].map((key) => key.replace(/[^\w-]/g, '\\$&')).join('|');
  const linked = new RegExp(String.raw`(?<![\w$-])(${names})(?:${LINK})`, 'gi');
  const named = new RegExp(`${names}|base64|!!binary`, 'i');
  // A zero byte may be of UTF-16. In the pattern, it would stop the search from skipping ahead.
  const mayHold = (text: string) => text.includes('\0') || named.test(text);
  return async (path, content) => {
    const decoder = new Decoder();
    // Several layers may show one value. The last has the fewest escapes.
    const values = new Map<string, StoredValue>();
    await forEachWindow(content, (window) => {
      if (values.size >= MOST_VALUES || !(decoder.binary || mayHold(window.text))) return;
      for (const layer of decoder.layers(window)) {
        for (const value of valuesInLayer(path, layer, linked)) {
          const place = value.locate({ start: 0, end: value.text.length });
          const name = place?.form === 'packed' ? value.text : `${place?.start} ${place?.end}`;
          values.set(`${value.key} ${name}`, value);
        }
      }
    });
    return [...values.values()];
  };
}
