import { type Content, html } from '../html.ts';
import { filesSection } from './files.ts';
import type { Scene } from './scene.ts';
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
export function fullView(scenes: readonly Scene[]): Content {
  const [scene, later] = scenes;
  if (!scene || later) return summaryView(scenes);
  const links = Object.entries(SECTIONS).map(([id, title]) => html`<a href="#${id}">${title}</a>`);
  const contents = html`<nav class="contents" aria-label="Sections">${links}</nav>`;
  return [summaryView(scenes, contents), timelineSection(scene), transcriptSection(scene), filesSection(scene)];
}
