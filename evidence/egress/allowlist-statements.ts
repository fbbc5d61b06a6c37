// Every place where a transcript says what the proxy would let through. docs/egress.md states these rules.
import { LIMITS } from '../../schema/limits.ts';
import type { Place } from '../../schema/text.ts';
import { ALLOWLIST, lifetimeIn, lifetimeRows } from '../timeline/lifetimes.ts';
import type { Table } from '../transcript/blocks.ts';
import { rowsAbout } from '../transcript/header.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { type HostList, readHostList, UNREAD } from './host-list.ts';
import { findHosts, firstHostAt, hostsAlone } from './hosts.ts';
import { lifetimeOf, ownSentences, type Sentence } from './prose.ts';

export interface AllowlistStatement extends HostList {
  readonly place: Place;
  readonly lifetime: string | undefined;
  /** It stands under a label or in a table, and not in the middle of a sentence. */
  readonly formal: boolean;
}

/** `at` is an index into the transcript's text. */
type Found = Pick<AllowlistStatement, 'lifetime' | 'formal'> & { list: HostList | undefined; at: number };

const KEYWORD = new RegExp(String.raw`\b(?:${ALLOWLIST})\b`, 'i');
const RESTRICTION =
  /(?:could|can) (?:reach only|only reach)|(?:proxy|sandbox) allowed only|egress(?= (?:was|is) (?:limi|restric)ted)/;
const SMALL_WORD = String.raw`\([^()]{0,80}\)|\d{1,3}|for|in|of|during|this|the|first|second|third|run|lifetime|probe|sandbox|was|is|were|are|had|held|contain(?:ed|s)|consist(?:ed|s)|set|(?:limi|restric)ted|to|exactly|only|just|as follows|one|two|three|four|hosts?|entries`;
/** The word, with only small words between it and a colon, the end, or a host. */
const LABEL = new RegExp(
  String.raw`(?:${KEYWORD.source}|${RESTRICTION.source})(?<words>(?:,? (?:${SMALL_WORD})){0,9})(?:(?<colon> ?[:=]| [—–]|$)|(?<!listed)(?= \x60| [\w*-]{1,63}\.\w))`,
  'i',
);
/** What may come just before the word, if the list is the sandbox's own and not, say, the target's IP allowlist. */
const OURS =
  /(?:^|[^\w\s'’]|\d|\b(?:the|an?|our|this|only|were|egress|(?:tiny)?proxy|squid|sandbox|network|host|run|initial|final|new|first|second|third|effective|full)(?:['’]s)?)\s*$/i;
const NOT_OURS =
  /\b(?:not|off|outside|from|to|by|against|missing|would|should|could|if|next|their|its|IP)\b[^.:]{0,20}$/i;
const ADDITION =
  /\badded\b.{0,400}\bto the (?:egress )?allow|list was (?:\w+ )?(?:widen|extend|expand)ed|\b(?:was|were|we|I|then|later) (?:\w+ )?allow-?listed|\b(?:was|were) on the allow|\balso (?:allow|permit)/i;
const SUPPOSED = /\b(?:not|never|if|would|should|could)\b/i;
/** A label whose first host is further off than this opens a remark, more likely than a list. */
const NEAREST_HOST = 30;

const firstSentence = (text: string): string => text.split(/\.\s/, 1)[0] ?? '';

/** A row gives a lifetime, or else its first cell with a host. A column headed by the word holds hosts, or yes and no. */
function inTable(table: Table, labelled: boolean): Found[] {
  const lifetimes = lifetimeRows(table).flatMap(({ name, allowlist }) => {
    const list = readHostList(allowlist?.shown ?? '', { signed: true }) ?? UNREAD;
    return allowlist ? [{ list, at: allowlist.start, lifetime: name, formal: true }] : [];
  });
  const column = table.head.findIndex(({ plain }) => KEYWORD.test(plain) || /^allowed\??$/i.test(plain));
  if (lifetimes.length > 0 || (column < 0 && !labelled)) return lifetimes;
  const cells = table.rows.slice(0, 1000).map((row) => {
    const own = row[column]?.shown;
    if (own !== undefined && !/^(?:yes|y|true|✓|✔|✅)(?![a-z])/i.test(own)) return own;
    return row.find(({ shown }) => firstHostAt(shown) < 2)?.shown;
  });
  return [{ list: readHostList(cells.join('; ')), at: table.start, lifetime: lifetimeOf(table), formal: true }];
}

