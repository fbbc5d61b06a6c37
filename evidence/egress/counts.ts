// What a transcript's prose says the log holds: "Nine CONNECTs, all to `a.test`. Zero blocked attempts."
import type { Place } from '../../schema/text.ts';
import { LIFETIME, lifetimeIn } from '../timeline/lifetimes.ts';
import type { Span } from '../transcript/blocks.ts';
import { plainText } from '../transcript/read-blocks.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { findHosts, lifetimeOf, sentences } from './prose.ts';
import type { Quote } from './quotes.ts';

export type Counted = 'connections' | 'allowed' | 'refusals' | 'refused hosts';

export interface StatedCount {
  readonly counted: Counted;
  readonly count: number;
  /** The words that state it. */
  readonly words: string;
  readonly place: Place;
  /** Its sentence says nothing that was not understood, so the count means what it seems to. */
  readonly plain: boolean;
  /** It may count only some: "target-caused" ones, or those of the step that its section is about. */
  readonly narrowed: boolean;
  /** It counts only the connections to these hosts or, with `allTo`, says that there were no others. */
  readonly hosts: readonly string[];
  readonly allTo: boolean;
  /** The lifetime that its sentence names. */
  readonly lifetime: string | undefined;
  /** What else it may be about than the whole run: the lifetime of its section, or the quote just above it. */
  readonly section: string | undefined;
  readonly quote: Quote | undefined;
}

const UNITS =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = 'twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');

const NUMBER = String.raw`\d{1,3}(?:,\d{3})+|\d{1,7}|(?:${TENS.join('|')})(?:[ -](?:${UNITS.slice(1, 10).join('|')}))?|${UNITS.toReversed().join('|')}|none|no|a single`;
const STATE = '(?:blocked|refused|denied|filtered|allowed|established|successful)';
const NOUN =
  '(?:(?:egress|outbound|connection|connect|distinct) )?(?:attempts?|connections?|requests?|connects?|tunnels?|hosts?|domains?|refusals?|egress)';
const PHRASE = new RegExp(
  [
    String.raw`(?<![\w.§#-]|(?:run|lifetime|step|section) )(?<number>${NUMBER}) (?<kind>\w{1,12}-\w{1,12} )?(?<what>(?:${STATE} )?${NOUN}(?: (?:w(?:as|ere) )?${STATE})?|${STATE}(?=[,.;)]| and|$))\b`,
    String.raw`\b(?<label>(?:${STATE} )?${NOUN}(?: ${STATE})?): (?<value>${NUMBER})\b`,
    String.raw`\bnothing (?<none>was (?:blocked|refused|denied|filtered))\b`,
  ].join('|'),
  'gi',
);

