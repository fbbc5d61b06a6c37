// What the full audit adds to `schema`: the roles as read from the files, and the transcript's size.
import type { Run } from '../../evidence/run.ts';
import type { Transcript } from '../../evidence/transcript/transcript.ts';
import { LIMITS } from '../../schema/limits.ts';
import { listOf } from '../../schema/words.ts';
import { type CheckResult, Findings } from '../core/findings.ts';

type Code = 'role' | 'transcript-limit';

function checkLimits({ file, unreadFrom }: Transcript, findings: Findings<Code>): void {
  if (unreadFrom === undefined) return;
  const { transcriptFences, transcriptMarks, transcriptParagraphs } = LIMITS;
  const message = `the transcript has more than ${transcriptFences} fences, ${transcriptMarks} headings and cells or ${transcriptParagraphs} paragraphs, and was read no further`;
  const hint = 'Keep bulky output in step files, and quote only what the verdict rests on.';
  findings.error('transcript-limit', message, { at: file.place(unreadFrom), hint });
}

export function checkTranscriptForm(run: Run): CheckResult {
  const findings = new Findings<Code>('schema', { required: true });
  const { transcript, entry } = run;
  for (const note of run.roleNotes)
    findings.warn('role', note, { hint: 'Archive the run with --transcript, --entry or --rubric to name each file.' });
  if (!transcript) return findings.notApplicable('the run has no transcript');
  checkLimits(transcript, findings);
  return findings.pass(`${listOf(['the manifest', ...(entry ? ['entry'] : []), 'transcript'])} are well formed`);
}
