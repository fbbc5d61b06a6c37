// The claim that one step's body is byte-identical to another's.
import { LABEL_IN_PROSE, parseLabel, type StepName } from './name.ts';

const CLAIM = /(?<!\b(?:not|nearly|almost|otherwise) |n't )byte(?:[- ]for[- ]byte)?[- ]identical/i;
const TWIN = new RegExp(
  String.raw`^(?: \w+)? (?:to|with) (?:that of )?\W?(${LABEL_IN_PROSE}|\d{1,3}[a-z]?\b)(?![^;)\n]{0,40}\b(?:except|apart|but|save|modulo|other than)\b)`,
  'i',
);
/** Prose may speak of any step, unless it opens on the body just shown. */
const OF_THIS_BODY = /^\W{0,3}(?:(?:the|its|this|response|body|output|is|was)\s){1,5}byte\b/i;

/** The other step, in what is remarked beside a step's own output. */
export function twinInRemarks(remarks: string): StepName | undefined {
  const words = remarks.slice(0, 2000);
  const claim = /identical/i.test(words) ? CLAIM.exec(words) : null;
  return claim ? parseLabel(TWIN.exec(words.slice(claim.index + claim[0].length))?.[1] ?? '') : undefined;
}

/** The other step, in the prose that follows a step's fence. */
export function twinInProse(prose: string): StepName | undefined {
  const words = prose.slice(0, 200).replace(/\*\*/g, '');
  return /identical/i.test(words) && OF_THIS_BODY.test(words) ? twinInRemarks(words.replace(/\s+/g, ' ')) : undefined;
}
