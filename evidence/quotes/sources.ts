// The texts in which a quote may be found.

import { Body, decodeFile } from '../../schema/body.ts';
import type { Exchange } from '../../schema/exchange.ts';
import { isPinned } from '../../schema/manifest.ts';
import type { StoredFile } from '../../schema/sealed-run.ts';
import { extensionsOf } from '../../schema/step-name.ts';
import { isText, type Place, type TextFile } from '../../schema/text.ts';
import { lazily, onceForEach } from '../../secrets/memo.ts';
import { eachMatch } from '../../secrets/patterns.ts';
import { countAtMost } from '../../secrets/spans.ts';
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
  read(): { readonly text: string; masks(): readonly Range[] };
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
  Array.from(eachMatch(MASKS, text), ({ 0: mask, index }) => ({ start: index, end: index + mask.length }));

const indexOfByte = (file: TextFile, offset: number): number =>
  countAtMost(Math.min(offset, file.text.length), (index) => file.place(index).offset, offset - 1);

/** The manifest's ranges, which alone tell a masked number from 0, and any mask that was written by hand. */
function masksOf({ masks }: RunFile, file: TextFile): Range[] {
  const listed = masks
    .filter((mask) => !('member' in mask))
    .map(({ offset, length }) => ({ start: indexOfByte(file, offset), end: indexOfByte(file, offset + length) }));
  return [...listed, ...masksShownIn(file.text)].sort((a, b) => a.start - b.start);
}

function sourceOfFile(file: RunFile, body: Body): Source {
  const { path, size, role } = file;
  const extensions = extensionsOf(plainNameOf(path));
  const named = (pattern: RegExp) => extensions.some((extension) => pattern.test(extension));
  return {
    path,
    size,
    holds: role === 'proxy-log' ? 'log' : named(NO_ANSWER) ? 'request' : named(HEADERS) ? 'headers' : 'content',
    read() {
      const decoded = decodeFile(file);
      return { text: decoded?.text ?? '', masks: () => (decoded ? masksOf(file, decoded) : []) };
    },
    text: () => body.text ?? '',
    place(index) {
      const { line, offset } = body.spanOf(index, index);
      return { file: path, line, offset };
    },
    body,
  };
}

function sourceOfText(holds: Source['holds'], text: string, place: Source['place'], body?: Body): Source {
  const read = () => ({ text, masks: () => masksShownIn(text) });
  return { path: place(0).file, size: text.length, holds, read, text: () => text, place, body };
}

function headersSource({ headers, place }: Exchange): Source {
  const lines = headers.map(({ name, value }) => `${name}: ${value}\n`).join('');
  return sourceOfText(
    'headers',
    lines,
    (index) => headers[lines.slice(0, index).split('\n').length - 1]?.place ?? place,
  );
}

const isAnswer = ({ holds }: Source): boolean => holds !== 'request';

export class Sources {
  readonly #files: readonly RunFile[];
  /** The bodies that the steps have, so that a file is decoded and parsed only once. */
  readonly #bodies = new Map<StoredFile, Body>();
  /** The files that hold requests too, or an agent's own messages. Only the answers in them count. */
  readonly #containers = new Set<string>();
  /** Those answers, by their body or their list of headers, and by path. */
  readonly #parts = new Map<unknown, Source>();
  readonly #partsByPath = new Map<string, Source[]>();

  constructor(files: readonly RunFile[], exchanges: readonly Exchange[]) {
    this.#files = files;
    for (const exchange of exchanges) {
      const { body, origin } = exchange;
      if (body?.whole && !body.cut) this.#bodies.set(body.whole, body);
      if (origin !== 'step-files') this.#addParts(exchange);
    }
    for (const source of this.#parts.values()) append(this.#partsByPath, source.path, source);
  }

  /** The answers come first. */
  readonly all = lazily((): readonly Source[] => {
    const sources = [...this.#files.flatMap(this.#ofWhole), ...this.#parts.values()];
    return [...sources.filter(isAnswer), ...sources.filter((source) => !isAnswer(source))];
  });

  readonly answers = lazily((): readonly Source[] => this.all().filter(isAnswer));

  ofFile(file: RunFile): Source[] {
    return [...this.#ofWhole(file), ...(this.#partsByPath.get(file.path) ?? [])];
  }

  ofExchange({ body, headers }: Pick<Exchange, 'body' | 'headers'>): Source[] {
    const parts = [body, headers].flatMap((key) => this.#parts.get(key) ?? []);
    return body?.whole ? [...this.#ofWhole(body.whole), ...parts] : parts;
  }

  ofStep({ files, fragments, exchanges }: Step): Source[] {
    const parts = [...fragments, ...exchanges].flatMap((exchange) => this.ofExchange(exchange));
    return [...new Set([...files.flatMap(this.#ofWhole), ...parts])].filter(isAnswer);
  }

  readonly #ofWhole = onceForEach((file: RunFile): Source[] => {
    const { bytes, role, path } = file;
    const isReadable = bytes && !isPinned(role) && !this.#containers.has(path) && isText(bytes) && !isAgentLog(file);
    return isReadable ? [sourceOfFile(file, this.#bodies.get(file) ?? Body.ofFile(file))] : [];
  });

  #addParts(exchange: Exchange): void {
    const { body, headers, place } = exchange;
    this.#containers.add(place.file);
    if (body && !body.whole && body.text) {
      const placeOf = (index: number) => (index === 0 ? body.place : body.spanOf(index, index));
      this.#parts.set(body, sourceOfText('content', body.text, placeOf, body));
    }
    if (headers.length > 0) this.#parts.set(headers, headersSource(exchange));
  }
}
