// The claim that one step's body is byte-identical to another's.
import { LABEL_IN_PROSE, parseLabel, type StepName } from '../../schema/step-name.ts';

export interface Twin {
  readonly step: StepName;
  /** The claim names no step, and so is taken to mean the one before. */
  readonly implied: boolean;
}

const CLAIM = /(?<!\b(?:not|nearly|almost|otherwise) |n't )byte(?:[- ]for[- ]byte)?[- ]identical/i;
const NAMED = new RegExp(String.raw`^(?: \w+)? (?:to|with) (?:that of )?\W?(${LABEL_IN_PROSE}|\d{1,3}[a-z]?\b)`, 'i');
const UNNAMED =
  /^(?: (?:body|response|reply|output|replay))?(?: to (?:the )?(?:previous|above|step (?:before|above))(?: (?:step|one|body|response))?)?\s*(?:[.,;:)—–]|but\b|and\b|$)/i;
const OF_THE_REQUEST = /\b(?:request|payload|sent|headers?)\b[^.,;(]{0,30}$/i;
const EXCEPTION = /\b(?:except|apart|aside|save|modulo|other than|but for)\b/i;
/**
 * "But" takes the claim back only if it describes a difference, and a difference in a header does not count as one in
 * the body.
 */
const RESERVATION =
  /\bbut\b(?!.*\bheaders?\b).*\b(?:differ|chang|var[iy]|updat|reorder|mask|redact|(?:with|without|has|new|fresh|another|own|only|extra|lacks|missing|not (?:in|the))\b)/i;
/** Prose may speak of any step, unless it opens on the body just shown. */
const OF_THIS_BODY = /^\W{0,3}(?:(?:the|its|this|response|body|output|is|was)\s){1,5}byte\b/i;

/** The other step, in what is remarked beside a step's own output. */
export function twinInRemarks(remarks: string, previous: StepName | undefined): Twin | undefined {
  if (!/identical/i.test(remarks)) return undefined;
  const words = remarks.slice(0, 2000).replace(/\s+/g, ' ');
  const claim = CLAIM.exec(words);
  if (!claim) return undefined;
  const rest = words.slice(claim.index + claim[0].length);
  const [clause = ''] = rest.slice(0, 200).split(/[;)]|\. /, 1);
  if (EXCEPTION.test(clause) || RESERVATION.test(clause)) return undefined;
  const named = parseLabel(NAMED.exec(rest)?.[1] ?? '');
  if (named) return { step: named, implied: false };
  const implied = UNNAMED.test(rest) && !OF_THE_REQUEST.test(words.slice(0, claim.index));
  return implied && previous ? { step: previous, implied } : undefined;
}

/** The other step, in the prose that follows a step's fence. */
export function twinInProse(prose: string, previous: StepName | undefined): Twin | undefined {
  const words = prose.slice(0, 200).replace(/\*\*/g, '');
  return OF_THIS_BODY.test(words) ? twinInRemarks(words, previous) : undefined;
}
