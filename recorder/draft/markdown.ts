import { showHidden } from '../../evidence/hidden.ts';

/** Stands wherever the operator must write something. */
export const TODO = 'TODO';

/** The longest fence mark that the transcript's reader takes. */
export const LONGEST_MARK = 99;

/** A fence that its text cannot close, even once line breaks have been flattened to spaces. */
export function fence(text: string, language = ''): string {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const mark = '`'.repeat(Math.min(longest + 1, LONGEST_MARK));
  return `${mark}${language}\n${text.replace(/\n$/, '')}\n${mark}`;
}

/** A fence's info string that names its source. A name that an info string cannot hold is left out. */
export function citing(source: string, language = 'text'): string {
  if (/["`\n]/.test(source)) return language;
  return `${language} from=${/[\s,'}]/.test(source) ? `"${source}"` : source}`.trim();
}

export const span = (name: string): string => `\`${showHidden(name).replaceAll('`', "'")}\``;

export const spans = (names: readonly string[]): string => names.map(span).join(', ');

const row = (cells: readonly string[]): string => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;

export const table = (head: readonly string[], rows: readonly (readonly string[])[]): string =>
  [row(head), `|${'---|'.repeat(head.length)}`, ...rows.map(row)].join('\n');

/** Advice to the operator. No claim is read from a comment, and a rendered page does not show it. */
export const comment = (text: string): string => `<!-- ${text.replaceAll('-->', '→')} -->`;

export interface Section {
  readonly title: string;
  readonly blocks: readonly string[];
}
