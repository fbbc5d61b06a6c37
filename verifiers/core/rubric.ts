import { type RubricFile, titleOf } from '../../rubric/read.ts';
import { restates } from '../../rubric/restatements.ts';
import { shortDigest } from '../../schema/words.ts';
import type { Assessment } from './assessment.ts';
import { Findings } from './findings.ts';
import { lostFile } from './judged.ts';
import { explainResave, RESTORE_AS_SAVED } from './resave.ts';
import type { CoreCheck, CoreRun } from './run.ts';

type Code = 'mismatch' | 'missing' | 'restatement';

type Pin = NonNullable<Assessment['pin']>;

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

function checkRestatement({ assessment: { restatement, basis, rubricPin } }: CoreRun, findings: Findings<Code>): void {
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

export const checkRubric: CoreCheck = (run) => {
  const findings = new Findings<Code>('rubric', { required: true });
  const {
    entry,
    rubrics,
    assessment: { pin },
  } = run;
  checkRestatement(run, findings);
  if (!pin)
    return findings.unchecked(lostFile(run, 'entry') ?? lostFile(run, 'transcript') ?? 'the run pins no rubric');

  for (const file of rubrics) if (file.sha256 !== pin.value) reportMismatch(file, pin, findings);

  const [file] = rubrics;
  if (file) {
    const title = file.rubric && titleOf(file.rubric);
    return findings.pass(`${file.path}${title ? ` (${title})` : ''} matches the pin ${shortDigest(pin.value)}`);
  }
  const lost = lostFile(run, 'rubric');
  if (lost) return findings.unchecked(lost);
  const path = entry?.value.rubric?.path;
  findings.warn('missing', `the run pins ${path ?? 'a rubric'} but does not hold it`, {
    at: pin.place,
    hint:
      run.source.origin === 'folder' && run.profile
        ? `Give ${run.profile.path} a layout under \`rubrics\`, not commented out, whose \`in\` holds the rubric. Or name the file with --rubric.`
        : `Get the file with sha256 ${pin.value} from the publisher, and pass it with --rubric FILE.`,
  });
  return findings.unchecked(`the pinned rubric, ${shortDigest(pin.value)}, is not at hand`);
};
