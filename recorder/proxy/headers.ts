import type { Field } from './message.ts';

/** They describe one connection, and are not passed on (RFC 9110, section 7.6.1). */
const HOP_BY_HOP = ['connection', 'keep-alive', 'te', 'transfer-encoding', 'upgrade', 'http2-settings'];
const FOR_THE_PROXY = ['proxy-connection', 'proxy-authorization', 'proxy-authenticate'];
/** In HTTP/2 the others are joined, since Node refuses to repeat many of them. */
const REPEATED = new Set(['set-cookie', 'www-authenticate']);

/** Reads Node's flat list of names and values, less the pseudo-headers of HTTP/2. */
export const fieldsOf = (raw: readonly string[]): Field[] =>
  raw.flatMap((name, at) => (at % 2 === 0 && !name.startsWith(':') ? [{ name, value: raw[at + 1] ?? '' }] : []));

/** `name` is in lower case, here and below. */
export const valuesOf = (fields: readonly Field[], name: string): string[] =>
  fields.filter((field) => field.name.toLowerCase() === name).map(({ value }) => value);

/** The items of a header that is a list, in lower case. */
export const itemsOf = (fields: readonly Field[], name: string): string[] =>
  valuesOf(fields, name)
    .flatMap((value) => value.split(','))
    .map((item) => item.trim().toLowerCase())
    .filter(Boolean);

export const without = (fields: readonly Field[], ...names: string[]): Field[] =>
  fields.filter(({ name }) => !names.includes(name.toLowerCase()));

/**
 * Those that the other end is to see. A length that came with a transfer coding was not obeyed (RFC 9112, section 6.3),
 * and so is not passed on.
 */
export function endToEnd(fields: readonly Field[]): Field[] {
  const overruled = valuesOf(fields, 'transfer-encoding').length > 0 ? ['content-length'] : [];
  return without(fields, ...HOP_BY_HOP, ...FOR_THE_PROXY, ...itemsOf(fields, 'connection'), ...overruled);
}

export const withoutProxyHeaders = (fields: readonly Field[]): Field[] => without(fields, ...FOR_THE_PROXY);

export const pairsOf = (fields: readonly Field[]): [string, string][] => fields.map(({ name, value }) => [name, value]);

export function forHttp2(fields: readonly Field[]): Record<string, string | string[]> {
  const names = new Set(fields.map(({ name }) => name.toLowerCase()));
  const merged = (name: string, values: string[]) =>
    REPEATED.has(name) ? values : values.join(name === 'cookie' ? '; ' : ', ');
  return Object.fromEntries([...names].map((name) => [name, merged(name, valuesOf(fields, name))]));
}

export const WEBSOCKET_HEADERS: readonly Field[] = [
  { name: 'Connection', value: 'Upgrade' },
  { name: 'Upgrade', value: 'websocket' },
];

/** The head of an HTTP/1.1 message, for a socket that Node's server has handed over. */
export const headOf = (line: string, fields: readonly Field[] = []): Buffer =>
  Buffer.from([line, ...fields.map(({ name, value }) => `${name}: ${value}`), '', ''].join('\r\n'), 'latin1');
