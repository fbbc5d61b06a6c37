import type { EntryFile } from '../../rubric/entry.ts';
import { Findings } from './findings.ts';
import { lostFile, RUN_INIT } from './judged.ts';
import type { CoreCheck, CoreRun } from './run.ts';

type Code =
  | 'manifest'
  | `entry-${'syntax' | 'duplicate-key' | 'limit' | 'type' | 'shape'}`
  | 'quoted-number'
  | 'profile'
  | 'no-transcript';

const ENTRY_HINTS = {
  syntax: 'Correct the YAML or JSON there. Text that holds ": " or starts with a bracket needs quotes.',
  'duplicate-key': 'Keep one of the two: readers disagree on which counts.',
  limit: 'An entry is a short, flat document. Move the rest to a file of its own.',
  type: 'Correct the value. docs/runs.md gives the type of each key.',
};

function checkEntry(entry: EntryFile, findings: Findings<Code>): void {
  for (const { kind, message, place: at } of entry.faults) {
    if (entry.parsed && entry.isForeign('slug')) {
      const hint = `The entry is in another shape, so that key is ignored. ${RUN_INIT}`;
      findings.warn('entry-shape', `in the entry, ${message}`, { at, hint });
    } else {
      const lead = kind === 'type' ? 'in the entry,' : 'the entry cannot be read:';
      findings.error(`entry-${kind}`, `${lead} ${message}`, { at, hint: ENTRY_HINTS[kind] });
    }
  }
  for (const { message, place: at } of entry.quoted)
    findings.warn('quoted-number', message, { at, hint: 'Remove the quotes.' });
}

/** A broken profile says nothing against the run. It only keeps the entry or the rubric from being read. */
function checkProfile({ profile, entry, rubrics }: CoreRun, findings: Findings<Code>): boolean {
  const faults = [
    ...(profile?.faults ?? []),
    ...(entry?.misfits ?? []),
    ...rubrics.flatMap(({ mapped }) => mapped?.misfits ?? []),
  ];
  for (const { message, place: at } of faults) {
    findings.warn('profile', `${at.file}:${at.line}: ${message}`, {
      at,
      hint: 'Correct that line of the profile. docs/profiles.md describes its keys.',
    });
  }
  return faults.length === 0;
}

export const checkSchema: CoreCheck = (run) => {
  const findings = new Findings<Code>('schema', { required: true });
  const { files, entry, manifestFaults } = run;
  for (const fault of manifestFaults) {
    findings.error('manifest', `the manifest is invalid: ${fault}`, {
      hint: 'probeseal writes no such manifest. Ask the publisher for the original bundle.',
    });
  }
  if (entry) checkEntry(entry, findings);

  const fits = checkProfile(run, findings);

  const lost = lostFile(run, 'transcript') ?? lostFile(run, 'entry') ?? lostFile(run, 'profile');
  if (lost) return findings.unchecked(lost);
  if (!fits) return findings.unchecked('the profile does not fit the files');
  if (files.some(({ role }) => role === 'transcript'))
    return findings.pass(`the manifest ${entry ? 'and entry are' : 'is'} well formed`);
  if (manifestFaults.length === 0) {
    findings.warn('no-transcript', 'no file of the run is a transcript', {
      hint: 'Archive the run with its transcript, naming it with --transcript FILE if need be.',
    });
  }
  return findings.unchecked('the run has no transcript');
};
