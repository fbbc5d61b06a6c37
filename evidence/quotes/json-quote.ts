// A quote that reads as JSON is compared with a stored body member by member, which tells more than its words do.

import { type Body, passageOf } from '../../schema/body.ts';
import { stringifyJson } from '../../schema/exact-json.ts';
import type { TextFile } from '../../schema/text.ts';
import { compareJson } from './json.ts';
import { readLooseJson, ShownBody } from './loose-json.ts';
import type { Outcome, Quotation } from './quotation.ts';

interface JsonVerdict {
  readonly outcome: Outcome;
  /** The quote, with that JSON blanked. */
  readonly rest: string;
  /** Whether this result takes precedence over the result of looking up the quote's words. */
  overrules(other: Outcome | undefined): boolean;
}

/** Each comparison may read a whole body, so a body takes no more than these. Its other quotes are looked up as words. */
const MOST_COMPARISONS = 32;
const MOST_BODIES = 16;

/** It stands apart, so that the outcome's closure does not keep the parsed quote alive. */
const foundIn = ({ place }: Body, rest: string): JsonVerdict => ({
  outcome: { result: 'found', place: () => place },
  rest,
  overrules: () => false,
});

export class JsonJudge {
  readonly #transcript: TextFile;
  readonly #exactLists: boolean;
  readonly #comparisons = new Map<Body, number>();

  constructor(transcript: TextFile, exactLists: boolean) {
    this.#transcript = transcript;
    this.#exactLists = exactLists;
  }

  /** Gives nothing unless the quote shows JSON, and one of the bodies either agrees or has a part of its shape. */
  compare(quotation: Quotation, all: readonly Body[]): JsonVerdict | undefined {
    const { tie, line, text, rewritten } = quotation;
    const start = line?.body ? line.body.start - quotation.start : text.search(/^[{[]/m);
    const bodies = all.slice(-MOST_BODIES).filter((body) => this.#mayCompare(body));
    if (start < 0 || bodies.length === 0) return undefined;
    const copied = bodies.find((body) => body.text?.trim() === text.slice(start));
    const document = copied ? undefined : readLooseJson(text.slice(start));
    const end = document ? start + document.end : text.length;
    const rest = `${text.slice(0, start)}${'\n'.padEnd(end - start)}${text.slice(end)}`;
    if (!document) return copied && foundIn(copied, rest);

    const rules = { excerpt: line?.body?.excerpt ?? true, exactLists: this.#exactLists && tie === 'step' };
    const comparisons = bodies.map((stored) => ({ stored, ...compareJson(document, stored, rules) }));
    const same = comparisons.find(({ result }) => result === 'same');
    if (same) return foundIn(same.stored, rest);
    const last =
      comparisons.find(({ result }) => result === 'unread') ??
      comparisons.findLast(({ result }) => result === 'different');
    if (last?.result === 'unread') return { outcome: last, rest, overrules: () => true };
    if (last?.result !== 'different') return undefined;

    const { stored } = last;
    const shown = new ShownBody(passageOf(this.#transcript, quotation.start + start, quotation.start + end));
    const differences = last.differences.map(({ pointer, quoted, stored: kept }) => ({
      kind: 'body' as const,
      pointer,
      at: shown.locate(pointer),
      quoted: stringifyJson(quoted),
      stored: kept === undefined ? undefined : { text: stringifyJson(kept), place: stored.locate(pointer) },
      firm: (tie === 'step' || tie === 'cited') && !rewritten && !stored.cut,
    }));
    const isSure = tie === 'cited' || (tie === 'step' && !rewritten);
    return {
      outcome: { result: 'different', source: stored.place.file, differences },
      rest,
      overrules: (other) => (isSure ? other?.result !== 'masked' : other?.result === 'different' && !rewritten),
    };
  }

  #mayCompare(body: Body): boolean {
    const count = (this.#comparisons.get(body) ?? 0) + 1;
    this.#comparisons.set(body, count);
    return count <= MOST_COMPARISONS;
  }
}
