import { hostsIn, shareService, titledName } from '../../evidence/target.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import type { EntryFile } from '../../rubric/entry.ts';
import { excerpt, listOf } from '../../schema/words.ts';
import { letterPattern } from '../../secrets/patterns.ts';
import type { ClaimFindings } from './findings.ts';

const WRONG_RUN = "Check that the entry is this run's, and correct whichever is wrong.";

const notALetter = letterPattern(String.raw`[^\p{L}\d]`, 'g');
const betweenWords = letterPattern(String.raw`[^\p{L}\p{M}\d]+`);

function letters(text: string): string {
  const folded = text.slice(0, 2000).normalize('NFD').toLowerCase();
  return folded.replace(notALetter(folded), '');
}

/** Whether some run of whole words in `text` is `name`, however either is punctuated. */
function spellsOut(text: string, name: string): boolean {
  const words = text.slice(0, 2000).split(betweenWords(text), 200).map(letters);
  const wanted = letters(name);
  return words.some((_, first) => {
    let run = '';
    for (const word of words.slice(first)) if (run.length < wanted.length) run += word;
    return run === wanted;
  });
}

/** Every Target row, and the entry's `target`, must name the service that the first row names. */
function compareHosts({ file, header }: Transcript, entry: EntryFile | undefined, findings: ClaimFindings): void {
  const [first, ...others] = header
    .filter(({ fact }) => fact === 'target')
    .map(({ cell }) => ({ hosts: hostsIn(cell.plain), by: 'the transcript', place: () => file.place(cell.start) }))
    .filter(({ hosts }) => hosts.length > 0);
  const entered = { hosts: hostsIn(entry?.value.target ?? ''), by: 'the entry', place: () => entry?.place('target') };
  for (const { hosts, by, place } of [...others, entered]) {
    if (!first || hosts.length === 0 || shareService(hosts, first.hosts)) continue;
    const claimed = listOf(hosts, 3);
    const computed = listOf(first.hosts, 3);
    const message = `${by} gives the target as ${claimed}, and the transcript's header as ${computed}`;
    findings.error('target', message, { at: place(), claimed, computed, hint: WRONG_RUN });
  }
}

/** The slug files the run under a target, so the transcript must know the target by that name somewhere. */
function compareSlug(transcript: Transcript, entry: EntryFile, findings: ClaimFindings): void {
  const { slug } = entry.value;
  const named = transcript.entryPath?.value;
  if (!slug || !named) return;
  const cells = transcript.header.filter(({ fact }) => fact === 'target' || fact === 'probe id');
  const names = [named, titledName(transcript) ?? '', ...cells.map(({ cell }) => cell.plain)];
  if (names.some((name) => spellsOut(name, slug))) return;
  findings.error('target', `the entry is about \`${excerpt(slug)}\`, a name that the transcript's header never gives`, {
    at: entry.place('slug'),
    claimed: excerpt(slug),
    computed: excerpt(named),
    hint: WRONG_RUN,
  });
}

function compareProbeId({ header }: Transcript, entry: EntryFile, findings: ClaimFindings): void {
  const id = entry.value.probe?.id;
  const stated = header.find(({ fact }) => fact === 'probe id')?.cell.plain;
  if (!id || !stated || letters(stated).includes(letters(id))) return;
  const claimed = excerpt(id);
  const computed = excerpt(stated);
  const message = `the entry's probe id is ${claimed}, and the transcript's is ${computed}`;
  findings.warn('probe-id', message, { at: entry.place('probe', 'id'), claimed, computed, hint: WRONG_RUN });
}

export function compareTarget(transcript: Transcript, entry: EntryFile | undefined, findings: ClaimFindings): void {
  compareHosts(transcript, entry, findings);
  if (!entry) return;
  compareSlug(transcript, entry, findings);
  compareProbeId(transcript, entry, findings);
}
