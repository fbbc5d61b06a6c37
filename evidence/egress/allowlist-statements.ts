// Every place where a transcript says what the proxy would let through.
import { LIMITS } from '../../schema/limits.ts';
import type { Place } from '../../schema/text.ts';
import { ALLOWLIST, lifetimeIn, lifetimeNamed, lifetimeRows } from '../timeline/lifetimes.ts';
import type { Block, Cell, Fence, Span, Table } from '../transcript/blocks.ts';
import { labelOf } from '../transcript/header.ts';
import { plainText } from '../transcript/read-blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { type HostList, readHostList } from './host-list.ts';
import { findHosts, lastSentence, leadIn, lifetimeOf, sentences } from './prose.ts';

export interface Statement extends HostList {
  readonly place: Place;
  readonly lifetime: string | undefined;
  /** Set out under a label or in a table, and not said in passing. */
  readonly formal: boolean;
}

interface Found {
  readonly list: HostList | undefined;
  readonly at: number;
  readonly lifetime?: string | undefined;
  readonly formal?: boolean;
}

const KEYWORD = new RegExp(String.raw`\b(?:${ALLOWLIST})\b`, 'i');
const REMARK = String.raw`[*_]{0,3}(?:\s{1,3}\([^()]{0,80}\)|,?\s(?:for|in|of|during)?\s?(?:th(?:is|e)\s)?(?:\w{5,7}\s)?(?:run|lifetime|probe|sandbox)(?:\s?\d{1,3})?)?[*_]{0,3}`;
const VERB = String.raw`\s(?:was|is|were|are|held|contain(?:ed|s)|consist(?:ed|s)\sof|of)(?:\s(?:exactly|only|just|(?:set|limited)\sto))?:?(?=\s{1,9}[*\x60]{0,3}[\w*[-]{1,63}[.:\x60])`;
const LABEL = new RegExp(
  String.raw`\b(?:${ALLOWLIST})\b${REMARK}(?:(?<colon>\s?[:=]|\s[—–]|(?=\s{1,9}(?:[-*]\s{1,3})?\x60)|\s(?:was|is|were|are):)|${VERB})[*_]{0,3}(?=\s|\x60|$)`,
  'i',
);
/** What may come just before the word, if the list is the sandbox's own and not, say, the target's IP allowlist. */
const OURS =
  /(?:^|[^\w\s'’]|\d|\b(?:the|an?|our|this|egress|proxy|tinyproxy|squid|sandbox|network|host|run|initial|final|new|first|second|third|effective|full)(?:['’]s)?)\s*$/i;
const NOT_A_LIST =
  /\b(?:not|off|outside|from|to|by|against|missing|would|should|could|if|next|their|its|IP)\b[^.:]{0,20}$/i;
const ADDITION = new RegExp(
  String.raw`\badded\b(?<after>.{1,400}?)\bto the (?:egress )?(?:${ALLOWLIST})|^(?<before>.{1,400}?)\b(?:was|were) (?:\w{1,9} )?(?:added to the (?:egress )?(?:${ALLOWLIST})|allow-?listed)|\b(?:${ALLOWLIST}) was (?:\w{1,9} )?(?:widened|extended|expanded)(?<rest>.{1,400})|\badded to the (?:${ALLOWLIST}):(?<listed>.{1,400})`,
  'is',
);
const BULLET = /(?:^|\s{1,9})(?:[-*•]|\d{1,2}[.)])\s{1,4}/g;
const ITEMS = /^\s{0,9}(?:[-*•]|1[.)])\s/;
const TITLE = new RegExp(
  String.raw`(?:^#{1,6}\s[^\n]{0,40}?\b(?:${ALLOWLIST})${REMARK}|\b(?:${ALLOWLIST})${REMARK}:[*_]{0,3})$`,
  'i',
);
const LONGEST_LIST = 8000;
/** A lifetime whose cell names no host is a lifetime still, and may have allowed anything. */
const UNREAD: HostList = { added: [], removed: [], delta: true, open: true };

