// Guesses where the line breaks within a flattened transcript's blocks were. This is for the eye only.

import { BLANK_LINE, restoreLineBreaks } from '../../evidence/transcript/line-breaks.ts';

export const reflowProse = (text: string): string =>
  restoreLineBreaks(text.replace(/(?:^| )---$/, '')).replaceAll(BLANK_LINE, '\n\n');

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
