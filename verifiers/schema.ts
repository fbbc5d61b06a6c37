import type { Transcript } from '../evidence/transcript/transcript.ts';
import type { EntryFile } from '../rubric/entry.ts';
import { LIMITS } from '../schema/limits.ts';
import { listOf } from '../schema/words.ts';
import { type Check, Findings } from './check.ts';
import { lostFile } from './judged.ts';

type Code =
  | 'manifest'
  | 'role'
  | `entry-${'syntax' | 'duplicate-key' | 'limit' | 'type' | 'shape'}`
  | 'quoted-number'
  | 'no-transcript'
  | 'no-header'
  | 'no-scoring-table'
  | 'transcript-limit';

const ENTRY_HINTS = {
  syntax: 'Correct the YAML or JSON there. Text that holds ": " or starts with a bracket needs quotes.',
  'duplicate-key': 'Keep one of the two: readers disagree on which counts.',
  limit: 'An entry is a short, flat document. Move the rest to a file of its own.',
  type: 'Correct the value. docs/runs.md gives the type of each key.',
};

function checkEntry(entry: EntryFile, findings: Findings<Code>): void {
  // Another index may use our key names for other things.
  const foreign = entry.parsed && entry.lacks.length > 0;
  for (const { kind, message, place: at } of entry.faults) {
    if (foreign) {
      const hint = 'The entry is in another shape, so that key is ignored. docs/runs.md gives the shape that is read.';
      findings.warn('entry-shape', `in the entry, ${message}`, { at, hint });
    } else {
      const lead = kind === 'type' ? 'in the entry,' : 'the entry cannot be read:';
      findings.error(`entry-${kind}`, `${lead} ${message}`, { at, hint: ENTRY_HINTS[kind] });
    }
  }
  for (const { message, place: at } of entry.quoted)
    findings.warn('quoted-number', message, { at, hint: 'Remove the quotes.' });
}

function checkTranscript(
  { file, header, scoring, blocks, flattened, unreadFrom }: Transcript,
  findings: Findings<Code>,
) {
  if (unreadFrom !== undefined) {
    const message = `the transcript has more than ${LIMITS.transcriptFences} fences, or ${LIMITS.transcriptMarks} headings, cells or other marks, and was read no further`;
    const hint = 'Keep bulky output in step files, and quote only what the verdict rests on.';
    return findings.error('transcript-limit', message, { at: file.place(unreadFrom), hint });
  }
  const unclosed = blocks.find((block) => block.kind === 'fence' && !block.closed);
  const at = file.place(unclosed?.start ?? 0);
  const remedy = (table: string) => {
    if (unclosed) return 'Close the fence that opens here: nothing after it is read as a claim.';
    return `Add ${table}, outside any fence or comment.${flattened ? ' With no line breaks, each row needs its outer pipes.' : ''}`;
  };
  if (header.length === 0) {
    const hint = remedy('a two-column table with rows such as Entry, Target, Rubric and Verdict');
    findings.error('no-header', 'the transcript has no header table', { at, hint });
  }
  if (scoring.length === 0) {
    const hint = remedy('a table with the columns "dimension | rung | why"');
    findings.error('no-scoring-table', 'the transcript has no scoring table', { at, hint });
  }
}

export const checkSchema: Check = (run) => {
  const findings = new Findings<Code>('schema', { required: true });
  const { transcript, entry, manifestFaults } = run;
  for (const fault of manifestFaults) {
    findings.error('manifest', `the manifest is invalid: ${fault}`, {
      hint: 'probeseal writes no such manifest. Ask the publisher for the original bundle.',
    });
  }
  for (const note of run.roleNotes)
    findings.warn('role', note, { hint: 'Archive the run with --transcript, --entry or --rubric to name each file.' });
  if (entry) checkEntry(entry, findings);
  if (transcript) checkTranscript(transcript, findings);

  const lost = lostFile(run, 'transcript') ?? lostFile(run, 'entry');
  if (lost) return findings.unchecked(lost);
  if (transcript)
    return findings.pass(`${listOf(['the manifest', ...(entry ? ['entry'] : []), 'transcript'])} are well formed`);
  if (manifestFaults.length === 0) {
    findings.warn('no-transcript', 'no file of the run is a transcript', {
      hint: 'Archive the run with its transcript, naming it with --transcript FILE if need be.',
    });
  }
  return findings.unchecked('the run has no transcript');
};
