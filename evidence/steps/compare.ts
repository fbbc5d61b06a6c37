// Holds a quoted JSON body against a stored one. Only what the quote shows is compared.

import type { Body } from '../../schema/body.ts';
import {
  equalJson,
  formatPointer,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonDocument,
  parseJson,
  parsePointer,
} from '../../schema/exact-json.ts';
import type { QuotedBody } from './accounts.ts';
import { showsPartOf, textsAgree } from './match.ts';

interface Difference {
  /** Into the quote. */
  readonly pointer: string;
  readonly quoted: Json;
  readonly stored: Json | undefined;
}

type Comparison =
  | { readonly result: 'same' }
  /** `firm` is false if the quote could be an honest rewriting of the body. */
  | { readonly result: 'different'; readonly differences: readonly Difference[]; readonly firm: boolean }
  | { readonly result: 'unchecked'; readonly reason: string };

const MOST_DIFFERENCES = 10;
/** Characters and values looked at in one comparison, so that no pair of bodies takes quadratic time. */
const MOST_WORK = 50e6;
const LARGE_BODY = 4096;

class Comparer {
  readonly #gaps: JsonDocument['gaps'];
  readonly #excerpt: boolean;
  work = 0;

  constructor({ gaps }: JsonDocument, excerpt: boolean) {
    this.#gaps = gaps;
    this.#excerpt = excerpt;
  }

  agree(quoted: Json, stored: Json | undefined): boolean {
    return this.differences(quoted, stored, []).next().done === true;
  }

  *differences(quoted: Json, stored: Json | undefined, path: readonly (string | number)[]): Generator<Difference> {
    this.work += 5;
    if (this.work > MOST_WORK) return;
    const partial = this.#excerpt || this.#gaps.has(quoted);
    if (isJsonObject(quoted) && isJsonObject(stored) && (partial || quoted.size > 0 || stored.size === 0)) {
      for (const [key, member] of quoted) {
        const kept = stored.has(key) ? stored.get(key) : this.#underMaskedKey(key, member, stored);
        yield* this.differences(member, kept, [...path, key]);
      }
    } else if (isJsonArray(quoted) && isJsonArray(stored) && (partial || quoted.length === stored.length)) {
      let next = 0;
      for (const [index, item] of quoted.entries()) {
        // Of a list with items left out, those shown need only come in order.
        let at = next;
        while (partial && at < stored.length && !this.agree(item, stored[at])) at++;
        if (!partial || at >= stored.length) yield* this.differences(item, stored[next], [...path, index]);
        next = (at < stored.length ? at : next) + 1;
      }
    } else if (!this.#sameValue(quoted, stored)) {
      yield { pointer: formatPointer(path), quoted, stored };
    }
  }

  /** A key may be masked or shortened as a value is. */
  #underMaskedKey(key: string, member: Json, stored: ReadonlyMap<string, Json>): Json | undefined {
    for (const [name, kept] of stored) {
      this.work += 50;
      if (this.work > MOST_WORK || (this.#sameValue(key, name) && this.agree(member, kept))) return kept;
    }
    return undefined;
  }

  #sameValue(quoted: Json, stored: Json | undefined): boolean {
    if (typeof quoted !== 'string' || typeof stored !== 'string') return equalJson(quoted, stored);
    this.work += quoted.length + stored.length;
    return textsAgree(quoted, stored);
  }
}

/** The values within `root`, itself first, that have the quote's shape: each of its keys, or else being a list. */
function* partsLike(quoted: Json, root: Json): Generator<Json> {
  const hasKeys = (object: ReadonlyMap<string, Json>, keys: ReadonlyMap<string, Json>) =>
    object.size >= keys.size && [...keys.keys()].every((key) => object.has(key));
  if (isJsonObject(quoted) ? isJsonObject(root) && hasKeys(root, quoted) : isJsonArray(root)) yield root;
  if (isJsonObject(root) || isJsonArray(root)) for (const child of root.values()) yield* partsLike(quoted, child);
}

const sizeOf = (value: Json): number => (isJsonObject(value) ? value.size : isJsonArray(value) ? value.length : 0);

function take<T>(items: Iterable<T>, most: number): T[] {
  const taken: T[] = [];
  for (const item of items) if (taken.push(item) === most) break;
  return taken;
}

