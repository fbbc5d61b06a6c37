// The checks word their advice for the command. A page has no flags, so here it is put in the page's terms.
import { type Content, html } from '../html.ts';
import { folded } from './parts.ts';

/** Whole phrases, so that a flag which the evidence quotes is left as it is. */
const REWORDINGS: readonly (readonly [RegExp, string])[] = [
  [/give --key to say/, "give this page the publisher's public key to say"],
  [/give --notary to say/, 'give this page a trust file with notaries to say'],
  [/give --witness to say/, "give this page a witness's key to say"],
  [/give --tsa-root to say/, 'give this page a root certificate to say'],
  [/repeat --key(?: with that key)?\.$/, 'give this page that key too.'],
  [/leave out --key\.$/, 'remove the key from this page.'],
  [/, as --tsa-root\.$/, ', to this page.'],
  [/lower --quorum\.$/, "lower your trust file's quorum."],
  [/without --key or --witness$/, "without the publisher's key or a witness's"],
  [/^without --origin,/, 'without an origin in your trust file,'],
  [/an earlier checkpoint \(--since\)/, 'an earlier checkpoint, which the command takes,'],
  [/which --json lists$/, 'which the command lists'],
];

export const inPageTerms = (text: string): string =>
  REWORDINGS.reduce((words, [phrase, instead]) => words.replace(phrase, instead), text);

/** A flag within a whole command, as in "probeseal export --sign", explains itself. */
export const namesFlag = (text: string): boolean => /(?<![\w-])--[a-z]/.test(text.replace(/"probeseal [^"]*"/g, ''));

/** A remedy that the page cannot carry out says so, and keeps its flags folded away. */
export function remedy(hint: string | undefined): Content {
  const words = hint && inPageTerms(hint);
  return words && namesFlag(words)
    ? html`<div class="command-only">${folded('This takes the probeseal command, not the page', words)}</div>`
    : words;
}
