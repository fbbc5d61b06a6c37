import type { Run } from '../evidence/run.ts';
import { type ConditionResult, evaluateTask } from '../evidence/steps/task.ts';
import { lookUp } from '../rubric/names.ts';
import { plural } from '../schema/words.ts';
import { type Check, type CheckResult, Findings } from './check.ts';

type Code = 'condition-false' | 'condition-unchecked' | 'task-passed' | 'interventions-unstated';

function describe({ text, result, found }: ConditionResult): string {
  if (result === 'true') return `true: ${text}`;
  return `${result}: ${text} (${result === 'false' ? 'stored: ' : ''}${found})`;
}

function leaveUnchecked(conditions: readonly ConditionResult[], findings: Findings<Code>): CheckResult {
  const open = conditions.filter(({ result }) => result === 'unchecked');
  for (const { text, found, place } of open) {
    findings.warn('condition-unchecked', `the condition "${text}" could not be tested: ${found}`, {
      at: place,
      hint: "Seal the step's raw response with the run, and test a value in it that is no secret.",
    });
  }
  return findings.unchecked(`${open.length} of ${plural(conditions.length, 'condition')} could not be tested`);
}

const allHold = (count: number): string =>
  count === 1 ? 'the one condition holds' : `${count === 2 ? 'both' : `all ${count}`} conditions hold`;

function checkPassed(verdict: string, conditions: readonly ConditionResult[], findings: Findings<Code>): CheckResult {
  for (const { text, result, found, place } of conditions) {
    if (result !== 'false') continue;
    findings.error(
      'condition-false',
      `the verdict "${verdict}" says that the task passed, but one of its conditions is false`,
      {
        at: place,
        claimed: text,
        computed: found === 'absent' ? 'nothing is stored there' : `the stored value is ${found}`,
        hint: 'The stored response does not show the task done. Correct the verdict, or probe again.',
      },
    );
  }
  if (conditions.some(({ result }) => result === 'unchecked')) return leaveUnchecked(conditions, findings);
  return findings.pass(`${allHold(conditions.length)} on the stored files`);
}

function checkBlocked(run: Run, conditions: readonly ConditionResult[], findings: Findings<Code>): CheckResult {
  const { verdict } = run.assessment.judgement;
  const count = (wanted: string) => conditions.filter(({ result }) => result === wanted).length;
  if (count('false') > 0) {
    const share = `${count('false')} of ${plural(conditions.length, 'condition')}`;
    return findings.pass(
      `the task did not pass, as "${verdict}" says: ${share} ${count('false') === 1 ? 'is' : 'are'} false`,
    );
  }
  if (count('unchecked') > 0) return leaveUnchecked(conditions, findings);

  const interventions = run.transcript?.humanInterventions?.value;
  const holds = allHold(conditions.length);
  const at = run.entry?.place('verdict');
  if (interventions === undefined) {
    findings.warn('interventions-unstated', `the verdict is "${verdict}", yet ${holds}`, {
      at,
      hint: 'If a person helped, say so in the "Human interventions" row of the transcript. If none did, correct the verdict.',
    });
    return findings.unchecked('the task passed, and the transcript does not say whether a person helped');
  }
  if (interventions === 0) {
    findings.error(
      'task-passed',
      `the verdict "${verdict}" says that something stopped the task, but it passed unaided`,
      {
        at,
        claimed: verdict,
        computed: `${holds}, with 0 human interventions`,
        hint: 'Correct the verdict or, if the task asks for more than pass_when tests, add that condition.',
      },
    );
  }
  return findings.pass(`${holds}, but only after ${plural(interventions, 'human intervention')}`);
}

/** Holds the verdict against the reference task's own machine check. */
export const checkTask: Check = (run) => {
  const { rubric, judgement } = run.assessment;
  const { verdict } = judgement;
  const rule = lookUp(rubric?.verdicts, verdict);
  const findings = new Findings<Code>('task', { required: rule?.task_passed === true });
  const conditions = evaluateTask(run);
  for (const condition of conditions) findings.detail(describe(condition));

  if (verdict === undefined) return findings.unchecked('the run states no verdict');
  if (!rule) return findings.unchecked(`no rubric at hand says what the verdict "${verdict}" claims of the task`);
  if (!rule.task_passed && !rule.needs_blocker) {
    return findings.notApplicable(`the verdict "${verdict}" claims nothing of the task`);
  }
  if (conditions.length === 0) {
    return findings.unchecked(`${run.entry ? 'the entry has no' : 'there is no entry, and so no'} pass_when to test`);
  }
  return rule.task_passed ? checkPassed(verdict, conditions, findings) : checkBlocked(run, conditions, findings);
};
