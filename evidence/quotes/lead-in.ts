// What the words beside a quote say of its source. This is a guess, so it can make a run incomplete and never fail it.

import type { Mention, Named, Names } from './names.ts';
import type { Attribution } from './quotation.ts';

const words = (list: string) => new RegExp(`(?<![\\w-])(?:${list})(?![\\w-])`, 'gi');
const ANSWER = words(
  'says?|said|states?|stated|reads?|return(?:s|ed)?|answer(?:s|ed)?|respon(?:ses?|ds|ded)|repl(?:y|ies|ied)|body|headers?|' +
    'output|stdout|stderr|print(?:s|ed)|shows?|showed|gives?|gave|got|came back|contains?|carrie[sd]|reports?|reported|' +
    'results?|(?:HTTP|status|[→⇒]|[-=]>) \\W?[1-5]\\d\\d|ha[sd]|from|excerpt|verbatim|quoted?|saved|stored|ends?|begins?|starts?|lists?|warns?',
);
const REQUEST = words(
  'requests? (?:body|bodies|payload|headers?|was)|request(?=:)|sent|sends?|sending|posted|submitted|commands?|script|ran|' +
    'called|asked|prompt|input|arguments?|query|used|using',
);
/** With no word of an answer before it, this is how a request is shown: "POST /keys with `{…}`". */
const GIVEN = /\b(?:with|for|to) (?:the |a |this )?(?:body ?|payload ?)?[`"“:]/i;
const DOUBT = words(
  'examples?|expect(?:s|ed)?|would|should|could|might|if|until|needs?|requires?|unless|instead|rather than|template|illustrat\\w+|' +
    'paraphras\\w+|summar\\w+|translat\\w+|reconstruct\\w+|in (?:my|our) (?:own )?words|from memory|overwr\\w+|' +
    "(?:not|never|n['’]t) (?:been )?(?:saved|stored|kept|captured|archived)|first (?:attempt|try)|earlier|previous|another",
);
const DENIAL = words("not|no|never|nor|without|\\w+n['’]t");
/** Words for a source other than a step. */
const ELSEWHERE =
  /https?:\/\/|\b(?:docs?|documentation|pages?|terms|site|dashboard|e-?mail|readme|spec|policy|console)\b/i;
/** "Unlike 01-pay, …" names a step without quoting it. */
const CONTRAST =
  /\b(?:unlike|like|than|as (?:in|with|for)|after|before|since|compared (?:to|with)|vs|cf|linked from)\W{1,4}(?:step )?\W?$/i;
const SUBJECT = /^[\W\d]{0,8}(?:(?:the|step|from|in|of|response|body|output|file)\W{1,4}){0,4}$/i;

const lastIndexOf = (pattern: RegExp, text: string): number => [...text.matchAll(pattern)].at(-1)?.index ?? -1;
const has = (pattern: RegExp, text: string): boolean => text.search(pattern) >= 0;

export const SENTENCE_END = /(?<=[.!?]["”)]?)(?<!\.\.\.|\b(?:e\.g|i\.e|vs|cf|etc|approx|no)\.)\s+/g;

/** The stored steps and files that some words name, other than for contrast. */
export function sourcesNamedIn(text: string, names: Names): Mention[] {
  const isSource = ({ start, sources }: Mention) =>
    sources().some(({ holds }) => holds !== 'request') && !CONTRAST.test(text.slice(Math.max(0, start - 30), start));
  return [...names.mentionsIn(text)].filter(isSource);
}

interface Surroundings {
  /** The sentence that leads up to the quote, or holds it. */
  readonly sentence: string;
  /** The paragraph before that sentence. */
  readonly earlier: string;
  /** What the heading names, or else the fence before in the same section. */
  readonly current?: readonly Named[] | undefined;
  /** The quote's form says that it is someone else's words. */
  readonly marked?: boolean;
  /** The quote is a part of the sentence, which may deny it. */
  readonly inline?: boolean;
}

export const namesAnySource = ({ sentence, earlier, current = [] }: Surroundings, names: Names): boolean =>
  current.length > 0 || [sentence, earlier].some((words) => sourcesNamedIn(words, names).length > 0);

export function attribute(
  { sentence, earlier, current = [], marked, inline }: Surroundings,
  names: Names,
): Attribution {
  const mentions = sourcesNamedIn(sentence, names);
  // The words in a label or a path, as in 04-send or /v1/summary, are not the author's.
  const plain = sentence.replace(/(?<![\w-])\d\w*[-_][a-z][\w.-]*|(?<![\w:/])\/[^\s`]+/gi, (name) =>
    '0'.repeat(name.length),
  );
  const answerAt = lastIndexOf(
    ANSWER,
    plain.replace(REQUEST, (request) => ' '.repeat(request.length)),
  );
  const isGiven = GIVEN.test(plain) && !has(ANSWER, plain.slice(0, plain.search(GIVEN)));
  const isRequest =
    !marked && (lastIndexOf(REQUEST, plain) > answerAt || (isGiven && answerAt < plain.search(GIVEN) + 12));
  const doubted = has(DOUBT, plain.replace(/\bas expected\b/gi, '')) || (inline && has(DENIAL, plain));
  const rewritten = /\bjq\b/.test(sentence);
  if (isRequest || doubted) return { tie: 'disclaimed', named: mentions };

  const said = marked || answerAt >= 0;
  const [first, second] = mentions;
  if (first) {
    const leads = !second && SUBJECT.test(sentence.slice(0, first.start));
    const elsewhere = !mentions.some(({ isFile }) => isFile) && ELSEWHERE.test(plain.slice(first.end)) && !leads;
    const tie = (said || (first.isFile && !inline)) && !elsewhere ? 'said' : 'beside';
    return { tie, named: mentions, leads, rewritten };
  }
  const before = sourcesNamedIn(earlier, names);
  const named = before.length > 0 ? before : current;
  if (named.length === 0) return { tie: 'none', named, rewritten };
  const isNear =
    before.length > 0 ||
    (answerAt >= 0 && !inline && earlier === '' && (sentence.length < 60 || /\b[1-5]\d\d\b/.test(plain)));
  return { tie: said && isNear && !ELSEWHERE.test(sentence) ? 'said' : 'beside', named, rewritten };
}

/** The end of a paragraph, as the lead-in to what follows it. */
export function leadInOf(paragraph: string): Pick<Surroundings, 'sentence' | 'earlier'> {
  const sentences = paragraph.slice(-1000).replace(/\s+/g, ' ').split(SENTENCE_END);
  return { sentence: sentences.pop() ?? '', earlier: sentences.join(' ') };
}
