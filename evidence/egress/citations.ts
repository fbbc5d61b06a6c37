// The pages that a transcript quotes, since its verdict may rest on them.
import type { Claim } from '../../rubric/claim.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { findHosts } from './hosts.ts';
import { ownSentences, type Sentence } from './prose.ts';

/** A call that the probe makes is not a page that it read. */
const CALL = /\b(?:POST|PUT|PATCH|DELETE) $/;
const MOST_CITATIONS = 1000;

/** A sentence cites its pages if it holds a quotation, leads up to one, or says that it fetched them. */
function cites({ text, following }: Sentence): boolean {
  const [next] = text.endsWith(':') ? following() : [];
  const leadsUp =
    next?.kind === 'fence' ? next.language === 'untrusted-content' : next?.kind === 'paragraph' && next.quoted;
  return leadsUp || /[:,s] ["“>]|\b(?:retrieved|fetched|accessed)\b/i.test(text);
}

/** Each page once. */
export function readCitations(transcript: Transcript): Claim<{ host: string; page: string }>[] {
  const pages = new Map<string, Claim<{ host: string; page: string }>>();
  for (const sentence of ownSentences(transcript, /\w\//)) {
    for (const { host, start, end, page: isPage } of cites(sentence) ? findHosts(sentence.text) : []) {
      const page = sentence.text.slice(start, end).replace(/^https?:\/\/|[.,:;]$/gi, '');
      if (!isPage || pages.has(page) || pages.size === MOST_CITATIONS || CALL.test(sentence.text.slice(0, start)))
        continue;
      pages.set(page, { value: { host, page }, place: transcript.file.place(sentence.start + start) });
    }
  }
  return [...pages.values()];
}
