import { type Content, html } from '../html.ts';
import { filesSection } from './files.ts';
import type { ShownRun } from './shown-run.ts';
import { summaryView } from './summary.ts';
import { timelineSection } from './timeline.ts';
import { transcriptSection } from './transcript.ts';

const SECTIONS = {
  score: 'Score',
  checks: 'Checks',
  timeline: 'Timeline',
  transcript: 'Transcript',
  files: 'Files',
  recheck: 'Check it yourself',
};

/** The summary, and the evidence behind it. Only the browser draws this, from the bundle that it has audited. */
export function fullView(shownRuns: readonly ShownRun[]): Content {
  const [shownRun, later] = shownRuns;
  if (!shownRun || later) return summaryView(shownRuns);
  const links = Object.entries(SECTIONS).map(([id, title]) => html`<a href="#${id}">${title}</a>`);
  const contents = html`<nav class="contents" aria-label="Sections">${links}</nav>`;
  return [
    summaryView(shownRuns, contents),
    timelineSection(shownRun),
    transcriptSection(shownRun),
    filesSection(shownRun),
  ];
}
