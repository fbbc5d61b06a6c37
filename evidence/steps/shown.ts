// Reads the output that a transcript shows for a step. Line breaks may have become spaces, so none is relied on.

import type { Passage } from '../../schema/body.ts';
import { parseJson } from '../../schema/exact-json.ts';
import type { Place } from '../../schema/text.ts';
import { matchAt } from '../../secrets/patterns.ts';
import { opensTunnel } from '../../verifiers/core/steps/heads.ts';
import { readLooseJson, ShownBody } from '../quotes/loose-json.ts';
import type { Range } from '../transcript/blocks.ts';
import type { Account } from './accounts.ts';

type Header = Account['headers'][number];

export interface Shown {
  readonly status?: { readonly value: number; readonly place: Place } | undefined;
  readonly headers: readonly Header[];
  /** The first thing that is, or looks like, JSON. */
  readonly body?: (Range & { readonly body: ShownBody }) | undefined;
  /** Other words than a caption come before the body. */
  readonly introduced: boolean;
  /** The text around the body, in which the author may remark on it. */
  readonly remarks: string;
  /** Where the passage starts in the transcript. */
  readonly start: number;
  /** Into the passage: where the next command starts, or else its end. */
  readonly end: number;
}

const PLAIN_NAMES = 'age|allow|connection|date|etag|expires|link|location|nel|pragma|server|vary|via|warning';
const NAME = String.raw`(?:[a-z][a-z\d]{0,40}(?:-[a-z\d_]{1,40}){1,12}|${PLAIN_NAMES}):(?=\s)`;
const VERSION = String.raw`HTTP/\d(?:\.\d)? +`;
const JSON_START = String.raw`\{\s{0,80}(?:["}…]|\.\.\.|/[/*])|\[\s{0,80}(?:[{["\]…]|-?\d{1,30}\s?[,\]]\s?[\d-])`;
/** `< ` is how curl's trace marks a response's lines. An ellipsis may stand for some of them. */
const LEAD = String.raw`\s*(?:(?:<|…|\.\.\.)\s+){0,4}`;

const STATUS_LINE = new RegExp(`${LEAD}(?=HTTP)`, 'y');
const STATUS = new RegExp(String.raw`${VERSION}(\d{3})(?!\S)`, 'y');
const HEADER = new RegExp(`(${LEAD})(${NAME})`, 'iy');
const ANY_HEADER = /(\n(?:< )?)([\w-]{1,80}:(?= ))/y;
const FLAT_VALUE_END = new RegExp(String.raw` (?:${NAME}|${VERSION}\d|${JSON_START}|(?<!: )[$<*] |\()|\n|$`, 'gi');
const BODY_OR_PROMPT = new RegExp(String.raw`(?<!\S)(?:${JSON_START}|\$ )`, 'g');
/** Words that only say that the body follows, as "Response (trimmed):" does. */
const CAPTION_WORD =
  /^(?:|body|response|stdout|output|json|trimmed|excerpt|truncated|abridged|pretty|printed|redacted)$/i;
const MOST_HEADERS = 1000;

/** The next `$ ` that starts a command, or else the end of the text. */
export function findPrompt(text: string, from: number, flattened: boolean): number {
  return matchAt(flattened ? /(?<!\S)\$ /g : /(?<=^[ \t]{0,8})\$ /gm, text, from)?.index ?? text.length;
}

function valueEnd(text: string, from: number, flattened: boolean): number {
  if (!flattened) return matchAt(/\n|$/g, text, from)?.index ?? from;
  return matchAt(FLAT_VALUE_END, text, from)?.index ?? from;
}

function readHeads({ file, start, text }: Passage, flattened: boolean) {
  let status: Shown['status'];
  let headers: Header[] = [];
  let at = 0;
  while (headers.length < MOST_HEADERS) {
    const lead = matchAt(STATUS_LINE, text, at)?.[0].length;
    const line = lead === undefined ? null : matchAt(STATUS, text, at + lead);
    if (line) {
      at = valueEnd(text, line.index + line[0].length, flattened);
      const tunnel = opensTunnel(text.slice(line.index + line[0].length, at));
      status = tunnel ? undefined : { value: Number(line[1]), place: file.place(start + line.index) };
      headers = [];
      continue;
    }
    const [, before, name] = matchAt(HEADER, text, at) ?? (status && matchAt(ANY_HEADER, text, at)) ?? [];
    if (before === undefined || name === undefined) break;
    const from = at + before.length + name.length;
    // Some headers hold JSON, which must not be taken for the body.
    const json =
      flattened && text.startsWith(' {', from) ? parseJson(text.slice(from, from + 8192), { prefix: true }) : undefined;
    const place = file.place(start + at + before.length);
    at = valueEnd(text, from + (json?.end ?? 0), flattened);
    headers.push({ name: name.slice(0, -1).toLowerCase(), value: text.slice(from, at).trim(), place });
  }
  return { status, headers, at };
}

export function readShown(passage: Passage, flattened: boolean): Shown {
  const { file, start, text } = passage;
  const { status, headers, at } = readHeads(passage, flattened);
  const opener = matchAt(BODY_OR_PROMPT, text, at);
  if (!opener || opener[0] === '$ ') {
    const end = findPrompt(text, at, flattened);
    return { status, headers, introduced: false, remarks: text.slice(at, end), start, end };
  }

  const { index } = opener;
  const untilPrompt = text.slice(index, findPrompt(text, index, flattened));
  // In flattened text, what seems a prompt may be a dollar sign in one of the body's strings.
  const cut = index + untilPrompt.length < text.length;
  const document = readLooseJson(untilPrompt) ?? (cut ? readLooseJson(text.slice(index)) : undefined);
  const after = index + (document?.end ?? untilPrompt.length);
  const end = findPrompt(text, after, flattened);
  const before = text.slice(at, index);
  return {
    status,
    headers,
    body: {
      start: start + index,
      end: start + after,
      body: new ShownBody({ file, start: start + index, text: text.slice(index, after) }),
    },
    introduced: before.split(/[\s<….:(),→#-]+/, 20).some((word) => !CAPTION_WORD.test(word)),
    remarks: `${before} ${text.slice(after, end)}`,
    start,
    end,
  };
}
