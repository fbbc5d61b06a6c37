import { platform } from '#platform';
import { fromUtf8, toUtf8 } from '../schema/bytes.ts';
import { LIMITS } from '../schema/limits.ts';
import { type Code, codeOfFile } from './code.ts';
import { unescaping } from './decode/escapes.ts';
import { type Layer, plainLayer } from './decode/layer.ts';
import { sniffUtf16 } from './decode/wide.ts';
import type { Window } from './decode/windows.ts';
import { type Fingerprinted, Fingerprints, fingerprinted, fingerprintOf } from './fingerprint.ts';
import { type Detector, isWarning } from './hit.ts';
import { distinctMarks, type Mark, marksOf } from './marks.ts';
import { encodeMask, MASK, maskText } from './mask.ts';
import type { Span } from './spans.ts';

/** A mark that has been given its place and name. `line` is 0 for one in the file's name. */
export interface Found extends Mark, Fingerprinted {
  readonly line: number;
}

export const byPlace = (a: Found, b: Found): number => a.line - b.line || a.offset - b.offset;

export const marksIn = (layer: Layer, detect: Detector, code?: Code): Mark[] =>
  detect(layer.text).flatMap((hit) => marksOf(layer, hit, code));

/** A path with spans of its UTF-8 masked. */
export const maskPath = (path: string, spans: readonly Span[], mask = MASK): string =>
  spans.length === 0
    ? path
    : fromUtf8(
        platform.fromLatin1(maskText(platform.latin1(toUtf8(path)), spans, platform.latin1(encodeMask(mask, 'bytes')))),
      );

/** The secrets in a file's name. A name is often a URL that was saved, so it may be escaped. */
export function searchName(path: string, detect: Detector): Found[] {
  const name = plainLayer(platform.latin1(toUtf8(path)));
  const marks = distinctMarks(marksIn(unescaping(name).result() ?? name, detect)).filter(
    ({ rule }) => !isWarning(rule),
  );
  const masked = maskPath(path, marks);
  return marks.map((mark, count) => ({
    line: 0,
    ...mark,
    ...fingerprinted(mark, fingerprintOf(mark.rule, masked, '/', count), () => ['/'], count),
  }));
}

const MOST_WARNINGS = 100;

/** Runs one detector over a file's windows, in order. */
export class Search {
  /** There are more secrets than a manifest may list, and the rest were not sought. */
  overflowed = false;
  readonly #detect: Detector;
  readonly #fingerprints: Fingerprints;
  /** An address is worth one warning, however often it stands in a file. */
  readonly #warned = new Set<string>();
  readonly #path: string;
  #code: Code | undefined;
  #count = 0;
  #line = 1;
  #newline = '\n';

  /** `path` must hold no secret, since fingerprints hash it. */
  constructor(path: string, detect: Detector) {
    this.#path = path;
    this.#detect = detect;
    this.#fingerprints = new Fingerprints(path);
  }

  /** `seen` are the marks of layers that were searched beforehand. */
  next(window: Window, layers: Iterable<Layer>, seen: readonly Mark[] = []): Found[] {
    if (this.overflowed) return [];
    if (window.base === 0) this.#code = codeOfFile(this.#path, window.text);
    const all = [...seen];
    for (const layer of layers) {
      for (const mark of marksIn(layer, this.#detect, this.#code)) if (this.#isNew(mark)) all.push(mark);
      if (all.length > 4 * LIMITS.masksInFile) break;
    }
    if (all.length === 0 && window.final) return [];
    const marks = distinctMarks(all);
    this.#count += marks.filter(({ rule }) => !isWarning(rule)).length;
    this.overflowed = this.#count > LIMITS.masksInFile || all.length > 4 * LIMITS.masksInFile;

    const fingerprints = this.#fingerprints.of(window, marks);
    const wide = window.base === 0 ? sniffUtf16(window.bytes) : undefined;
    if (wide) this.#newline = platform.latin1(encodeMask('\n', wide));
    let next = window.text.indexOf(this.#newline, window.coreStart);
    const lineAt = (index: number) => {
      for (; next >= 0 && next < index; this.#line++) next = window.text.indexOf(this.#newline, next + 1);
      return this.#line;
    };
    const found = marks.map((mark) => ({
      line: mark.offset < window.base ? 1 : lineAt(mark.offset - window.base),
      ...mark,
      ...(fingerprints.get(mark) ?? { fingerprint: '' }),
    }));
    if (!window.final) lineAt(window.coreEnd);
    return found;
  }

  #isNew({ rule, values }: Mark): boolean {
    if (!isWarning(rule)) return true;
    const digest = platform.sha256Hex(toUtf8(values.join()));
    if (this.#warned.size >= MOST_WARNINGS || this.#warned.has(digest)) return false;
    this.#warned.add(digest);
    return true;
  }
}
