import type { RunFile } from '../../evidence/run-file.ts';
import type { FileState } from '../../schema/sealed-run.ts';
import { formatSize, plural, shortDigest } from '../../schema/words.ts';
import { type Content, type Html, html } from '../html.ts';
import { badge, type Tone } from './badge.ts';
import { atMost, code, section, table } from './parts.ts';
import { linkTo, type ShownRun } from './shown-run.ts';

const MOST_FILES = 1000;

const TONES: Record<FileState, Tone> = {
  intact: 'good',
  damaged: 'bad',
  missing: 'bad',
  purged: 'open',
  withheld: 'open',
};

export const stateOf = ({ state, masks }: RunFile): Content => [
  state === 'intact' ? state : badge(TONES[state], state),
  masks.length > 0 && html`, <mark class="masked">${plural(masks.length, 'value')} masked</mark>`,
];

const fileRow = (shownRun: ShownRun, file: RunFile): Content[] => [
  linkTo(shownRun, { file: file.path }, shownRun.run.scrub(file.path)),
  html`<span class="tight">${file.role}</span>`,
  html`<span class="tight">${formatSize(file.size)}</span>`,
  file.sha256 && html`<span class="tight muted">${code(shortDigest(file.sha256))}</span>`,
  stateOf(file),
];

/** The documents come before the steps, and whatever is not intact before both. */
const rank = ({ state, role }: RunFile): number =>
  state === 'intact' ? ['transcript', 'entry', 'rubric', 'proxy-log', 'step', 'other'].indexOf(role) : -1;

export function filesCard(shownRun: ShownRun): Html {
  const fileTable = (shown: RunFile[]) =>
    table(
      ['File', 'Role', 'Size', 'sha256', 'State'],
      shown.map((file) => fileRow(shownRun, file)),
    );
  const sorted = shownRun.run.files.toSorted((a, b) => rank(a) - rank(b));
  return html`<div class="card">${atMost(MOST_FILES, sorted, fileTable, 'probeseal show')}</div>`;
}

export function filesSection(shownRun: ShownRun): Html {
  const { files, manifest, scrub } = shownRun.run;
  const excluded = manifest.excludes.map((pattern) => [' ', code(scrub(pattern))]);
  return section(
    'files',
    'Files',
    html`The run has ${plural(files.length, 'file')}. A masked value was removed before sealing, and is not in the bundle.
${excluded.length > 0 && html`Left out by the operator:${excluded}.`}`,
    filesCard(shownRun),
  );
}
