// What a transcript says the log holds: "Nine CONNECTs, all to `a.test`. Zero blocked attempts."
// docs/egress.md states these rules. One that cannot be stated there does not belong here.
import type { Place } from '../../schema/text.ts';
import { LIFETIME, lifetimeIn } from '../timeline/lifetimes.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { findHosts } from './hosts.ts';
import { NUMERAL, numberOf } from './numerals.ts';
import { ABOUT_EGRESS, inEgressSection, lifetimeOf, ownSentences } from './prose.ts';

export interface Count {
  readonly counted: 'connections' | 'allowed' | 'refusals' | 'refused hosts';
  readonly count: number;
  /**
   * It may count only some connections, such as the "target-caused" ones. Such a count is certainly wrong only if it is
   * too high.
   */
  readonly narrowed: boolean;
  /** It counts only the connections to these hosts or, with `allTo`, says that there were no others. */
  readonly hosts: readonly string[];
  readonly allTo: boolean;
}

export interface StatedCount extends Count {
  readonly words: string;
  /** Its clause has no word that was not understood, and no other clause qualifies it. Only such a count can fail a run. */
  readonly plain: boolean;
  readonly place: Place;
  /** The lifetime that its sentence names. */
  readonly lifetime: string | undefined;
  /** What else it may be about than the whole run: the lifetime of its section, or the fence that it follows. */
  readonly section?: string | undefined;
  readonly afterBlock?: number | undefined;
}

const REFUSED = '(?:blocked|refused|denied|filtered)';
const STATE = `(?:${REFUSED}|allowed|established|successful)`;
const NOUN =
  '(?:(?:egress|outbound|connection|connect|distinct) )?(?:(?:attempt|connection|request|connect|tunnel|host|domain|refusal)s?|egress)';
const THING = `(?:${STATE} )?${NOUN}(?: (?:was |were )?${STATE})?`;
/** "3 blocked attempts", "none were blocked", "Blocked hosts: 0" and "refused nothing". */
const COUNT = new RegExp(
  [
    String.raw`(?<![\w.§#-]|(?:run|lifetime|step|section) )(${NUMERAL}) (?:\w{1,12}-\w{1,12} )?(?:${THING}|(?:of them )?(?:(?:was|were) ${STATE}|${STATE}(?! (?!and|by|in)[a-z])))\b`,
    String.raw`\b${THING}: (${NUMERAL})\b(?![.:-]\w| (?:was|were|of|${STATE}|${NOUN}))`,
    String.raw`\b${REFUSED} (?:nothing|(?:only |exactly )?(${NUMERAL}) ${NOUN})\b`,
  ].join('|'),
  'gi',
);
/** Words that show a sentence to be about the proxy, and not about an API's own limits or refusals. */
const PROXY_TERMS = /CONNECT|[Tt]unnel|[Bb]locked (?:attempt|host)|[Aa]ttempts? (?:was |were )?blocked/;
/** Words that change nothing about a count. */
const FILLER = new RegExp(
  String.raw`${LIFETIME}|\b(?:there|was|were|is|are|the|this|that|an?|and|with|in|on|as|at|of|to|by|for|all|both|any|them|total|overall|altogether|exactly|only|just|whole|entire|runs?|lifetimes?|probe|egress|(?:tiny)?proxy|squid|sidecar|logs?|above|below|show(?:s|ed)?|record(?:s|ed)?|logged|made|seen|saw|had|has|occurred|observed|across|during|counted|entry|summary|result)\b`,
  'gi',
);

