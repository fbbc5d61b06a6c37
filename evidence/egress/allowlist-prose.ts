// Allowlists as sentences and bulleted lists give them.
import { ALLOWLIST, lifetimeIn } from '../timeline/lifetimes.ts';
import type { Block, Span } from '../transcript/blocks.ts';
import { type HostList, readHostList } from './host-list.ts';
import { findHosts, lifetimeOf, sentences } from './prose.ts';

export interface ListFound {
  readonly list: HostList | undefined;
  /** An index into the transcript's text. */
  readonly at: number;
  readonly lifetime?: string | undefined;
  /** Said in passing, and not set out under a label or in a table. */
  readonly informal?: boolean;
}

export const LONGEST_LIST = 8000;

const WORD = String.raw`\b(?:${ALLOWLIST})\b`;
const EMPHASIS = '[*_]{0,4}';
/** " (run 2)", " for this run" or " in the second lifetime". */
const SCOPE = String.raw`\s{1,3}\([^()]{0,80}\)|,?\s(?:for|in|of|during)?\s?(?:th(?:is|e)\s)?(?:\w{5,7}\s)?(?:run|lifetime|probe|sandbox)(?:\s?\d{1,3})?`;
const SUBJECT = `${WORD}${EMPHASIS}(?:${SCOPE})?${EMPHASIS}`;
const COLON = String.raw`\s?[:=]|\s[—–]|\s(?:was|is|were|are):`;
const VERB = String.raw`\s(?:was|is|were|are|held|contain(?:ed|s)|consist(?:ed|s)\sof|of)(?:\s(?:exactly|only|just|(?:set|limited)\sto))?`;
const HOST_FOLLOWS = String.raw`(?=\s{1,9}[*\x60]{0,4}[\w*[-]{1,63}[.:\x60])`;
const CODE_FOLLOWS = String.raw`(?=\s{1,9}(?:[-*]\s{1,3})?\x60)`;

export const KEYWORD = new RegExp(WORD, 'i');
const TITLE = new RegExp(String.raw`(?:^#{1,6}\s[^\n]{0,40}?${SUBJECT}|${SUBJECT}:${EMPHASIS})$`, 'i');
const LABEL = new RegExp(
  String.raw`${SUBJECT}(?:(?<colon>${COLON})|(?<bare>${CODE_FOLLOWS})|${VERB}${HOST_FOLLOWS})${EMPHASIS}(?=\s|\x60|$)`,
  'i',
);

/** What may come just before the word, if the list is the sandbox's own and not, say, the target's IP allowlist. */
const OURS =
  /(?:^|[^\w\s'’]|\d|\b(?:the|an?|our|this|egress|proxy|tinyproxy|squid|sandbox|network|host|run|initial|final|new|first|second|third|effective|full)(?:['’]s)?)\s*$/i;
const NOT_A_LIST =
  /\b(?:not|off|outside|from|to|by|against|missing|would|should|could|if|next|their|its|IP)\b[^.:]{0,20}$/i;
const SUPPOSED = /\b(?:not|never|if|would|should|could)\b/i;

/** The one group of each holds the hosts. */
const ADDITIONS = [
  String.raw`\badded to the ${WORD}:(.{1,400})`,
  String.raw`\badded\b(.{1,400}?)\bto the (?:egress )?${WORD}`,
  String.raw`^(.{1,400}?)\b(?:was|were) (?:\w{1,9} )?(?:added to the (?:egress )?${WORD}|allow-?listed)`,
  String.raw`${WORD} was (?:\w{1,9} )?(?:widened|extended|expanded)(.{1,400})`,
  String.raw`\b(?:we|I|then|also|later) allow-?listed\b(.{1,400})`,
].map((source) => new RegExp(source, 'is'));

