// What the full audit adds to `schema`: the roles as read from the files, and the transcript's form.
import type { Run } from '../../evidence/run.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import { LIMITS } from '../../schema/limits.ts';
import { listOf } from '../../schema/words.ts';
import { type CheckResult, Findings } from '../core/findings.ts';

type Code = 'role' | 'no-header' | 'no-scoring-table' | 'transcript-limit';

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

export function checkTranscriptForm(run: Run): CheckResult {
  const findings = new Findings<Code>('schema', { required: true });
  const { transcript, entry } = run;
  for (const note of run.roleNotes)
    findings.warn('role', note, { hint: 'Archive the run with --transcript, --entry or --rubric to name each file.' });
  if (!transcript) return findings.notApplicable('the run has no transcript');
  checkTranscript(transcript, findings);
  return findings.pass(`${listOf(['the manifest', ...(entry ? ['entry'] : []), 'transcript'])} are well formed`);
}
