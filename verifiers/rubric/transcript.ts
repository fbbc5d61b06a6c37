import type { Run } from '../../evidence/run.ts';
import { type CheckResult, Findings } from '../core/findings.ts';

function abbreviates(short: string, digest: string): boolean {
  const [start = '', end = ''] = short.split('…');
  return digest.startsWith(start) && digest.endsWith(end);
}

/** What the full audit adds to `rubric`: each pin in the transcript must be the one that the run is scored by. */
export function checkTranscriptPins({ transcript, assessment: { pin } }: Run): CheckResult {
  const findings = new Findings<'pins-differ' | 'unpinned'>('rubric', { required: true });
  if (transcript?.header.length && transcript.rubricPins.length === 0) {
    findings.warn('unpinned', 'the transcript does not pin a rubric', {
      at: transcript.rubricPath?.place ?? { file: transcript.file.path },
      hint: "Give all 64 digits of the rubric's sha256 in the header's Rubric row.",
    });
  }
  if (!transcript || !pin) return findings.notApplicable('there are no two pins to compare');
  const differing = [
    ...transcript.rubricPins.filter(({ value }) => value !== pin.value),
    ...transcript.shortPins.filter(({ value }) => !abbreviates(value, pin.value)),
  ];
  for (const other of differing) {
    const message =
      pin.by === 'the transcript'
        ? 'the transcript pins two rubrics'
        : 'the transcript and the entry pin different rubrics';
    findings.error('pins-differ', message, {
      at: other.place,
      claimed: other.value,
      computed: pin.value,
      hint: 'Pin the one rubric that the run was scored by, everywhere.',
    });
  }
  return findings.notApplicable('the pins agree');
}
