import type { Place } from '../../schema/text.ts';
import type { Audited } from '../../verifiers/audit.ts';
import { type Content, html } from '../html.ts';
import { fragmentOf } from '../location.ts';

export type { Audited };

/** One run, as one page shows it. */
export interface Scene extends Audited {
  /** Which of the page's runs this is. */
  readonly index: number;
  /** The audit was made in the reader's browser, where the evidence can be opened too. */
  readonly live: boolean;
}

/** A link to a place in the run's files, or only its words if there is nothing to open. */
export function linkTo({ run, index, live }: Scene, place: Partial<Place> | undefined, words: Content): Content {
  const { file, line, offset } = place ?? {};
  const path = file !== undefined && run.scrub(file);
  // Only a name that holds a secret is changed by scrubbing, so the plain comparison comes first.
  const known =
    live && (run.files.some((one) => one.path === file) || run.files.some((one) => run.scrub(one.path) === path));
  return known && path ? html`<a href="${fragmentOf({ run: index, file: path, line, offset })}">${words}</a>` : words;
}

/** Marks what the browser holds against its own audit, so that it compares the very words that a reader saw. */
export const fact = (name: string, words: Content): Content => html`<span data-fact="${name}">${words}</span>`;