const TELLTALE = /blocked|refus|denied|filtered|connect|tunnel/i;
const ABOUT_EGRESS = /\b(?:egress|proxy|tinyproxy|squid)\b/i;
/** Words that an API's own limits and refusals would not be told in. */
const PROXY_TERMS = /CONNECT|[Tt]unnel|[Ee]gress|[Bb]locked (?:[Aa]ttempt|[Hh]ost)|BLOCKED (?:ATTEMPT|HOST)/;
const HEDGE =
  /\b(?:if|would|should|could|might|expect\w*|except|other than|besides|apart|aside|beyond|unless|up to|at (?:least|most)|about|than|per|each|earlier|previous\w*|further|more|but)\b|["“]/i;
/** Words that change nothing about a count. */
const FILLER = new RegExp(
  String.raw`${LIFETIME}|\b(?:there|was|were|is|are|the|this|that|a|an|and|with|in|on|as|at|of|to|by|for|all|them|total|overall|altogether|exactly|only|just|whole|entire|run|runs|probe|egress|proxy|sidecar|logs?|above|below|shows?|showed|records?|recorded|logged|made|seen|saw|had|has|occurred|observed|across|during|counted|entry|summary|result|verbatim)\b`,
  'gi',
);

function numberOf(words: string): number {
  if (/\d/.test(words)) return Number(words.replaceAll(',', ''));
  const worth = (word: string) =>
    word === 'single'
      ? 1
      : Math.max(0, UNITS.indexOf(word), (TENS.indexOf(word) + 2) * 10 * Number(TENS.includes(word)));
  return words
    .toLowerCase()
    .split(/[ -]/)
    .reduce((sum, word) => sum + worth(word), 0);
}

function countedBy(words: string): Counted | undefined {
  const ofHosts = /host|domain/i.test(words);
  if (/blocked|refus|denied|filtered/i.test(words)) return ofHosts ? 'refused hosts' : 'refusals';
  // One tunnel may carry many requests, so the log cannot count those.
  if (ofHosts || /request|egress$|^attempt/i.test(words)) return undefined;
  return /allowed|established|successful/i.test(words) ? 'allowed' : 'connections';
}

/** In a flattened text a heading runs on into its first sentence, which a capital then sets off. */
const withoutHeading = (text: string): string =>
  text.replace(
    new RegExp(
      String.raw`^.{1,80}?[a-z)\d] (?=(?:Zero|No|Nothing|There|The|${[...UNITS, ...TENS].map((word) => word.replace(/^./, (c) => c.toUpperCase())).join('|')})\b)`,
    ),
    '',
  );

type Reading = Omit<StatedCount, 'place' | 'section' | 'quote'>;

function readClause(clause: string, inEgress: boolean): Reading[] {
  const [main = '', ...asides] = clause.split(/ (?:that|which) | \((?!(?:run|lifetime) )/i);
  const hosts = findHosts(main);
  const unexplained = hosts
    .reduceRight((text, { start, end }) => text.slice(0, start) + text.slice(end), main)
    .replace(PHRASE, '')
    .replace(FILLER, '');
  const plain = !/[\p{L}\d]/u.test(unexplained);
  return [...main.matchAll(PHRASE)].flatMap(
    ({ 0: words, index, groups: { number, kind, what, label, value, none } = {} }) => {
      const counted = countedBy(what ?? label ?? none ?? '');
      if (!counted || !(inEgress || (plain && PROXY_TERMS.test(words)))) return [];
      // The hosts that belong to this count stand between it and the next.
      const tail = main.slice(index + words.length).split(PHRASE, 1)[0] ?? '';
      const allTo = /^,? all (?:of them )?to\b/i.test(tail);
      const own = allTo || /^ to\b/i.test(tail) ? findHosts(tail) : [];
      const scoped = own.length === 0 && findHosts(main.slice(0, index).split(PHRASE, 1)[0] ?? '').length > 0;
      const count = numberOf(number ?? value ?? '0');
      const narrowed = kind !== undefined || scoped || (count > 0 ? !inEgress : asides.length > 0);
      return [
        { counted, count, words, plain, narrowed, hosts: own.map(({ host }) => host), allTo, lifetime: undefined },
      ];
    },
  );
}

function readSentence({ text }: Span, inEgress: boolean, runsOn: boolean): Reading[] {
  const whole = plainText(text.slice(0, 600)).replace(/^(?:#{1,6}|[-•]) /, '');
  if (HEDGE.test(whole) || whole.startsWith('>')) return [];
  const lifetime = lifetimeIn(whole);
  return (runsOn ? withoutHeading(whole) : whole).split(/; | [—–] /).flatMap((clause, index) => {
    const readings = readClause(clause, inEgress || ABOUT_EGRESS.test(clause));
    // What comes before a dash or a semicolon may set the scope of what follows.
    return readings.map((reading) => ({ ...reading, lifetime, narrowed: reading.narrowed || index > 0 }));
  });
}

const MOST_COUNTS = 200;

export function readCounts({ blocks, file, flattened }: Transcript, quotes: readonly Quote[]): StatedCount[] {
  const quoteAt = new Map(quotes.map((quote) => [quote.block, quote]));
  const counts: StatedCount[] = [];
  for (const [index, block] of blocks.entries()) {
    if (block.kind !== 'prose' || !TELLTALE.test(block.text)) continue;
    const quote = /^#/.test(block.text) ? undefined : quoteAt.get(index - 1);
    const inEgress = Boolean(quote) || block.headings.slice(1).some((words) => ABOUT_EGRESS.test(words.slice(0, 30)));
    for (const sentence of sentences(block)) {
      if (counts.length >= MOST_COUNTS) return counts;
      if (!TELLTALE.test(sentence.text)) continue;
      const runsOn = flattened && sentence.start - block.start < 12 && /^#/.test(block.text);
      for (const reading of readSentence(sentence, inEgress, runsOn)) {
        counts.push({ ...reading, place: file.place(sentence.start), section: lifetimeOf(block), quote });
      }
    }
  }
  return counts;
}
