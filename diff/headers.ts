import { append } from '../evidence/groups.ts';
import type { Account } from '../evidence/steps/accounts.ts';
import { union } from './collector.ts';
import type { NoiseRule, Sides } from './model.ts';
import { Position } from './position.ts';
import type { Comparer, Difference } from './values.ts';

type Headers = Account['headers'];

/** Headers that tell how a response travelled and not what it says. Framing, such as the length, follows from the body. */
const TRANSPORT = [
  /^(?:content-length|transfer-encoding|connection|keep-alive)$/,
  /^(?:age|via|x-timer|x-varnish)$|^x-cache(?:-|$)|(?:^|-)cache(?:-status|-hits)?$|-(?:pop|sampled)$/,
  /^x-(?:served-by|backend|server|node|pod|instance|host)(?:-?name)?$/,
];

/** Headers that hold a set, which some servers list in a new order each time. */
const SET = /^(?:allow|vary|cache-control|access-control-.*)$/;
const sorted = (list: string) =>
  list
    .split(',')
    .map((item) => item.trim())
    .sort()
    .join();

/** Each header's values by name. A cookie counts as a header of its own, since their order means nothing. */
function byName(headers: Headers): Map<string, string[]> {
  const values = new Map<string, string[]>();
  for (const { name, value } of headers) {
    const key = name === 'set-cookie' ? `${name} ${value.split('=', 1)[0]}` : name;
    append(values, key, value);
  }
  return values;
}

/** A cookie's value and expiry are noise. Its other attributes, such as Secure, are flags. */
const attributesOf = (cookie: string): string =>
  cookie
    .toLowerCase()
    .split(';')
    .slice(1)
    .map((attribute) => attribute.trim().replace(/^expires=.*/, 'expires'))
    .sort()
    .join('; ');

function headerRule(comparer: Comparer, name: string, from?: string, to?: string): NoiseRule | undefined {
  if (TRANSPORT.some((pattern) => pattern.test(name))) return 'transport';
  if (from === undefined || to === undefined) return undefined;
  if (name === 'server-timing') return 'latency';
  if (SET.test(name) && sorted(from) === sorted(to)) return 'transport';
  if (name !== 'set-cookie') return comparer.differences(from, to, Position.header(name))[0]?.rule;
  return comparer.distance(attributesOf(from), attributesOf(to), Position.ROOT) === 0 ? 'cookie' : undefined;
}

/** A side that is `selected` is a transcript's choice of headers, so what it lacks is unknown. */
export function headerDifferences(comparer: Comparer, headers: Sides<Headers>, selected: Sides<boolean>): Difference[] {
  const [a, b] = [byName(headers.from), byName(headers.to)];
  return union(a.keys(), b.keys()).flatMap((key) => {
    const [name = key] = key.split(' ', 1);
    const [from, to] = [a, b].map((side) => side.get(key)?.join(', '));
    if (from === to || (from === undefined && selected.from) || (to === undefined && selected.to)) return [];
    return comparer.judge({ at: Position.header(name), from, to, rule: headerRule(comparer, name, from, to) });
  });
}
