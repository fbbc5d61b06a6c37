import { isOnlyNegative } from '../../rubric/conditions/condition.ts';
import { lookUp } from '../../rubric/names.ts';
import type { Exchange } from '../../schema/exchange.ts';
import { plural } from '../../schema/words.ts';
import { type CheckResult, Findings } from './findings.ts';
import { allHold, describe, groundsOf, hintFor, type Tested, whatIsStored } from './grounds.ts';
import type { CoreCheck, CoreRun } from './run.ts';

type Code = 'condition-false' | 'condition-unchecked' | 'task-passed' | 'interventions-unstated' | 'weak';

function leaveUnchecked(run: CoreRun, conditions: readonly Tested[], findings: Findings<Code>): CheckResult {
  const open = conditions.filter(({ result }) => result === 'unchecked');
  for (const tested of open) {
    const { text, found, place } = tested;
    findings.warn('condition-unchecked', `the condition "${text}" could not be tested: ${found}`, {
      at: place,
      hint: hintFor(run, tested),
    });
  }
  return findings.unchecked(`${open.length} of ${plural(conditions.length, 'condition')} could not be tested`);
}

/** Why conditions that all hold still do not show a task done; a clause each. */
function* weaknesses(
  { entry, fromTranscript }: CoreRun,
  conditions: readonly Tested[],
): Generator<[why: string, hint: string]> {
  if ([entry?.value.probe?.mode, fromTranscript?.mode].some((mode) => /^\W*gate\b/i.test(mode ?? ''))) {
    yield [
      'a run in the mode "gate" does not attempt the task',
      'Probe the task from end to end, or give another verdict.',
    ];
  }
  if (conditions.every(({ condition }) => isOnlyNegative(condition))) {
    yield [
      'every condition is negative, and would hold if nothing had been done',
      'Add a condition on something that only success gives.',
    ];
  }
  const stated = new Set(conditions.flatMap(({ condition, passed }) => (condition.status === undefined ? [] : passed)));
  const errorOf = (exchange: Exchange): number | undefined => {
    // Taking away the file that holds a status must not make a success of an error.
    const status = exchange.status ?? fromTranscript?.statuses?.get(exchange.label ?? '');
    if (stated.has(exchange)) return undefined;
    return status === undefined ? exchange.exit || undefined : status === 0 || status >= 400 ? status : undefined;
  };
  for (const { text, passed } of conditions) {
    const [error, ...others] = passed.map(errorOf);
    if (error === undefined || others.includes(undefined)) continue;
    yield [
      `"${text}" is true only of a failed step, with status ${error}`,
      `If that answer is the success, say so with "status: ${error}".`,
    ];
  }
}

function checkPassed(run: CoreRun, conditions: readonly Tested[], findings: Findings<Code>): CheckResult {
  const { verdict } = run.assessment.judgement;
  for (const tested of conditions.filter(({ result }) => result === 'false')) {
    const { text, place } = tested;
    findings.error(
      'condition-false',
      `the verdict "${verdict}" says that the task passed, but one of its conditions is false`,
      {
        at: place,
        claimed: text,
        computed: whatIsStored(tested),
        hint: 'The stored response does not show the task done. Correct the verdict, or probe again.',
      },
    );
  }
  if (conditions.some(({ result }) => result === 'unchecked')) return leaveUnchecked(run, conditions, findings);
  const weak = conditions.every(({ result }) => result === 'true') ? [...weaknesses(run, conditions)] : [];
  for (const [why, hint] of weak)
    findings.warn('weak', `the conditions do not show that the task passed: ${why}`, {
      at: conditions[0]?.place,
      hint,
    });
  // These rules came with format 2, so in a format 1 run they only warn.
  if (weak[0] && run.manifest.version > 1) return findings.unchecked(weak[0][0]);
  return findings.pass(`${allHold(conditions.length)} on the stored files`);
}

function checkBlocked(run: CoreRun, conditions: readonly Tested[], findings: Findings<Code>): CheckResult {
  const { verdict } = run.assessment.judgement;
  const count = (wanted: string) => conditions.filter(({ result }) => result === wanted).length;
  if (count('false') > 0) {
    const share = `${count('false')} of ${plural(conditions.length, 'condition')}`;
    return findings.pass(
      `the task did not pass, as "${verdict}" says: ${share} ${count('false') === 1 ? 'is' : 'are'} false`,
    );
  }
  if (count('unchecked') > 0) return leaveUnchecked(run, conditions, findings);

  if (!run.fromTranscript)
    return findings.unchecked('the task passed, and only the transcript says whether a person helped');
  const { interventions } = run.fromTranscript;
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

/** Compares the verdict with the reference task's own machine check. */
export const checkTask: CoreCheck = (run) => {
  const { rubric, judgement } = run.assessment;
  const { verdict } = judgement;
  const rule = lookUp(rubric?.verdicts, verdict);
  const findings = new Findings<Code>('task', { required: rule?.task_passed === true });
  const conditions = groundsOf(run).passWhen;
  for (const condition of conditions) findings.detail(describe(condition));

  if (verdict === undefined) return findings.unchecked('the run states no verdict');
  if (!rule) return findings.unchecked(`no rubric at hand says what the verdict "${verdict}" claims of the task`);
  if (!rule.task_passed && !rule.needs_blocker) {
    return findings.notApplicable(`the verdict "${verdict}" claims nothing of the task`);
  }
  if (conditions.length === 0) {
    return findings.unchecked(`${run.entry ? 'the entry has no' : 'there is no entry, and so no'} pass_when to test`);
  }
  return rule.task_passed ? checkPassed(run, conditions, findings) : checkBlocked(run, conditions, findings);
};
