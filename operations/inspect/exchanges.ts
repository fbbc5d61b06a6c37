import { isElided } from '../../evidence/quotes/loose-json.ts';
import type { Account } from '../../evidence/steps/accounts.ts';
import { formatInstant } from '../../evidence/timeline/time.ts';
import type { Body } from '../../schema/body.ts';
import { formatPointer, isJsonArray, isJsonObject, type Json, stringifyJson } from '../../schema/exact-json.ts';
import type { Exchange } from '../../schema/exchange.ts';
import { excerpt } from '../../schema/words.ts';

export interface BodyView {
  /** `unread` is binary, compressed or too large to hold. */
  readonly form: 'json' | 'text' | 'unread';
  readonly elided: boolean;
  /** A part of it was not kept. */
  readonly cut: boolean;
  /** Pointers to repeated keys. */
  readonly duplicates: readonly string[];
  /** The first values, as JSON text, each at the pointer that a `pass_when` condition would name. */
  readonly values: readonly { readonly path: string; readonly value: string }[];
  /** There are more values than those. */
  readonly more: boolean;
}

export interface ExchangeView {
  readonly step: string | null;
  readonly command: string | null;
  readonly method: string | null;
  readonly url: string | null;
  readonly status: number | null;
  readonly exit: number | null;
  readonly durationMs: number | null;
  readonly at: string | null;
  readonly headers: readonly { readonly name: string; readonly value: string }[];
  readonly body: BodyView | null;
  readonly line: number;
}

const MOST_VALUES = 30;

function* leaves(value: Json, keys: readonly (string | number)[]): Generator<BodyView['values'][number]> {
  const children = isJsonObject(value) || isJsonArray(value) ? [...value.entries()] : [];
  if (children.length === 0) yield { path: formatPointer(keys), value: excerpt(stringifyJson(value)) };
  for (const [key, child] of children) yield* leaves(child, [...keys, key]);
}

function viewBody(body: Body): BodyView {
  const { text, json, cut, documents } = body;
  const values: BodyView['values'][number][] = [];
  for (const leaf of json === undefined ? [] : leaves(json, [])) if (values.push(leaf) > MOST_VALUES) break;
  return {
    form: json !== undefined ? 'json' : text === undefined ? 'unread' : 'text',
    elided: isElided(body),
    cut,
    duplicates: documents.flatMap(({ duplicates }) => duplicates),
    values: values.slice(0, MOST_VALUES),
    more: values.length > MOST_VALUES,
  };
}

export function viewExchange(
  step: string | undefined,
  exchange: Account & Pick<Exchange, 'method' | 'url'>,
): ExchangeView {
  const { command, method, url, status, exit, durationMs, at, headers, body, place } = exchange;
  return {
    step: step ?? null,
    command: command === undefined ? null : excerpt(command, 200),
    method: method ?? null,
    url: url ?? null,
    status: status ?? null,
    exit: exit ?? null,
    durationMs: durationMs ?? null,
    at: at === undefined ? null : formatInstant(at),
    headers: headers.map(({ name, value }) => ({ name, value })),
    body: body ? viewBody(body) : null,
    line: place.line,
  };
}
