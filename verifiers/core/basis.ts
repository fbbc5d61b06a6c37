import { excerpt, plural } from '../../schema/words.ts';
import { Findings } from './findings.ts';
import { allHold, describe, type Ground, groundsOf, hintFor, whatIsStored } from './grounds.ts';
import { lostFile } from './judged.ts';
import type { CoreCheck } from './run.ts';

type Code = 'condition-false' | 'condition-unchecked' | 'unknown-judgement' | 'unreadable';

function subjectOf({ topic, name }: Ground): string {
  if (topic === 'blocker') return 'the blocker';
  if (topic === 'unknown') return name ? `\`${excerpt(name)}\`` : 'something unnamed';
  return `the ${topic === 'rung' ? 'rung of' : topic} \`${excerpt(name)}\``;
}

/** Compares each judgement with the evidence that its entry cites for it, and that its rubric requires. */
export const checkBasis: CoreCheck = (run) => {
  const { judgements } = groundsOf(run);
  const all = judgements.flatMap(({ conditions }) => conditions);
  const [unreadable] = run.conditions?.faults ?? [];
  const lost = lostFile(run, 'conditions');
  const findings = new Findings<Code>('basis', { required: all.length > 0 || !!unreadable || !!lost });
  if (run.manifest.version === 1) return findings.notApplicable('a format 1 run cites no evidence');

  const strays = judgements.filter(({ topic }) => topic === 'unknown');
  for (const ground of judgements) {
    for (const tested of ground.conditions) {
      const { result, source, text, found, place: at } = tested;
      findings.detail(`${ground.topic === 'blocker' ? 'blocker' : excerpt(ground.name)}: ${describe(tested)}`);
      if (result === 'false') {
        const lacks = source === 'requires' ? 'lacks what the rubric requires' : 'cites evidence that says otherwise';
        const hint = 'The stored response does not bear the judgement out. Correct the judgement or its condition.';
        findings.error('condition-false', `${subjectOf(ground)} ${lacks}`, {
          at,
          claimed: text,
          computed: whatIsStored(tested),
          hint,
        });
      } else if (result === 'unchecked') {
        findings.warn(
          'condition-unchecked',
          `for ${subjectOf(ground)}, the condition "${text}" could not be tested: ${found}`,
          { at, hint: hintFor(run, tested) },
        );
      }
    }
  }
  for (const ground of run.assessment.rubric ? strays : []) {
    findings.warn(
      'unknown-judgement',
      `\`because\` gives evidence for ${subjectOf(ground)}, which is not a judgement of this run`,
      {
        at: ground.conditions[0]?.place,
        hint: 'Each key of `because` is a dimension, a bonus, a finding, or "blocker".',
      },
    );
  }
  if (unreadable)
    findings.warn('unreadable', `the file of conditions cannot be read: ${unreadable.message}`, {
      at: unreadable.place,
      hint: 'Correct it, and archive the run again.',
    });

  const open = all.filter(({ result }) => result === 'unchecked').length;
  if (lost || unreadable) return findings.unchecked(lost ?? 'the file of conditions cannot be read');
  if (all.length === 0) return findings.notApplicable('no judgement cites evidence');
  if (open > 0) return findings.unchecked(`${open} of ${plural(all.length, 'condition')} could not be tested`);
  if (strays.length > 0) return findings.unchecked('some evidence is cited for no known judgement');
  return findings.pass(`${allHold(all.length)} on the stored files`);
};
