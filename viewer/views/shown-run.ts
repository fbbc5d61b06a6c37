import type { Span } from '../../schema/body.ts';
import type { Audited } from '../../verifiers/audit.ts';
import { type Content, html } from '../html.ts';
import { fragmentOf } from '../location.ts';

/** A run, and where the page has it from. */
export interface Presented extends Audited {
  /** What the page's address calls it. The default is its id. */
  readonly name?: string | undefined;
  /** The name of the reader's file, if it came from one. */
  readonly file?: string | undefined;
  /** The way from the page to the top of its site, if the run is published there. */
  readonly top?: string | undefined;
}

/** One run, as one page shows it. */
export interface ShownRun extends Presented {
  readonly name: string;
  /** The names of all the runs on show, and which of them this is. */
  readonly names: readonly string[];
  readonly index: number;
  /** The audit was made in the reader's browser, where the evidence can be opened too. */
  readonly live: boolean;
}

export function shownRunsOf(runs: readonly Presented[], live: boolean): ShownRun[] {
  const nameOf = ({ name, run }: Presented) => name ?? run.id;
  return runs.map((one, index) => ({ ...one, name: nameOf(one), names: runs.map(nameOf), index, live }));
}

/** The address of a place in the run's files, if there is such a file to open. */
export function hrefOf({ run, name, names, live }: ShownRun, place: Partial<Span> | undefined): string | undefined {
  const { file, line, offset, length } = place ?? {};
  const path = file !== undefined && run.scrub(file);
  // Only a name that holds a secret is changed by scrubbing, so the plain comparison comes first.
  const known =
    live && (run.files.some((one) => one.path === file) || run.files.some((one) => run.scrub(one.path) === path));
  return known && path
    ? fragmentOf({ runs: names, open: { run: name, file: path, line, offset, length: length || undefined } })
    : undefined;
}

/** A link to a place in the run's files, or only its words if there is nothing to open. */
export function linkTo(shownRun: ShownRun, place: Partial<Span> | undefined, words: Content): Content {
  const href = hrefOf(shownRun, place);
  return href ? html`<a href="${href}">${words}</a>` : words;
}

/**
 * Marks the text that the browser compares with its own audit, so that it compares the very words that a reader saw.
 */
export const fact = (name: string, words: Content): Content => html`<span data-fact="${name}">${words}</span>`;
