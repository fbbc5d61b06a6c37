// The words that follow "Allowlist:", or fill such a cell: hosts, with remarks, or a change to an earlier list.
import type { Endpoint } from '../proxy/endpoint.ts';
import { lifetimeIn } from '../timeline/lifetimes.ts';
import { findHosts, type HostMention } from './hosts.ts';

export interface HostList {
  readonly added: readonly Endpoint[];
  readonly removed: readonly Endpoint[];
  /** It changes an earlier list: that of the lifetime `base`, or else the one before. */
  readonly delta: boolean;
  readonly base?: string | undefined;
  /** It says that there are hosts which it does not name. */
  readonly open: boolean;
  /** Hosts that the next sentence names and does not deny. The author may have meant them as part of the list. */
  readonly nearby?: readonly Endpoint[] | undefined;
}

/** A lifetime whose cell names no host still exists, and may have allowed any host. */
export const UNREAD: HostList = { added: [], removed: [], delta: true, open: true };

const LONGEST_LIST = 8000;
const EMPTY = /^[\s*_(`]{0,9}(?:none|nothing|empty|no hosts?)\b/i;
const SAME = /^[\s*_(]{0,9}(?:same|unchanged|ditto|no change|as (?:above|before|in|for|run)|(?:run|lifetime) ?\d)/i;
const PLUS = /(?:\+|\b(?:plus|add(?:ed|ing)?))[\s:*`]{0,9}$/i;
const MINUS = /(?:−|(?<![^\s,;`])[-–]|\b(?:minus|less|without|drop(?:ped)?|removed?))[\s:*`]{0,9}$/i;
const DENIAL = /\b(?:not|never|no|except|excluding|unlike|instead of|rather than|blocked|refused|filtered|denied)\b/i;
const DENIED_AFTER =
  /^[\s*`]{0,9}\(?(?:(?:was|is|were|are|stayed|stays|remained) )?(?:\w+ly )?\**(?:not|never|dropped|removed|blocked|refused|filtered|denied|left o\w\w|off)\b(?![*:]{0,3} (?:`|[\w-]{1,63}\.\w))/i;
/** Words that leave a list open: some only before its last host, since "`a`; all others are refused" closes it. */
const EXAMPLES = /\b(?:(?<!no )others|among|including|such as|the target(?: \w{1,9}){0,2}(?:,? (?:and|plus)|,))(?!\w)/i;
const AND_MORE =
  /\b(?:etc|(?:and|plus|among|some|few|several) others|the (?:usual|defaults?)|(?:and|plus) the target|\d+ more)\b|\+ others|…|\.\.\./i;
/** A capital after a host, with no comma between, starts the next paragraph of a flattened text. */
const NEW_PARAGRAPH = /^[`*]{0,3}\s+\**[A-Z][a-z]/;
const SUBDOMAINS = /^[\s*`,(]{0,9}(?:and|with|plus|including|incl\.) (?:all |any |its |of ){0,3}sub-?domains?\b/i;
const JOINED = /^(?:[\s,;·`*/&]|\b(?:and|or|nor)\b|<br ?\/?>)*$/i;

/** Blanks out each bracket that follows a host, unless it adds to the list: "`a` (plus `b`)". */
const withoutRemarks = (text: string): string =>
  text.replace(/(?<=(?:`|\w\.[a-z]{2,24}|:\d{1,5})\s{0,9})\((?!\+|plus|and|also)[^()]{0,400}\)/gi, (remark) =>
    ' '.repeat(remark.length),
  );

/** `signed` is for a table's cell, where a leading dash takes a host away and is no bullet. */
export function readHostList(words: string, { signed = false } = {}): HostList | undefined {
  const written = words.slice(0, LONGEST_LIST);
  if (EMPTY.test(written)) return { added: [], removed: [], delta: false, open: false };
  const text = withoutRemarks(written);
  const [added, removed]: [HostMention[], HostMention[]] = [[], []];
  let list: HostMention[] | undefined = added;
  let [delta, vague, end] = [SAME.test(written), false, 0];
  for (const host of findHosts(text, { shortNames: true })) {
    const gap = text.slice(end, host.start);
    if (end > 0 && NEW_PARAGRAPH.test(gap)) break;
    const minus = MINUS.test(gap.slice(-20)) && (signed || delta || /[−a-z]/i.test(gap.slice(-9)));
    const plus = PLUS.test(gap.slice(-20));
    delta ||= end === 0 && (minus || plus);
    // Hosts that are joined only by commas are added or removed together with the first.
    if (minus || plus) list = minus ? removed : added;
    else if (!JOINED.test(gap)) list = DENIAL.test(gap.split(/[,;]/).at(-1) ?? '') ? undefined : added;
    // "The same, except `a`" does not say whether the host was added or removed.
    vague ||= delta && !list;
    end = host.end;
    const after = written.slice(end, end + 120);
    (DENIED_AFTER.test(after) && !NEW_PARAGRAPH.test(after) ? removed : list)?.push(
      SUBDOMAINS.test(after) ? { ...host, host: host.host.replace(/^\*?\.?/, '.') } : host,
    );
  }
  if (!delta && added.length === 0) return undefined;
  const endpoints = (hosts: HostMention[]) => hosts.map(({ host, port }) => ({ host, port }));
  const base = SAME.test(written) ? lifetimeIn(written.slice(0, 40)) : undefined;
  const open = vague || EXAMPLES.test(text.slice(0, end)) || AND_MORE.test(text.slice(0, end + 30));
  return { added: endpoints(added), removed: endpoints(removed), delta, base, open };
}
