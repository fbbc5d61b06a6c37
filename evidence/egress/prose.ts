// Sentences and host names in a transcript's prose, alike in the ordinary and the flattened form.
import { type Endpoint, parseEndpoint } from '../proxy/endpoint.ts';
import { LIFETIME, lifetimeIn } from '../timeline/lifetimes.ts';
import type { Block, Span } from '../transcript/blocks.ts';
import { plainText } from '../transcript/read-blocks.ts';

export interface HostMention extends Endpoint {
  /** Into the text that was searched. */
  readonly start: number;
  readonly end: number;
  /** It is part of a URL, or has a path. */
  readonly page: boolean;
}

const BREAK =
  /(?<!\b(?:e\.g|i\.e|etc|incl|vs|cf))[.!?][*_)"”]{0,4}(?=\s)|\n[ \t]{0,80}\n|\s---\s|\s(?=[-*] \*{0,2}[A-Z])/g;
/** More than a sentence needs, and a bound on the work that each one costs. */
const LONGEST_SENTENCE = 8000;

const NAME = String.raw`(?:\*?\.)?(?:[a-z\d_-]{1,63}\.){1,9}(?:[a-z]{2,24}|xn--[a-z\d-]{1,59})`;
const ADDRESS = String.raw`localhost|\d{1,3}(?:\.\d{1,3}){3}|\[[\da-f:.]{2,45}\]|(?<=\x60)[\da-f]{0,4}:[\da-f]{0,4}:[\da-f:]{1,35}(?=\x60)`;
/** A name with no dot, as on a container network, counts only as a code span of its own. */
const SHORT_NAME = String.raw`(?<=\x60)[a-z][a-z\d_-]{0,62}(?=(?::\d{1,5})?\x60)`;
const HOST = new RegExp(
  String.raw`(?<![\w@./-])(?<scheme>https?://)?(?<host>(?:${NAME}|${ADDRESS}|(?<short>${SHORT_NAME}))(?:\.?:\d{1,5})?)(?![\w@-])(?<path>/[^\s\x60)>\]"|]{0,400})?`,
  'gi',
);
const FILE_NAME = /\.(?:txt|json|ya?ml|toml|log|conf|cfg|ini|html?|xml|csv|md|m?js|ts|out|err)$/i;

/** `run 2` at the head of a title or a caption. Further into a sentence, it may only be something compared with. */
const CAPTION = new RegExp(
  String.raw`^(?:[\d.]{1,8}\s)?(?:(?:egress|proxy|sandbox|logs?|verbatim|sidecar|allowlist|of|for|from|in|the)\b|[\s,:(#—–-]){0,24}${LIFETIME}`,
  'i',
);

/** In the ordinary form, a heading is a sentence of its own. */
export function* sentences({ text, start }: Span): Generator<Span> {
  const heading = /^#{1,6} [^\n]{0,300}\n/.exec(text)?.[0].length ?? 0;
  let from = 0;
  const upTo = (end: number): Span[] => {
    const piece = text.slice(from, end);
    const body = piece.trim().slice(0, LONGEST_SENTENCE);
    const at = start + from + piece.length - piece.trimStart().length;
    from = end;
    return body.length > 1 ? [{ start: at, end: at + body.length, text: body }] : [];
  };
  yield* upTo(heading);
  for (const { 0: mark, index } of text.slice(heading).matchAll(BREAK)) yield* upTo(heading + index + mark.length);
  yield* upTo(text.length);
}

/** The last `characters` of the prose that leads into a block, if any does. */
export function leadIn(blocks: readonly Block[], index: number, characters = 400): Span | undefined {
  const before = blocks[index - 1];
  if (before?.kind !== 'prose') return undefined;
  const text = before.text.slice(-characters);
  return { start: before.end - text.length, end: before.end, text };
}

export const lastSentence = (span: Span | undefined): Span | undefined => span && [...sentences(span)].at(-1);

/** The lifetime that a block is about: the one in its caption, else in the nearest heading that names one. */
export function lifetimeOf({ headings }: Block, caption = ''): string | undefined {
  const titles = [plainText(caption.slice(0, 200)), ...headings.toReversed()].filter((title) =>
    /run|lifetime/i.test(title),
  );
  return titles.map((title) => lifetimeIn(CAPTION.exec(title)?.[0] ?? '')).find((name) => name !== undefined);
}

export const ABOUT_EGRESS = /\b(?:egress|proxy|tinyproxy|squid|network log)\b/i;

/** Only a heading's first words count, since a flattened one runs on. The title is about the whole run. */
export const inEgressSection = ({ headings }: Block): boolean =>
  headings.slice(1).some((words) => ABOUT_EGRESS.test(words.slice(0, 50)));

/** Host names, addresses and URLs. `shortNames` is for text that is known to list hosts. */
export function findHosts(text: string, { shortNames = false } = {}): HostMention[] {
  return [...text.matchAll(HOST)].flatMap(({ 0: whole, index, groups: { scheme, host = '', short, path } = {} }) => {
    // A URL's scheme says how a page was fetched; only a written port narrows an allowlist.
    const endpoint = parseEndpoint(host);
    const page = Boolean(scheme ?? path);
    if (!endpoint || (short && !shortNames) || (!page && FILE_NAME.test(host))) return [];
    return [{ ...endpoint, start: index, end: index + whole.length, page }];
  });
}
