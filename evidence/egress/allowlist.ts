import type { EntryFile } from '../../rubric/entry.ts';
import type { Place } from '../../schema/text.ts';
import { type Endpoint, formatEndpoint, parseEndpoint } from '../proxy/endpoint.ts';
import type { HostList } from './host-list.ts';

export interface Allowlist {
  /** Each spelt as `formatEndpoint` does. One with no port allows every port. */
  readonly entries: ReadonlySet<string>;
  /** It says that there are hosts which it does not name. */
  readonly open: boolean;
  /** Hosts that are named just after it, and so may be meant as part of it. */
  readonly nearby: readonly string[];
  readonly place: Place;
}

/** Applies a list of hosts to the allowlist before it, if it is a change to one. */
export function toAllowlist(list: HostList, place: Place, before: Allowlist | undefined): Allowlist {
  const base = list.delta ? before : undefined;
  const entries = new Set([...(base?.entries ?? []), ...list.added.map(formatEndpoint)]);
  for (const endpoint of list.removed) entries.delete(formatEndpoint(endpoint));
  const nearby = [...(base?.nearby ?? []), ...(list.nearby ?? []).map(({ host }) => host)];
  return { entries, open: list.open || (list.delta && (base?.open ?? true)), nearby, place };
}

export function entryAllowlist(entry: EntryFile | undefined): Allowlist | undefined {
  const written = entry?.value.egress?.allowlist;
  if (!entry || !written) return undefined;
  const added = written.flatMap((text) => parseEndpoint(text.trim().replace(/^https?:\/\//i, '')) ?? []);
  return toAllowlist({ added, removed: [], delta: false, open: false }, entry.place('egress', 'allowlist'), undefined);
}

export const sameEntries = (a: ReadonlySet<string>, b: ReadonlySet<string>): boolean =>
  a.size === b.size && [...a].every((entry) => b.has(entry));

/** A host stands for no other, its subdomains included, unless it is written as `*.name` or, as squid has it, `.name`. */
function spellings(host: string): string[] {
  const parents = [...host.matchAll(/\./g)].map(({ index }) => host.slice(index));
  return [host, `.${host}`, ...parents.flatMap((parent) => [parent, `*${parent}`])];
}

export const permits = ({ entries }: Allowlist, { host, port }: Endpoint): boolean =>
  spellings(host).some((name) => entries.has(name) || entries.has(formatEndpoint({ host: name, port })));

/** Whether some port of the host is allowed. */
export const namesHost = (allowlist: Allowlist, host: string): boolean =>
  [...allowlist.entries].some((entry) => permits(allowlist, { host, port: parseEndpoint(entry)?.port }));
