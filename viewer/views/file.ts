import type { Run } from '../../evidence/run.ts';
import type { RunFile } from '../../evidence/run-file.ts';
import { decodeFile } from '../../schema/body.ts';
import type { FileState } from '../../schema/sealed-run.ts';
import { excerpt, formatSize, listOf } from '../../schema/words.ts';
import { type Content, type Html, html } from '../html.ts';
import { fragmentOf, type Location } from '../location.ts';
import { notice } from './badge.ts';
import { stateOf } from './files.ts';
import { listingOf } from './listing.ts';
import { scrubbedHeadingOf } from './outcome.ts';
import { code, terms } from './parts.ts';

const ABSENT: Record<Exclude<FileState, 'intact'>, string> = {
  damaged: 'The bytes in the bundle are not the ones that were sealed, so they are not shown.',
  missing: 'The bundle lacks this file, and has no record of why.',
  purged: 'The publisher erased this file, on the record. Only its digest remains.',
  withheld: 'This file was never stored: it held a secret that could not be masked, or it could not be searched.',
};

function contents(run: Run, file: RunFile, location: Location, runs: readonly string[]): Content {
  if (file.state !== 'intact') return notice('open', ABSENT[file.state]);
  if (file.size === 0) return notice('info', 'This file is empty.');
  const text = decodeFile(file);
  if (!text) {
    const why = file.bytes ? 'is not text' : 'is too large to show here';
    return notice('info', html`This file ${why}. ${code('probeseal checkout')} writes a bundle's files into a folder.`);
  }
  const { lines, earlier, later } = listingOf(text, file.masks, location, run.scrub);
  const turn = (words: string, from: number | undefined) =>
    from !== undefined &&
    html`<p><a class="button" href="${fragmentOf({ runs, open: { run: location.run, file: location.file, from } })}">${words}</a></p>`;
  return [turn('Show what comes before', earlier), lines, turn('Show what follows', later)];
}

/** One file of a run, opened at a location. `runs` names those on show. */
export function fileView(run: Run, location: Location, runs: readonly string[]): Html {
  const file = run.files.find(({ path }) => run.scrub(path) === location.file);
  const { target, started } = scrubbedHeadingOf(run);
  const letter = runs.length > 1 && `Run ${runs[0] === location.run ? 'A' : 'B'}`;
  const whose = [letter, excerpt(target ?? ''), started?.slice(0, 10)].filter(Boolean).join(' · ');
  const title = html`<h2 id="file-title">${location.file} <small>${whose}</small></h2>`;
  if (!file) return html`${title}${notice('open', 'The run has no file of this name.')}`;
  const rules = [...new Set(file.masks.map(({ rule }) => rule))].map(run.scrub);
  const facts = terms({
    File: html`${file.role}, ${formatSize(file.size)}, ${stateOf(file)}`,
    sha256: code(file.sha256),
    Found: code(file.found?.sha256),
    'Masked by': rules.length > 0 && listOf(rules),
    Original: file.original && [
      formatSize(file.original.size),
      file.original.sha256 && [', sha256 ', code(file.original.sha256)],
    ],
  });
  return html`${title}${facts}${contents(run, file, location, runs)}`;
}
