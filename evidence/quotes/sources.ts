// The texts in which a quote may be found.

import { Body, decodeFile } from '../../schema/body.ts';
import type { Exchange } from '../../schema/exchange.ts';
import { isPinned } from '../../schema/manifest.ts';
import { extensionsOf } from '../../schema/step-name.ts';
import { isText, type Place, type TextFile } from '../../schema/text.ts';
import { lazily } from '../../secrets/memo.ts';
import { isAgentLog } from '../../verifiers/core/steps/bare.ts';
import { append } from '../groups.ts';
import type { RunFile } from '../run-file.ts';
import { plainNameOf } from '../steps/layouts.ts';
import type { Step } from '../steps/steps.ts';
import type { Range } from '../transcript/blocks.ts';
import { MASK } from './gaps.ts';

/** A stored file, or a body or the headers of one exchange in a file of many. */
export interface Source {
  readonly path: string;
  readonly size: number;
  /** A `request` is the probe's own word, so only a citation of its path looks there. */
  readonly holds: 'content' | 'headers' | 'log' | 'request';
  /** The text is decoded for each reading, so that a run's evidence is not held twice. `masks` are in order. */
  read(): { readonly text: string; readonly masks: readonly Range[] };
  /** The text that is kept for showing where a quote is. */
  text(): string;
  place(index: number): Place;
  readonly body?: Body | undefined;
}

/** What was sent, the probe's own programs, and an editor's copies. */
const NO_ANSWER = /^(?:req|request|payload|step|sh|bash|cmd|py|mjs|ts|rb|bak|orig|old|swp|tmp)$|~$/;
const HEADERS = /^(?:head(?:ers?)?|hdrs?)$/;
const MASKS = new RegExp(`…?${MASK}`, 'gi');

const masksShownIn = (text: string): Range[] =>
  Array.from(text.matchAll(MASKS), ({ 0: mask, index }) => ({ start: index, end: index + mask.length }));

function indexOfByte(file: TextFile, offset: number): number {
  let [low, high] = [0, Math.min(offset, file.text.length)];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (file.place(middle).offset >= offset) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The manifest's ranges, which alone tell a masked number from 0, and any mask that was written by hand. */
function masksOf({ masks }: RunFile, file: TextFile): Range[] {
  const listed = masks
    .filter((mask) => !('member' in mask))
    .map(({ offset, length }) => ({ start: indexOfByte(file, offset), end: indexOfByte(file, offset + length) }));
  return [...listed, ...masksShownIn(file.text)].sort((a, b) => a.start - b.start);
}

/** A file up to this size is cheap to decode again, so only the last few such texts are kept. */
const [SMALL_FILE, MOST_KEPT] = [64 * 1024, 64];

type Decoded = Map<RunFile, TextFile | undefined>;

function decodeOnce(file: RunFile, recent: Decoded): TextFile | undefined {
  if (recent.size > MOST_KEPT) recent.clear();
  if (!recent.has(file)) recent.set(file, decodeFile(file));
  return recent.get(file);
}

function sourceOfFile(file: RunFile, recent: Decoded): Source {
  const { path, size, role } = file;
  const named = (pattern: RegExp) => extensionsOf(plainNameOf(path)).some((extension) => pattern.test(extension));
  const kept = size > SMALL_FILE ? lazily(() => decodeFile(file)) : () => decodeOnce(file, recent);
  return {
    path,
    size,
    holds: role === 'proxy-log' ? 'log' : named(NO_ANSWER) ? 'request' : named(HEADERS) ? 'headers' : 'content',
    read() {
      const decoded = decodeFile(file);
      return { text: decoded?.text ?? '', masks: decoded ? masksOf(file, decoded) : [] };
    },
    text: () => kept()?.text ?? '',
    place: (index) => kept()?.place(index) ?? { file: path, line: 1, offset: 0 },
    body: Body.ofFile(file),
  };
}

function sourceOfText(holds: Source['holds'], text: string, place: Source['place'], body?: Body): Source {
  const read = () => ({ text, masks: masksShownIn(text) });
  return { path: place(0).file, size: text.length, holds, read, text: () => text, place, body };
}

/** Of a file that holds requests too, or an agent's own messages, only the answers count. */
const isOfSeveral = ({ origin }: Exchange): boolean => origin !== 'step-files';

export class Sources {
  /** The answers come first. */
  readonly all: readonly Source[];
  readonly answers: readonly Source[];
  /** By a file, a body, or a list of headers. */
  readonly #sources = new Map<unknown, Source>();
  readonly #byPath = new Map<string, Source[]>();

  constructor(files: readonly RunFile[], exchanges: readonly Exchange[]) {
    const gathered = exchanges.filter(isOfSeveral);
    const containers = new Set(gathered.map(({ place }) => place.file));
    const recent: Decoded = new Map();
    for (const file of files) {
      const readable =
        file.bytes && isText(file.bytes) && !isPinned(file.role) && !containers.has(file.path) && !isAgentLog(file);
      if (readable) this.#sources.set(file, sourceOfFile(file, recent));
    }
    for (const exchange of gathered) this.#addExchange(exchange);
    for (const source of this.#sources.values()) append(this.#byPath, source.path, source);
    const sources = [...this.#sources.values()];
    this.answers = sources.filter(({ holds }) => holds !== 'request');
    this.all = [...this.answers, ...sources.filter(({ holds }) => holds === 'request')];
  }

  ofPath(path: string): readonly Source[] {
    return this.#byPath.get(path) ?? [];
  }

  ofExchange({ body, headers }: Pick<Exchange, 'body' | 'headers'>): Source[] {
    return [body?.whole ?? body, headers].flatMap((key) => this.#sources.get(key) ?? []);
  }

  ofStep({ files, fragments, exchanges }: Step): Source[] {
    const sources = [
      ...files.flatMap((file) => this.#sources.get(file) ?? []),
      ...[...fragments, ...exchanges].flatMap((exchange) => this.ofExchange(exchange)),
    ];
    return [...new Set(sources)].filter(({ holds }) => holds !== 'request');
  }

  #addExchange({ body, headers, place }: Exchange): void {
    const text = body?.whole ? undefined : body?.text;
    if (body && text) {
      const placeOf = (index: number) => (index === 0 ? body.place : body.spanOf(index, index));
      this.#sources.set(body, sourceOfText('content', text, placeOf, body));
    }
    const lines = headers.map(({ name, value }) => `${name}: ${value}\n`).join('');
    const placeOfLine = (index: number) => headers[lines.slice(0, index).split('\n').length - 1]?.place ?? place;
    if (lines) this.#sources.set(headers, sourceOfText('headers', lines, placeOfLine));
  }
}