/** What follows a label whose sentence ends in a colon, or with the label: a table, a fence, or a list with hosts or a lifetime to an item. */
function* below({ following, depth }: Sentence, label: Found, opening: string): Generator<Found> {
  const parts = following();
  const items = opening ? [opening] : [];
  for (const part of parts) {
    if (part === parts[0] && part.kind === 'table') yield* inTable(part, true);
    if (part === parts[0] && part.kind === 'fence' && part.language !== 'untrusted-content')
      items.push(hostsAlone(part.text));
    if (part.kind !== 'paragraph') break;
    const opensWithHost = firstHostAt(part.shown) < 2;
    if (
      part.depth <= depth &&
      !(part === parts[0] ? opensWithHost || part.shown.endsWith(':') : opensWithHost && part.depth > 0)
    )
      break;
    const [name = '', rest = ''] = firstSentence(part.shown).split(/\s[—–]|:\s(.*)/s);
    if (lifetimeIn(name) && !opensWithHost) yield { ...label, list: readHostList(rest), lifetime: lifetimeIn(name) };
    else items.push(opensWithHost ? name : firstSentence(part.shown));
  }
  yield { ...label, list: readHostList(items.join('; ')) };
}

function inSentence(sentence: Sentence): Iterable<Found> {
  const { text, start, next, heading } = sentence;
  const label = LABEL.exec(text);
  const before = text.slice(0, label?.index).slice(-60);
  if (!label || NOT_OURS.test(before) || !(OURS.test(before) || heading || /^[A-Z]/.test(label[0]))) {
    const clause = text.split(/; |,? but /).find((one) => ADDITION.test(one) && !SUPPOSED.test(one)) ?? '';
    const added = findHosts(clause).filter(({ page }) => !page);
    const list = { added, removed: [], delta: !/^only\b/i.test(clause), open: false };
    return added.length > 0 ? [{ list, at: start, lifetime: lifetimeIn(text), formal: false }] : [];
  }
  const sequel = /^(?:Also|Plus|And):? `/.test(next) ? `, ${firstSentence(next)}` : '';
  const rest = text.slice(label.index + label[0].length) + sequel;
  const labelled = label.groups?.colon !== undefined || (label.groups?.words === '' && KEYWORD.test(label[0]));
  const list = readHostList(rest);
  const statement = {
    list: list && { ...list, nearby: LABEL.test(next) ? [] : readHostList(next)?.added },
    at: start + label.index,
    lifetime: lifetimeIn(before.slice(-30) + label[0]) ?? lifetimeOf(sentence, text),
    formal:
      labelled && (rest.length <= NEAREST_HOST || firstHostAt(rest) <= NEAREST_HOST || findHosts(rest).length === 0),
  };
  return rest === '' || rest.endsWith(':') ? below(sentence, statement, rest) : [statement];
}

/** In the order of the transcript. */
export function readAllowlistStatements(transcript: Transcript): AllowlistStatement[] {
  const found = transcript.blocks.flatMap((block) =>
    block.kind === 'table' ? inTable(block, false).filter(({ list }) => list) : [],
  );
  // A header may stand in front matter, a fence or a blockquote, where nothing else is read as the author's word.
  for (const { cell, at } of rowsAbout('allowlist', transcript.header).filter(({ aside }) => aside))
    found.push({ list: readHostList(cell.shown), at, lifetime: undefined, formal: false });
  for (const sentence of ownSentences(transcript, /allow|white|permit|only|egress/i)) {
    for (const one of inSentence(sentence)) if (one.list) found.push(one);
    if (found.length >= 2 * LIMITS.lifetimes) break;
  }
  const kept = found.filter(({ list }) => list).sort((a, b) => a.at - b.at);
  return kept
    .slice(0, 2 * LIMITS.lifetimes)
    .map(({ list = UNREAD, at, ...rest }) => ({ ...list, ...rest, place: transcript.file.place(at) }));
}
