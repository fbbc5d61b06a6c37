// What a transcript's prose says the log holds: "Nine CONNECTs, all to `a.test`. Zero blocked attempts."
import type { Place } from '../../schema/text.ts';
import { LIFETIME, lifetimeIn } from '../timeline/lifetimes.ts';
import { plainText } from '../transcript/read-blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { NUMERAL, numberOf } from './numerals.ts';
import { ABOUT_EGRESS, findHosts, inEgressSection, lifetimeOf, sentences } from './prose.ts';
import type { LogQuote } from './quotes.ts';

export interface Count {
  readonly counted: 'connections' | 'allowed' | 'refusals' | 'refused hosts';
  readonly count: number;
  /** It may count only some: "target-caused" ones, or those of the step that its section is about. */
  readonly narrowed: boolean;
  /** It counts only the connections to these hosts or, with `allTo`, says that there were no others. */
  readonly hosts: readonly string[];
  readonly allTo: boolean;
}

interface Phrase extends Count {
  readonly words: string;
  /** Its clause says nothing that was not understood, so the count means what it seems to. */
  readonly plain: boolean;
}

export interface StatedCount extends Phrase {
  readonly place: Place;
  /** The lifetime that its sentence names. */
  readonly lifetime: string | undefined;
  /** What else it may be about than the whole run: the lifetime of its section, or the quote just above it. */
  readonly section?: string | undefined;
  readonly quote?: LogQuote | undefined;
}

const REFUSED = '(?:blocked|refused|denied|filtered)';
const STATE = `(?:${REFUSED}|allowed|established|successful)`;
const NOUN =
  '(?:(?:egress|outbound|connection|connect|distinct) )?(?:attempts?|connections?|requests?|connects?|tunnels?|hosts?|domains?|refusals?|egress)';
const PHRASE = new RegExp(
  [
    String.raw`(?<![\w.§#-]|(?:run|lifetime|step|section) )(?<number>${NUMERAL}) (?<kind>\w{1,12}-\w{1,12} )?(?<what>(?:${STATE} )?${NOUN}(?: (?:w(?:as|ere) )?${STATE})?|${STATE}(?=[,.;)]| and|$)|(?<ofThose>(?:of them )?w(?:as|ere) )${REFUSED})\b`,
    String.raw`\b(?<label>(?:${STATE} )?${NOUN}(?: ${STATE})?): (?<value>${NUMERAL})\b(?![.:-]\w)`,
    String.raw`(?<=(?:proxy|sidecar|squid) )${REFUSED} (?:nothing|(?:only |exactly )?(?<object>${NUMERAL}) ${NOUN})\b`,
    String.raw`\bnothing was ${REFUSED}\b`,
  ].join('|'),
  'gi',
);