/** Which of two equal keys a client read is unknown, so nothing at or under one is held against the quote. */
function withDuplicates(comparison: Comparison, documents: readonly JsonDocument[]): Comparison {
  const repeated = documents.flatMap(({ duplicates }) => duplicates);
  if (repeated.length === 0) return comparison;
  const keys = repeated.map((pointer) => pointer.slice(pointer.lastIndexOf('/')));
  const clear = ({ pointer }: Difference) => !keys.some((key) => `${pointer}/`.includes(`${key}/`));
  const differences = comparison.result === 'different' ? comparison.differences.filter(clear) : [];
  if (comparison.result === 'different' && differences.length > 0) return { ...comparison, differences };
  return { result: 'unchecked', reason: `the key at ${repeated[0]} is repeated, and parsers differ on which counts` };
}

function compareDocuments(
  quote: JsonDocument,
  stored: readonly JsonDocument[],
  { excerpt, processed }: QuotedBody,
): Comparison {
  const { value } = quote;
  const comparer = new Comparer(quote, excerpt);
  const roots = stored.map((document) => document.value);
  const parts = roots.flatMap((root) => take(partsLike(value, root), 100_000));
  const [closest] = parts;
  // Where the body itself has every member shown, a quote is of the body, unless it is plainly the whole of some part.
  const ofRoot = !excerpt && closest !== undefined && roots.includes(closest);
  const meant = (part: Json) => !ofRoot || (sizeOf(part) === sizeOf(value) && !quote.gaps.has(value));
  const same = [...roots, ...parts.filter(meant)].some((part) => comparer.agree(value, part));
  const differences = same ? [] : take(comparer.differences(value, closest ?? roots[0], []), MOST_DIFFERENCES);
  // An excerpt may gather members from several depths, but each must be somewhere in the body.
  const anywhere = ({ pointer, quoted }: Difference) => {
    const member = new Map([[parsePointer(pointer)?.at(-1) ?? '', quoted]]);
    return roots.some((root) => take(partsLike(member, root), 100_000).some((part) => comparer.agree(member, part)));
  };
  const firm = !excerpt || closest !== undefined || (!processed && isJsonObject(value) && !differences.every(anywhere));
  if (comparer.work > MOST_WORK) return { result: 'unchecked', reason: 'the bodies are too large to compare' };
  return same ? { result: 'same' } : { result: 'different', differences, firm };
}

/** Settles the usual case, a short quote that is true of a long body, without parsing the rest of the body. */
function agreesAtAGlance(quote: JsonDocument, quoteText: string, text: string): boolean {
  if (quote.duplicates.length > 0) return false;
  // `[…]` stands for any body, and not only for a list.
  if (quoteText === text.trim() || /^\[\s?(?:…|\.{3})\s?\]$/.test(quoteText)) return true;
  // An object quoted as empty is a claim about the very members that would be passed over.
  if (text.length < LARGE_BODY || /\{\s*\}/.test(quoteText)) return false;
  const glance = parseJson(text, { only: quote.value });
  const comparer = new Comparer(quote, false);
  return glance?.duplicates.length === 0 && comparer.agree(quote.value, glance.value) && comparer.work <= MOST_WORK;
}

/** Why a stored body gives no text. */
export function whyUnread({ whole, place }: Body): string {
  if (whole && whole.state !== 'intact') return `${place.file} is ${whole.state}`;
  return `${place.file} is ${whole && !whole.bytes ? 'too large to compare' : 'binary or compressed'}`;
}

export function compareBodies(quoted: QuotedBody, stored: Body): Comparison {
  const { body, excerpt } = quoted;
  const [quoteText = '', text] = [body.text, stored.text];
  if (text === undefined) return { result: 'unchecked', reason: whyUnread(stored) };
  const [quote] = body.documents;
  if (quote && agreesAtAGlance(quote, quoteText, text)) return { result: 'same' };
  const startsAsJson = /^\s*[{[]/.test(text);
  const bare = (words: string) => words.replace(/\s+/g, '');
  const asJson = quote && startsAsJson && stored.documents.length === 1;
  if (!asJson && showsPartOf(bare(quoteText), bare(text))) return { result: 'same' };
  if (quote && stored.documents.length > 0) {
    return withDuplicates(compareDocuments(quote, stored.documents, quoted), [quote, ...stored.documents]);
  }
  if (!quote) return { result: 'unchecked', reason: 'the quote does not read as JSON' };
  if (startsAsJson) {
    return {
      result: 'unchecked',
      reason: `${stored.place.file} is not valid JSON, or passes a limit on nesting or values`,
    };
  }
  return { result: 'different', differences: [{ pointer: '', quoted: quote.value, stored: text }], firm: !excerpt };
}