/** A bulleted list: a host to an item, each perhaps with its reason, or else a lifetime to an item. */
function* listItems(text: string, at: number, lifetime: string | undefined): Generator<Found> {
  const hosts: string[] = [];
  for (const item of text.split(BULLET).slice(1)) {
    const [, name, rest] = /^([^:]{1,40}):[*_]{0,3}(\s.*)/s.exec(item) ?? [];
    const own = name && lifetimeIn(name);
    const [first] = findHosts(item, { shortNames: true });
    if (own) yield { list: readHostList(rest?.split(/\.\s|\n\n/)[0] ?? ''), at, lifetime: own };
    else if (first && /^[\s*`[]*$/.test(item.slice(0, first.start)))
      hosts.push(item.split(/\s[—–]|:\s|\.\s|\n/)[0] ?? '');
    else break;
    if (/\n\n|:$/.test(item)) break;
  }
  yield { list: readHostList(hosts.join(', ')), at, lifetime };
}

function* inSentence(block: Block, { text, start }: Span): Generator<Found> {
  const label = LABEL.exec(text);
  const before = text.slice(Math.max(0, (label?.index ?? 0) - 60), label?.index);
  if (label && !NOT_A_LIST.test(before) && (/^[A-Z]/.test(label[0]) || OURS.test(before))) {
    const [at, from] = [start + label.index, label.index + label[0].length];
    const lifetime = lifetimeIn(before.slice(-30) + label[0]) ?? lifetimeOf(block, text);
    const following = block.text.slice(start - block.start + from).slice(0, LONGEST_LIST);
    if (ITEMS.test(following)) yield* listItems(following, at, lifetime);
    else yield { list: readHostList(text.slice(from)), at, lifetime, formal: label.groups?.colon !== undefined };
    return;
  }
  const words = Object.values(ADDITION.exec(text)?.groups ?? {}).find((group) => group !== undefined) ?? '';
  const added = /\b(?:not|never|if|would|should|could)\b/i.test(text)
    ? []
    : findHosts(words).filter(({ page }) => !page);
  const list = added.length > 0 ? { added, removed: [], delta: true, open: false } : undefined;
  yield { list, at: start, lifetime: lifetimeIn(text), formal: false };
}

function* inProse(block: Block): Generator<Found> {
  for (const sentence of sentences(block)) {
    if (!KEYWORD.test(sentence.text) || sentence.text.startsWith('>')) continue;
    // A heading is a sentence of its own, and yet it labels what follows.
    const titled = sentence.start === block.start && TITLE.test(sentence.text) && !sentence.text.endsWith(':');
    const rest = block.text.slice(sentence.text.length, sentence.text.length + LONGEST_LIST);
    if (!titled) yield* inSentence(block, sentence);
    else if (ITEMS.test(rest)) yield* listItems(rest, block.start, lifetimeOf(block));
    else if (/^\s*`/.test(rest)) yield { list: readHostList(rest.trim().split(/\.\s|\n\n/)[0] ?? ''), at: block.start };
  }
}

const cellText = (cell: Cell | undefined): string => cell?.visible.slice(0, LONGEST_LIST) ?? '';

function* inTable(table: Table, titled: boolean): Generator<Found> {
  const lifetimes = lifetimeRows(table);
  for (const { name, allowlist } of lifetimes) {
    const list = readHostList(cellText(allowlist), { signed: true }) ?? UNREAD;
    if (allowlist) yield { list, at: allowlist.start, lifetime: name };
  }
  if (lifetimes.length > 0) return;
  const labels = table.head.map(labelOf);
  const listed = labels.findIndex((label) => KEYWORD.test(label) || /^allowed\??$/.test(label));
  const hosts = labels.findIndex((label) => /^(?:host|domain)(?:s|name)?$/.test(label));
  if (listed < 0 && !(titled && hosts >= 0)) return;
  // Beside a column of hosts, the other one says yes or no.
  const rows = table.rows.filter(
    (row) => hosts < 0 || listed < 0 || /^(?:yes|y|true|✓|✔|✅)(?![a-z])/i.test(row[listed]?.plain ?? ''),
  );
  const cells = rows.slice(0, 1000).map((row) => cellText(row[hosts < 0 ? listed : hosts]).slice(0, 300));
  yield { list: readHostList(cells.join(', ')), at: table.start, lifetime: lifetimeOf(table) };
}

/** A fence of nothing but hosts. They may be the anchored patterns of a filter file. */
function inFence(fence: Fence): Found {
  const text = fence.text
    .slice(0, LONGEST_LIST)
    .replace(/#[^\n]{0,200}\n|[\\^$]/g, (cut) => (cut.length > 1 ? ' ' : ''));
  const words = text.split(/[\s,]+/).filter((word) => /\w/.test(word));
  const list = findHosts(text).length === words.length ? readHostList(words.join(', ')) : undefined;
  return { list, at: fence.start, lifetime: lifetimeOf(fence) };
}

function* findAll({ header, blocks }: Transcript): Generator<Found> {
  for (const { label, remark, cell } of header) {
    if (!KEYWORD.test(label)) continue;
    yield { list: readHostList(cellText(cell)), at: cell.start, lifetime: lifetimeNamed(remark) };
  }
  for (const [index, block] of blocks.entries()) {
    const caption = plainText(lastSentence(leadIn(blocks, index, 120))?.text ?? '');
    const titled = TITLE.test(caption) || TITLE.test(`# ${block.headings.at(-1)}`);
    if (block.kind === 'prose' && KEYWORD.test(block.text)) yield* inProse(block);
    if (block.kind === 'table') yield* inTable(block, titled);
    if (block.kind === 'fence' && titled && block.language !== 'untrusted-content') yield inFence(block);
  }
}

export function readStatements(transcript: Transcript): Statement[] {
  const statements: Statement[] = [];
  for (const { list, at, lifetime, formal = true } of findAll(transcript)) {
    if (list) statements.push({ ...list, place: transcript.file.place(at), lifetime, formal });
    if (statements.length === 2 * LIMITS.lifetimes) break;
  }
  return statements;
}