const BETWEEN_CLAUSES = /; | [—–] |,? (?:but|yet|while|(?:al)?though) /i;
/** What follows this, after a count, is a remark on it or another statement. */
const REMARK =
  /,? (?:so|as|because|which|that|and(?= (?:no|zero|nothing|the|it|we|there|every|all)\b)) |: | \((?!run |lifetime )/i;
const RESTRICTING = /^,? (?:that|which|\()/i;
const DESTINATIONS = /^,?( (?:all|both)(?: of them)?)? to (.*)/i;
const LIMITING =
  /^\W*(?:\w+ )?(?:except|besides|apart|aside|beyond|other than|unless|if|at least|ignoring|excluding)\b/i;
const ADMISSION = new RegExp(
  String.raw`refus|denied|filtered|\b(?:was|were) blocked|\b(?:${NUMERAL}) (?:more|further)\b`,
  'i',
);
const NEGATION = /\b(?:no|not|never|nothing|none|without)\b/i;
const WHOLE_RUN = /\b(?:all (?:\w{1,9} )?(?:runs|lifetimes)|any (?:run|lifetime)|whole|entire|overall|on the entry)\b/i;
const MOST_COUNTS = 200;

function countedBy(words: string): Count['counted'] | undefined {
  const ofHosts = /\b(?:host|domain)s?\b/i.test(words);
  if (/blocked|refus|denied|filtered/i.test(words)) return ofHosts ? 'refused hosts' : 'refusals';
  if (/allowed|established|successful/i.test(words)) return ofHosts || /request/i.test(words) ? undefined : 'allowed';
  // One tunnel may carry many requests, so the log cannot count those.
  return /connect|tunnel|(?:egress|outbound) attempt/i.test(words) ? 'connections' : undefined;
}

function isPlain(words: string): boolean {
  const hostless = findHosts(words).reduceRight(
    (text, { start, end }) => text.slice(0, start) + text.slice(end),
    words,
  );
  return !/[\p{L}\d"“?]/u.test(hostless.replace(COUNT, '').replace(FILLER, ''));
}

/** Whether a clause takes something back from a count in another: "except for telemetry", "one was refused". */
const qualifies = (clause: string): boolean =>
  LIMITING.test(clause) || (ADMISSION.test(clause.replace(COUNT, '')) && !NEGATION.test(clause));

type Reading = Count & Pick<StatedCount, 'words' | 'plain'>;

const beforeCounts = (text: string): string => text.slice(0, [...text.matchAll(COUNT)][0]?.index);

function* countsIn(sentence: string, previous: string, inEgress: boolean): Generator<Reading> {
  const clauses = sentence.split(BETWEEN_CLAUSES);
  for (const [at, clause] of clauses.entries()) {
    const aboutLog = inEgress || ABOUT_EGRESS.test(clause);
    for (const match of aboutLog || PROXY_TERMS.test(clause) ? clause.matchAll(COUNT) : []) {
      const { 0: words, 1: leading, 2: labelled, 3: object, index } = match;
      const [counted, count] = [countedBy(words), numberOf(leading ?? labelled ?? object ?? 'nothing')];
      if (!counted || !(aboutLog || PROXY_TERMS.test(words))) continue;
      const after = clause.slice(index + words.length);
      const remark = after.slice(REMARK.exec(after)?.index ?? after.length);
      const own = clause.slice(0, clause.length - remark.length);
      const [, all, to = ''] = DESTINATIONS.exec(beforeCounts(own.slice(index + words.length))) ?? [];
      const earlier = clauses.slice(0, at).join('; ');
      // "None were blocked" is about whatever was spoken of just before.
      const antecedent = /^\S+ (?:of them )?were/i.test(words) ? earlier || previous : '';
      const lead = `${beforeCounts(`${earlier} ${clause}`)} ${antecedent}`;
      const scoped = /\bstep\b/i.test(lead) || findHosts(lead).length > 0 || !isPlain(antecedent);
      const qualified =
        /\w-\w+ /.test(words.slice(leading?.length)) || (count > 0 ? !aboutLog : RESTRICTING.test(remark));
      // An entry may count only some of the refused hosts, but it may not say that there were none.
      const narrowed = (scoped || qualified) && !(count === 0 && /\bon the entry\b/i.test(clause));
      const plain = isPlain(own) && !clauses.with(at, remark).some(qualifies);
      yield { counted, count, words, plain, narrowed, hosts: findHosts(to).map(({ host }) => host), allTo: !!all };
    }
  }
}

export function readCounts(transcript: Transcript, logBlocks: ReadonlySet<number>): StatedCount[] {
  const counts: StatedCount[] = [];
  for (const sentence of ownSentences(transcript, /block|refus|denied|filtered|connect|tunnel/i)) {
    const { previous, start, afterBlock } = sentence;
    const text = sentence.text.replaceAll('`', '');
    const inEgress = inEgressSection(sentence) || (afterBlock !== undefined && logBlocks.has(afterBlock));
    const scope = WHOLE_RUN.test(text) ? {} : { section: lifetimeOf(sentence), afterBlock };
    for (const count of countsIn(text.slice(0, 600), previous.slice(0, 600), inEgress))
      counts.push({ ...count, ...scope, lifetime: lifetimeIn(text), place: transcript.file.place(start) });
    if (counts.length >= MOST_COUNTS) break;
  }
  return counts;
}