/** A next sentence that goes on with the list: "Also `b.test`, for the API." */
const SEQUEL = /^\s(?:Also|Plus|And):? (`.{1,400})/s;

const BULLET = /(?:^|\s{1,9})(?:[-*•]|\d{1,2}[.)])\s{1,4}/g;
const ITEMS = /^\s{0,9}(?:[-*•]|1[.)])\s/;
/** A label whose first host is further off than this opens a remark, more likely than a list. */
const NEAREST_HOST = 30;

/** Whether a heading or a caption announces the list. */
export const isTitle = (text: string): boolean => /^#|:[*_]{0,4}$/.test(text) && TITLE.test(text);

const firstSentence = (text: string): string => text.split(/\.\s|\n\n/, 1)[0] ?? '';

/** A bulleted list: a host to an item, each perhaps with its reason, or else a lifetime to an item. */
function* inItems(text: string, at: number, lifetime: string | undefined): Generator<ListFound> {
  const hosts: string[] = [];
  for (const item of text.split(BULLET).slice(1)) {
    const [, name = '', rest = ''] = /^([^:]{1,40}):[*_]{0,3}(\s.*)/s.exec(item) ?? [];
    const own = lifetimeIn(name);
    const opensWithHost = findHosts(item.slice(0, 300), { shortNames: true }).some(({ start }) => start < 4);
    if (own) yield { list: readHostList(firstSentence(rest)), at, lifetime: own };
    else if (opensWithHost) hosts.push(item.split(/\s[—–]|:\s|\.\s|\n/, 1)[0] ?? '');
    if (!(own || opensWithHost) || /\n\n|:$/.test(item)) break;
  }
  yield { list: readHostList(hosts.join(', ')), at, lifetime };
}

function additionIn({ text, start }: Span): ListFound {
  const words = SUPPOSED.test(text) ? '' : ADDITIONS.flatMap((pattern) => pattern.exec(text)?.[1] ?? []).join(' ');
  const added = findHosts(words).filter(({ page }) => !page);
  const list = { added, removed: [], delta: !/^\W{0,3}only\b/i.test(words), open: false };
  return { list: added.length > 0 ? list : undefined, at: start, lifetime: lifetimeIn(text), informal: true };
}

function* inSentence(block: Block, sentence: Span): Generator<ListFound> {
  const { text, start } = sentence;
  const label = LABEL.exec(text);
  const before = text.slice(Math.max(0, (label?.index ?? 0) - 60), label?.index);
  const { colon, bare } = label?.groups ?? {};
  const capital = /^[A-Z]/.test(label?.[0] ?? '');
  if (!label || NOT_A_LIST.test(before) || !(capital || (bare === undefined && OURS.test(before)))) {
    yield additionIn(sentence);
    return;
  }
  const [at, from] = [start + label.index, label.index + label[0].length];
  const lifetime = lifetimeIn(before.slice(-30) + label[0]) ?? lifetimeOf(block, text);
  const following = block.text.slice(start - block.start + from).slice(0, LONGEST_LIST);
  const [, sequel] = SEQUEL.exec(following.slice(text.length - from)) ?? [];
  const words = text.slice(from) + (sequel ? `, ${firstSentence(sequel)}` : '');
  const remote = (findHosts(words, { shortNames: true })[0]?.start ?? 0) > NEAREST_HOST;
  if (ITEMS.test(following)) yield* inItems(following, at, lifetime);
  else yield { list: readHostList(words), at, lifetime, informal: (colon ?? bare) === undefined || remote };
}

/** What stands under a heading such as "## Allowlist". */
function* underTitle(block: Block, title: Span): Generator<ListFound> {
  const rest = block.text.slice(title.text.length, title.text.length + LONGEST_LIST);
  const [at, lifetime] = [block.start, lifetimeOf(block)];
  if (ITEMS.test(rest)) yield* inItems(rest, at, lifetime);
  else if (/^\s*`/.test(rest)) yield { list: readHostList(firstSentence(rest.trim())), at, lifetime };
}

export function* inProse(block: Block): Generator<ListFound> {
  for (const sentence of KEYWORD.test(block.text) ? sentences(block) : []) {
    const { text, start } = sentence;
    if (!KEYWORD.test(text) || text.startsWith('>')) continue;
    const titled = start === block.start && !text.endsWith(':') && isTitle(text);
    yield* titled ? underTitle(block, sentence) : inSentence(block, sentence);
  }
}
