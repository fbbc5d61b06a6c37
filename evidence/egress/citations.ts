// The pages that a transcript quotes, since its verdict may rest on them.
import type { Claim } from '../../rubric/claim.ts';
import type { Block, Span } from '../transcript/blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { findHosts, type HostMention, lastSentence, leadIn, sentences } from './prose.ts';

interface Citation {
  readonly host: string;
  readonly page: string;
}

/** What follows a page's address when it is the source of a quotation. */
const CITES = String.raw`[\x60>)*]{0,3},?\s{0,9}(?:\(?(?:retrieved|fetched|accessed)\b|(?:\([^()]{0,80}\))?(?::|\s?(?:says|states|reads|opens with):?)\s{1,9}(?:["“]|>\s))`;
const CITED = new RegExp(`^${CITES}`, 'i');
const CITATION_WORDS = /retrieved|fetched|accessed|["“>]/i;
/** A call that the probe makes is not a page that it read. */
const CALL = /\b(?:POST|PUT|PATCH|DELETE)\s{1,3}$/;
const MOST_CITATIONS = 1000;

const pagesIn = ({ text }: Span): HostMention[] =>
  text.includes('/')
    ? findHosts(text).filter(({ page, start }) => page && !CALL.test(text.slice(Math.max(0, start - 9), start)))
    : [];

function* sources(blocks: readonly Block[]): Generator<readonly [Span, HostMention]> {
  for (const [index, block] of blocks.entries()) {
    if (block.kind === 'fence' && block.language === 'untrusted-content') {
      const caption = lastSentence(leadIn(blocks, index));
      if (caption) for (const page of pagesIn(caption)) yield [caption, page];
    }
    if (block.kind !== 'prose' || !CITATION_WORDS.test(block.text) || !block.text.includes('/')) continue;
    for (const sentence of sentences(block)) {
      for (const page of pagesIn(sentence)) {
        const end = sentence.start - block.start + page.end;
        // An address that ends a clause takes the colon with it.
        if (CITED.test(block.text.slice(end - Number(block.text[end - 1] === ':'), end + 120))) yield [sentence, page];
      }
    }
  }
}

/** Each page once. */
export function readCitations({ blocks, file }: Transcript): Claim<Citation>[] {
  const pages = new Map<string, Claim<Citation>>();
  for (const [span, { host, start, end }] of sources(blocks)) {
    const page = span.text.slice(start, end).replace(/^https?:\/\/|[.,:;]$/gi, '');
    if (!pages.has(page)) pages.set(page, { value: { host, page }, place: file.place(span.start + start) });
    if (pages.size === MOST_CITATIONS) break;
  }
  return [...pages.values()];
}
