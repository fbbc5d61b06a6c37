// What the checks on a run's judgement share: why it may be uncheckable, and how a misfit is reported.

import type { Misfit } from '../../rubric/misfits.ts';
import type { PinnedRole } from '../../schema/manifest.ts';
import type { Findings } from './findings.ts';
import type { CoreRun } from './run.ts';

export const RUN_INIT =
  'Run "probeseal init" in the index\'s repository, and archive the run again; or audit with --profile FILE.';

/** A wrong pointer makes an honest judgement look wrong, so a hint that blames the judgement names the profile too. */
export const orTheProfile = ({ profile }: CoreRun, hint: string): string =>
  profile ? `${hint} If the judgement is right, check the pointers and rules in ${profile.path}.` : hint;

/** "entry.yaml is damaged", if the run lists a file in this role whose bytes cannot be read. `integrity` reports it. */
export function lostFile(run: CoreRun, role: PinnedRole): string | undefined {
  const file = run.files.find((candidate) => candidate.role === role);
  if (!file || file.bytes) return undefined;
  return `${file.path} is ${file.state === 'intact' ? 'too large to read' : file.state}`;
}

/** Why there is no rubric to judge by. */
export function whyNoRubric(run: CoreRun): string {
  const { rubricPin } = run.assessment;
  if (rubricPin === undefined) return lostFile(run, 'entry') ?? 'the run pins no rubric';
  if (run.rubrics.some(({ sha256 }) => sha256 === rubricPin)) return 'the pinned rubric is in another shape';
  return lostFile(run, 'rubric') ?? 'the pinned rubric is not at hand';
}

/**
 * Reports each misfit. A name that a partial rubric does not know is only a warning, and those misfits are returned.
 */
export function reportMisfits<Code extends string>(
  run: CoreRun,
  misfits: readonly Misfit<Code>[],
  findings: Pick<Findings<Code | 'not-restated'>, 'error' | 'warn'>,
  hint: string,
): Misfit[] {
  const unknown: Misfit[] = [];
  for (const misfit of misfits) {
    const { code, topic, name, message, claimed, allowed } = misfit;
    const at = run.assessment.locate(topic, name);
    if (misfit.unknown && run.assessment.rubric?.partial) {
      unknown.push(misfit);
      const what =
        code === 'off-ladder'
          ? `the rung ${claimed} of \`${name}\``
          : `the ${topic === 'rung' ? 'dimension' : topic} \`${claimed}\``;
      findings.warn('not-restated', `the partial restatement does not know ${what}, so it is unchecked`, {
        at,
        hint: 'Supply the pinned rubric with --rubric FILE, or a fuller restatement with --restatement FILE.',
      });
    } else {
      findings.error(code, message, {
        at,
        claimed,
        computed: `the rubric allows ${allowed}`,
        hint: orTheProfile(run, hint),
      });
    }
  }
  return unknown;
}
