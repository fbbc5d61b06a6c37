import { showHidden } from '../../evidence/hidden.ts';

/** Text that stays text in Markdown, a table cell included: no markup, HTML, link, mention or reference. */
export const escapeMarkdown = (text: string): string =>
  showHidden(text)
    .replace(/[\\`*_[\]<>|~&!$#]/g, '\\$&')
    .replace(/:(?=\/\/)|(?<=\bwww)\.|@/gi, (mark) => `${mark}&#8203;`);

/** A code span that its text cannot end, nor the table cell around it. */
export function codeSpan(text: string): string {
  const safe = showHidden(text).replace(/(\\*)\|/g, '$1$1\\|');
  const longest = (safe.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [ticks, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return safe === '' ? '' : `${ticks}${pad}${safe}${pad}${ticks}`;
}

/** Each cell must already have passed through `escapeMarkdown` or `codeSpan`. */
export const markdownTable = (head: readonly string[], rows: readonly (readonly string[])[]): string[] =>
  [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
