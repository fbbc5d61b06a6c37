import { type Json, type JsonDocument, parseJson, parsePointer } from './exact-json.ts';
import type { StoredFile } from './sealed-run.ts';
import { isText, type Place, TextFile } from './text.ts';

/** `length` bytes of a stored file, from `offset`. The manifest gives a mask's range in the same terms. */
export interface Span extends Place {
  readonly length: number;
}

/** Text that knows where each of its characters is stored: a file's, or some that was decoded from a file's. */
export interface PlacedText extends Pick<TextFile, 'path' | 'text' | 'place'> {
  readonly decoded?: boolean;
}

/** The bytes behind `file.text.slice(start, end)`. */
export function spanOf(file: PlacedText, start: number, end: number): Span {
  const place = file.place(start);
  return { ...place, length: file.place(end).offset - place.offset };
}

/** A range of a file's text. */
export interface Passage {
  readonly file: PlacedText;
  readonly start: number;
  readonly text: string;
}

export const passageOf = (file: PlacedText, start: number, end?: number): Passage => ({
  file,
  start,
  text: file.text.slice(start, end),
});

/** A stored file as text, unless it is binary (gzip starts 1f 8b) or its bytes are not at hand. */
export function decodeFile({ path, bytes }: Pick<StoredFile, 'path' | 'bytes'>): TextFile | undefined {
  return bytes && isText(bytes) && !(bytes[0] === 0x1f && bytes[1] === 0x8b) ? new TextFile(path, bytes) : undefined;
}

/** curl prints header names in bold, and jq colours JSON, when either takes its output for a terminal. */
export const withoutColour = (text: string): string =>
  text.includes('\x1b') ? text.replace(/\x1b\[[\d;]{0,40}m/g, '') : text;

const MOST_EMBEDDED = 1000;
const MOST_FALSE_STARTS = 16;

/** The JSON values that start a line of other output, as a command or an event stream prints them. */
function embeddedJson(text: string): JsonDocument[] {
  const opener = /^(?:data: ?|\)\]\}',?)?(?=\{\s{0,80}"|\[\s{0,80}[{"])/gm;
  const documents: JsonDocument[] = [];
  for (let misses = 0; misses < MOST_FALSE_STARTS && documents.length < MOST_EMBEDDED && opener.test(text); ) {
    const document = parseJson(text.slice(opener.lastIndex), { prefix: true });
    if (document) documents.push(document);
    else misses++;
    opener.lastIndex += document?.end ?? 1;
  }
  return documents;
}

interface BodySource {
  /** The stored file, if the body is the whole of it. */
  readonly whole?: StoredFile;
  readonly passage?: Passage | undefined;
  readonly place: Place;
  readonly cut?: boolean | undefined;
}

/** A response's body or a command's output. Nothing is decoded or parsed until it is asked for. */
export class Body {
  /** A stored file, or the transcript. */
  readonly place: Place;
  readonly whole: StoredFile | undefined;
  /** Its end, or a part of it, was not kept. */
  readonly cut: boolean;
  /** It is not the stored bytes themselves, but was decoded from them, as from a string in a HAR file. */
  readonly decoded: boolean;
  #passage: Passage | undefined;
  #documents: readonly JsonDocument[] | undefined;

  constructor({ whole, passage, place, cut = false }: BodySource) {
    this.cut = cut;
    this.decoded = passage?.file.decoded ?? false;
    this.place = place;
    this.whole = whole;
    this.#passage = passage;
  }

  static of(passage: Passage): Body {
    return new Body({ passage, place: passage.file.place(passage.start) });
  }

  static ofFile(whole: StoredFile, cut = false): Body {
    return new Body({ whole, cut, place: { file: whole.path, line: 1, offset: 0 } });
  }

  /** The stored bytes that hold it. */
  get span(): Span {
    return this.whole ? { ...this.place, length: this.whole.size } : this.spanOf(0, this.text?.length ?? 0);
  }

  /** The stored bytes behind `text.slice(start, end)`, or more where a decoding cannot be traced so closely. */
  spanOf(start: number, end: number): Span {
    if (this.text === undefined || !this.#passage) return { ...this.place, length: this.whole?.size ?? 0 };
    return spanOf(this.#passage.file, this.#passage.start + start, this.#passage.start + end);
  }

  /** Of the stored file; absent for a quote, and for a body that shares its file with other output. */
  get sha256(): string | undefined {
    return this.whole?.sha256;
  }

  /** Absent if the body is binary or too large to hold. */
  get text(): string | undefined {
    const file = !this.#passage && this.whole && decodeFile(this.whole);
    if (file) this.#passage = passageOf(file, 0);
    return this.#passage?.text;
  }

  /** The body as one JSON value or, failing that, the values that stand in it among other text. */
  get documents(): readonly JsonDocument[] {
    if (!this.#documents) {
      const text = withoutColour(this.text ?? '');
      const document = parseJson(text);
      this.#documents = document ? [document] : embeddedJson(text);
    }
    return this.#documents;
  }

  /** Of a command's output, its one JSON value. */
  get json(): Json | undefined {
    return this.documents.length === 1 ? this.documents[0]?.value : undefined;
  }

  /** Finds the approximate place of the member at a pointer: the first place where its keys appear in order. */
  locate(pointer: string): Place {
    if (!this.#passage) return this.place;
    const { file, start, text } = this.#passage;
    const keys = parsePointer(pointer) ?? [];
    return file.place(start + keys.reduce((at, key) => Math.max(at, text.indexOf(JSON.stringify(key), at)), 0));
  }
}
