import assert from 'node:assert/strict';
import { assess } from '../../evidence/assessment.ts';
import { readEgress } from '../../evidence/egress.ts';
import { readTraffic } from '../../evidence/steps/steps.ts';
import { readTimeline } from '../../evidence/timeline.ts';
import { readTranscript } from '../../evidence/transcript/transcript.ts';
import { validate } from '../../schema/generated/validate-report.js';
import { TextFile } from '../../schema/text.ts';
import { auditRun } from '../../verifiers/audit.ts';
import { BLOCKED, COMPLETED, honest, loadFiles } from '../support/runs.ts';
import { fuzz } from './fuzzing.ts';

// The evidence is of a completed run, and the pin holds. Only the transcript, which tells of a blocked one, stands between it and `verified`.
const run = await loadFiles(honest(COMPLETED));
const told = honest(BLOCKED)['transcript.md'];

fuzz(
  'no damage to a transcript that contradicts its entry lets the run verify',
  [told, told.replace(/\n+/g, ' ')],
  async (bytes) => {
    const transcript = readTranscript(new TextFile('transcript.md', bytes));
    const { entry, rubrics, files } = run;
    const timeline = readTimeline(transcript, entry);
    const report = await auditRun({
      ...run,
      transcript,
      timeline,
      assessment: assess({ transcript, entry, rubrics }),
      egress: readEgress({ transcript, entry, timeline, logs: [] }),
      ...readTraffic(transcript, files),
    });
    assert.ok(validate(report), JSON.stringify(validate.errors));
    assert.notEqual(report.outcome, 'verified');
  },
);