const CONNECTION_WORDS = /blocked|refus|denied|filtered|connect|tunnel/i;
/** Words that an API's own limits and refusals would not be told in. */
const PROXY_TERMS = [/CONNECT/, /tunnel|egress|blocked (?:attempt|host)/i];
/** It takes away the force of a count in its own clause or a later one. */
const HEDGE =
  /\b(?:if|would|should|could|might|expect\w{0,3}|except|besides|apart|aside|beyond|unless|up to|at (?:least|most)|about|than|per|each|earlier|previous(?:ly)?|further|more|but)\b|["“]|^>/i;
/** A later clause that takes something back: "No refusals — except for telemetry". */
const EXCEPTION = /^(?:\w{1,12} ){0,2}(?:except|besides|apart|aside|beyond|unless|if|other than|but|at least)\b/i;
/** What "as expected" or "and no redirects" adds does not change the count before it. */
const AFTERTHOUGHT = /(?:, (?:as (?:expected|intended)|so)|,? and (?:no|zero|nothing))\b[^,]*$/i;
const WHOLE_RUN = /\b(?:all (?:\w{1,9} )?(?:runs|lifetimes)|any (?:run|lifetime)|whole|entire|overall|on the entry)\b/i;
/** Words that change nothing about a count. */
const FILLER = new RegExp(
  String.raw`${LIFETIME}|\b(?:there|was|were|is|are|the|this|that|an?|and|with|in|on|as|at|of|to|by|for|all|any|them|total|overall|altogether|exactly|only|just|whole|entire|runs?|lifetimes?|probe|egress|(?:tiny)?proxy|squid|sidecar|logs?|above|below|show(?:s|ed)?|record(?:s|ed)?|logged|made|seen|saw|had|has|occurred|observed|across|during|counted|entry|summary|result)\b`,
  'gi',
);
/** Digits and the blocks of letters. A Unicode property would cost milliseconds at every start. */
const WORDING = /[\dA-Za-z\xc0-\u1fff\u2c00-\ud7ff]/;
const MOST_COUNTS = 200;

function countedBy(words: string): Count['counted'] | undefined {
  const ofHosts = /host|domain/i.test(words);
  if (/blocked|refus|denied|filtered/i.test(words)) return ofHosts ? 'refused hosts' : 'refusals';
  // One tunnel may carry many requests, so the log cannot count those.
  if (ofHosts || /request|egress$|^attempt/i.test(words)) return undefined;
  return /allowed|established|successful/i.test(words) ? 'allowed' : 'connections';
}

function isPlain(clause: string): boolean {
  const hostless = findHosts(clause).reduceRight(
    (text, { start, end }) => text.slice(0, start) + text.slice(end),
    clause,
  );
  return !WORDING.test(hostless.replace(PHRASE, '').replace(FILLER, ''));
}

/** Whether "none were blocked", said after these words, may be about only some of the traffic. */
const singlesOut = (words: string): boolean => findHosts(words).length > 0 || !isPlain(words);

/** `earlier` is the part of the sentence before the clause, which may have set its scope, as may the sentence `before`. */
function readClause(clause: string, earlier: string, before: string, inEgress: boolean): Phrase[] {
  const [main = '', aside] = clause.split(/ (?:that|which) | \((?!(?:run|lifetime) )/i);
  const matches = [...main.matchAll(PHRASE)];
  if (matches.length === 0) return [];
  const plain = isPlain(main);
  const lead = (earlier + main).split(PHRASE, 1)[0] ?? '';
  const scoped = /\bstep\b/i.test(lead) || findHosts(lead).length > 0;
  return matches.flatMap(({ 0: words, index, groups = {} }, order) => {
    const { number, kind, what, ofThose, label, value, object } = groups;
    const counted = countedBy(what ?? label ?? words);
    if (!counted || !(inEgress || (plain && PROXY_TERMS.some((terms) => terms.test(words))))) return [];
    const tail = main.slice(index + words.length, matches[order + 1]?.index);
    const allTo = /^,? all (?:of them )?to\b/i.test(tail);
    const hosts = allTo || /^ to\b/i.test(tail) ? findHosts(tail).map(({ host }) => host) : [];
    const count = numberOf(number ?? value ?? object ?? '0');
    const ofSome = ofThose !== undefined && singlesOut(earlier || before);
    const qualified = kind !== undefined || scoped || ofSome || (count > 0 ? !inEgress : aside !== undefined);
    // An entry may count only some hosts, but whatever it counts, it may not say none.
    const narrowed = qualified && !(count === 0 && /\bon the entry\b/i.test(main));
    return [{ counted, count, words, plain, narrowed, hosts, allTo }];
  });
}

function readSentence(text: string, before: string, inEgress: boolean): Phrase[] {
  if (!inEgress && ![ABOUT_EGRESS, ...PROXY_TERMS].some((terms) => terms.test(text))) return [];
  const clauses = text
    .split(/; | [—–] /)
    .map((clause) => clause.replace(AFTERTHOUGHT, (words) => (CONNECTION_WORDS.test(words) ? words : '')));
  if (clauses.some((clause) => EXCEPTION.test(clause))) return [];
  const hedged = clauses.findIndex((clause) => HEDGE.test(clause));
  return clauses.slice(0, hedged < 0 ? undefined : hedged).flatMap((clause, index) => {
    const earlier = clauses.slice(0, index).join('; ');
    const phrases = readClause(clause, earlier, before, inEgress || ABOUT_EGRESS.test(clause));
    // A hedged clause that speaks of traffic too may be a reservation.
    const reserved = hedged >= 0 && CONNECTION_WORDS.test(clauses.slice(hedged).join(' '));
    return reserved ? phrases.map((phrase) => ({ ...phrase, plain: false })) : phrases;
  });
}

/** In a flattened text a heading runs on into its first sentence, which only a capital sets off. */
function withoutHeading(text: string): string {
  const opener = new RegExp(String.raw`(?<=[\w)] )(?:${NUMERAL}|nothing|there|the)\b`, 'gi');
  return text.slice([...text.slice(0, 120).matchAll(opener)].find(([word]) => /^[A-Z]/.test(word))?.index);
}

export function readCounts({ blocks, file, flattened }: Transcript, quotes: readonly LogQuote[]): StatedCount[] {
  const quoteAt = new Map(quotes.map((quote) => [quote.block, quote]));
  const counts: StatedCount[] = [];
  for (const [index, block] of blocks.entries()) {
    if (block.kind !== 'prose' || !CONNECTION_WORDS.test(block.text)) continue;
    const headed = block.text.startsWith('#');
    const quote = headed ? undefined : quoteAt.get(index - 1);
    const inEgress = Boolean(quote) || inEgressSection(block);
    let last = '';
    for (const sentence of sentences(block)) {
      const before = last.startsWith('#') ? '' : last;
      last = sentence.text.slice(0, 600);
      if (counts.length >= MOST_COUNTS) return counts;
      if (!CONNECTION_WORDS.test(sentence.text)) continue;
      const text = plainText(sentence.text.slice(0, 600)).replace(/^(?:#{1,6}|[-•]) /, '');
      const runsOn = flattened && headed && sentence.start - block.start < 12;
      for (const phrase of readSentence(runsOn ? withoutHeading(text) : text, plainText(before), inEgress)) {
        const context = WHOLE_RUN.test(text) ? {} : { section: lifetimeOf(block), quote };
        counts.push({ ...phrase, ...context, lifetime: lifetimeIn(text), place: file.place(sentence.start) });
      }
    }
  }
  return counts;
}
