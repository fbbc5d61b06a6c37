import type { Run } from '../evidence/run.ts';
import type { Claim } from '../rubric/claim.ts';
import { type RubricFile, titleOf } from '../rubric/read.ts';
import { restates } from '../rubric/restatements.ts';
import { shortDigest } from '../schema/words.ts';
import { type Check, Findings } from './check.ts';
import { explainResave, RESTORE_AS_SAVED } from './core/resave.ts';
import { lostFile } from './judged.ts';

type Code = 'mismatch' | 'pins-differ' | 'missing' | 'unpinned' | 'restatement';

interface Pin extends Claim<string> {
  readonly by: string;
}

/** The entry's first, as in `Assessment.rubricPin`. */
function pinsOf({ entry, transcript }: Run): Pin[] {
  const pins = transcript?.rubricPins.map((pin) => ({ ...pin, by: 'the transcript' })) ?? [];
  const value = entry?.value.rubric?.sha256?.toLowerCase();
  return entry && value ? [{ value, place: entry.place('rubric', 'sha256'), by: 'the entry' }, ...pins] : pins;
}

function abbreviates(short: string, digest: string): boolean {
  const [start = '', end = ''] = short.split('…');
  return digest.startsWith(start) && digest.endsWith(end);
}

function reportMismatch(file: RubricFile, pin: Pin, findings: Findings<Code>): void {
  const resave = explainResave(file.bytes, pin.value);
  const remedies = [
    resave && RESTORE_AS_SAVED,
    restates(file.rubric, pin.value) && 'This file restates the pinned rubric: pass it with --restatement instead.',
  ];
  findings.error('mismatch', `${file.path} is not the rubric that ${pin.by} pins${resave ? `: ${resave}` : ''}`, {
    at: pin.place,
    claimed: pin.value,
    computed: file.sha256,
    hint:
      remedies.find(Boolean) || 'Use the exact bytes that the run was scored by. A changed rubric is a new version.',
  });
}

function checkRestatement({ assessment: { restatement, basis, rubricPin } }: Run, findings: Findings<Code>): void {
  if (!restatement || basis === 'auditor') return;
  const [fault] = restatement.faults;
  const [why, hint] =
    basis === 'pinned'
      ? ['the pinned rubric can be read as it is', 'Leave --restatement out.']
      : fault
        ? [fault.message, 'docs/rubrics.md gives the shape of a restatement.']
        : [
            'it does not restate the pinned rubric',
            `A restatement of it holds "restates": "${rubricPin ?? '<sha256>'}".`,
          ];
  findings.warn('restatement', `${restatement.path} was not used: ${why}`, {
    at: fault?.place ?? { file: restatement.path },
    hint,
  });
}

export const checkRubric: Check = (run) => {
  const findings = new Findings<Code>('rubric', { required: true });
  const { transcript, entry, rubrics } = run;
  const [pin, ...others] = pinsOf(run);
  checkRestatement(run, findings);
  if (transcript?.header.length && transcript.rubricPins.length === 0) {
    findings.warn('unpinned', 'the transcript does not pin a rubric', {
      at: transcript.rubricPath?.place ?? { file: transcript.file.path },
      hint: "Give all 64 digits of the rubric's sha256 in the header's Rubric row.",
    });
  }
  if (!pin) return findings.unchecked(lostFile(run, 'transcript') ?? 'the run pins no rubric');

  const differing = [
    ...others.filter(({ value }) => value !== pin.value),
    ...(transcript?.shortPins ?? []).flatMap((short) =>
      abbreviates(short.value, pin.value) ? [] : { ...short, by: 'the transcript' },
    ),
  ];
  for (const other of differing) {
    const message =
      other.by === pin.by ? 'the transcript pins two rubrics' : 'the transcript and the entry pin different rubrics';
    findings.error('pins-differ', message, {
      at: other.place,
      claimed: other.value,
      computed: pin.value,
      hint: 'Pin the one rubric that the run was scored by, everywhere.',
    });
  }
  for (const file of rubrics) if (file.sha256 !== pin.value) reportMismatch(file, pin, findings);

  const [file] = rubrics;
  if (file) {
    const title = file.rubric && titleOf(file.rubric);
    return findings.pass(`${file.path}${title ? ` (${title})` : ''} matches the pin ${shortDigest(pin.value)}`);
  }
  const lost = lostFile(run, 'rubric');
  if (lost) return findings.unchecked(lost);
  const path = transcript?.rubricPath?.value ?? entry?.value.rubric?.path;
  findings.warn('missing', `the run pins ${path ?? 'a rubric'} but does not hold it`, {
    at: pin.place,
    hint: `Get the file with sha256 ${pin.value} from the publisher, and pass it with --rubric FILE.`,
  });
  return findings.unchecked(`the pinned rubric, ${shortDigest(pin.value)}, is not at hand`);
};
