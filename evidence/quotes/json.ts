// Compares a quoted JSON body with a stored one. Only what the quote shows is compared.

import type { Body } from '../../schema/body.ts';
import {
  formatPointer,
  isJsonArray,
  isJsonObject,
  type Json,
  type JsonDocument,
  parseJson,
  stringifyJson,
} from '../../schema/exact-json.ts';
import { take } from '../groups.ts';
import { valuesAgree } from './json-values.ts';
import type { LooseDocument } from './loose-json.ts';

interface Difference {
  /** Into the quote. */
  readonly pointer: string;
  readonly quoted: Json;
  readonly stored: Json | undefined;
}

type Comparison =
  | { readonly result: 'same' }
  | { readonly result: 'different'; readonly differences: readonly Difference[] }
  /** No part of the body has the quote's shape, or the two are too large: only their words can be compared. */
  | { readonly result: 'unlike' }
  | { readonly result: 'unread'; readonly reason: string };

interface Rules {
  /** The quote may be of any part of the body, and leave out anything. */
  readonly excerpt: boolean;
  /** A list must be shown in its order, and whole unless it has a gap. */
  readonly exactLists: boolean;
}

const MOST_DIFFERENCES = 10;
/** Characters and values looked at in one comparison, so that no pair of bodies takes quadratic time. */
const MOST_WORK = 50e6;
const LARGE_BODY = 4096;

class Comparer {
  readonly #gaps: LooseDocument['gaps'];
  readonly #rules: Rules;
  work = 0;

  constructor({ gaps }: LooseDocument, rules: Rules) {
    this.#gaps = gaps;
    this.#rules = rules;
  }

  agree(quoted: Json, stored: Json | undefined): boolean {
    return this.differences(quoted, stored, []).next().done === true;
  }

  *differences(quoted: Json, stored: Json | undefined, path: readonly (string | number)[]): Generator<Difference> {
    this.work += 5;
    if (this.work > MOST_WORK) return;
    const { excerpt, exactLists } = this.#rules;
    // Shown as empty, with no gap, a list or an object is said to be empty.
    const partial = this.#gaps.has(quoted) || (sizeOf(quoted) > 0 && (excerpt || !exactLists));
    if (isJsonObject(quoted) && isJsonObject(stored) && (partial || quoted.size > 0 || stored.size === 0)) {
      for (const [key, member] of quoted) {
        const kept = stored.has(key) ? stored.get(key) : this.#underMaskedKey(key, member, stored);
        yield* this.differences(member, kept, [...path, key]);
      }
    } else if (isJsonArray(quoted) && isJsonArray(stored) && (partial || quoted.length === stored.length)) {
      let next = 0;
      for (const [index, item] of quoted.entries()) {
        // Of a list with items left out, each one shown is sought from where the last was found.
        let at = next;
        while (partial && at < stored.length && !this.agree(item, stored[at])) at++;
        if (at >= stored.length && !exactLists && stored.some((one) => this.agree(item, one))) continue;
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
    if (typeof quoted === 'string' && typeof stored === 'string') this.work += quoted.length + stored.length;
    return valuesAgree(quoted, stored);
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

/** Which of two equal keys a client read is unknown, so nothing at or under one is compared with the quote. */
function withDuplicates(comparison: Comparison, documents: readonly JsonDocument[]): Comparison {
  const repeated = documents.flatMap(({ duplicates }) => duplicates);
  if (repeated.length === 0 || comparison.result === 'unlike') return comparison;
  const keys = repeated.map((pointer) => pointer.slice(pointer.lastIndexOf('/')));
  const clear = ({ pointer }: Difference) => !keys.some((key) => `${pointer}/`.includes(`${key}/`));
  const differences = comparison.result === 'different' ? comparison.differences.filter(clear) : [];
  if (comparison.result === 'different' && differences.length > 0) return { ...comparison, differences };
  return { result: 'unread', reason: `the key at ${repeated[0]} is repeated, and parsers differ on which counts` };
}

function compareDocuments(quote: LooseDocument, stored: readonly JsonDocument[], rules: Rules): Comparison {
  const { value } = quote;
  const comparer = new Comparer(quote, rules);
  const roots = stored.map((document) => document.value);
  const parts = roots.flatMap((root) => take(partsLike(value, root), 100_000));
  const [closest] = parts;
  // Where the body itself has every member shown, a quote is of the body, unless it is exactly some inner object.
  const ofRoot = !rules.excerpt && closest !== undefined && roots.includes(closest);
  const meant = (part: Json) => !ofRoot || (sizeOf(part) === sizeOf(value) && !quote.gaps.has(value));
  if ([...roots, ...parts.filter(meant)].some((part) => comparer.agree(value, part))) {
    return { result: comparer.work > MOST_WORK ? 'unlike' : 'same' };
  }
  // Of a stream or a list, the record that is most like the quote is the one to show.
  const candidates = parts.slice(0, 1000).map((part) => take(comparer.differences(value, part, []), MOST_DIFFERENCES));
  const [differences] = (
    ofRoot && roots.length === 1 ? candidates : candidates.sort((a, b) => a.length - b.length)
  ).filter((some) => some.length > 0);
  return differences && comparer.work <= MOST_WORK ? { result: 'different', differences } : { result: 'unlike' };
}

/** Settles the usual case, a short quote that is true of a long body, without parsing the rest of the body. */
function agreesWithoutFullParse(quote: LooseDocument, text: string, rules: Rules): boolean {
  // An object quoted as empty is a claim about the very members that would be passed over.
  if (quote.duplicates.length > 0 || text.length < LARGE_BODY || stringifyJson(quote.value).includes('{}'))
    return false;
  const partial = parseJson(text, { only: quote.value });
  const comparer = new Comparer(quote, rules);
  return partial?.duplicates.length === 0 && comparer.agree(quote.value, partial.value) && comparer.work <= MOST_WORK;
}

export function compareJson(quote: LooseDocument, stored: Body, rules: Rules): Comparison {
  // `[…]` stands for any body, and not only for a list.
  if (quote.gaps.has(quote.value) && sizeOf(quote.value) === 0) return { result: 'unlike' };
  const isWhole = quote.gaps.size === 0 && quote.duplicates.length === 0 && sizeOf(quote.value) > 0;
  if (isWhole && stored.text?.includes(stringifyJson(quote.value))) return { result: 'same' };
  if (agreesWithoutFullParse(quote, stored.text ?? '', rules)) return { result: 'same' };
  return withDuplicates(compareDocuments(quote, stored.documents, rules), [quote, ...stored.documents]);
}
