// Guesses where a flattened transcript's line breaks were. This is for the eye only: no check reads the result.

const HEADING = /^#{1,6} (?:\d{1,3}\. )?\S+/;
const HEADING_CHARACTERS = 140;
/** A remark in brackets, which is passed over; or the space before what opens a sentence, a list or a quotation. */
const AFTER_HEADING = /\([^()]*\)|(?<![—–:-]) (?=\p{Lu}\p{Ll}|[->] |[`*"])/gu;

function splitHeading(text: string): [heading: string, rest: string] {
  const lead = HEADING.exec(text)?.[0].length;
  if (lead === undefined) return ['', text];
  const words = text.slice(lead, HEADING_CHARACTERS);
  const end = [...words.matchAll(AFTER_HEADING)].find(([mark]) => mark === ' ')?.index;
  const cut = lead + (end ?? (text.length <= HEADING_CHARACTERS ? words.length : 0));
  return [text.slice(0, cut), text.slice(cut).trimStart()];
}

/**
 * A quotation's marks come a line apart. It is taken to end with the sentence in which the last one stands.
 * All that follows the first mark must stay optional: a match that could fail would try every way of counting lines.
 */
const QUOTATION = /(?<=^|[:.] )> (?:.{1,110}? > ){0,200}(?:.{0,110}?(?:[.!?]["”`)*]{0,3}(?= |$)|$))?/g;
const ITEM = /(?<=[.:;!?]["”`)*]{0,3}) (?=- \S|\d{1,2}\. [\p{Lu}*`])/gu;
const PARAGRAPH = /(?<=[.!?]["”`)*]{0,3}) (?=\*{0,2}(?:Bonus|Finding|Verdict)\b:? `)/g;

export function reflowProse(text: string): string {
  const [heading, rest] = splitHeading(text.replace(/(?:^| )---$/, ''));
  const body = rest
    .replace(QUOTATION, (quotation) => `\n\n${quotation.replaceAll(' > ', '\n> ')}\n\n`)
    .replace(ITEM, '\n')
    .replace(PARAGRAPH, '\n\n')
    .replaceAll(' --- ', '\n\n---\n\n');
  return `${heading}\n\n${body}`;
}

const LINE_STARTS = [
  String.raw`\$ \S`,
  String.raw`HTTP/[\d.]{1,3} \d{3}`,
  String.raw`(?:step)?\d\S{0,100} (?:http|exit)=\d`,
  String.raw`level=[a-z]{4,7} |[a-z_]{1,60} = \S`,
  String.raw`[A-Z]{4,8} {1,9}[A-Z][a-z]{2} [ \d]?\d \d\d:`,
  String.raw`[a-z]{1,12}\d{1,3} \d\d:\d\d:\d\d`,
  String.raw`\d{10}\.\d{3} `,
  '(?:[a-z]{1,20}(?:-[a-z]{1,20}){1,5}|date|server|link|location|etag|vary): ',
  String.raw`\{ ?"`,
];
const LINE_BREAK = new RegExp(
  String.raw` (?=${LINE_STARTS.join('|')})|(?<= \\| size=\d{1,12}) |(?<=[{,]) (?="[^"]{1,60}": )`,
  'g',
);

/** Commands, step lines, headers and log lines each get a line again. Only spaces are changed. */
export const reflowFence = (text: string): string => text.replace(LINE_BREAK, '\n');
