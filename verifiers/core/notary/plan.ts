// Whether the run is judged by the rubric, profile and task that the notary signed before the probe ran.
import { digestOfTask, type Plan } from '../../../schema/notary.ts';
import { excerpt, listOf } from '../../../schema/words.ts';
import type { Findings } from '../findings.ts';
import { hostOf, isTargets } from '../level.ts';
import type { CoreRun } from '../run.ts';
import type { Notarisation } from './statements.ts';

const PARTS = ['rubric', 'profile', 'task'] as const;

type Part = (typeof PARTS)[number];
export type PlanCode = Part | 'other-target';

/** Null where the run has none, and undefined where it cannot be told. */
function partsOf({ assessment, files, entry, conditions }: CoreRun): Record<Part, string | null | undefined> {
  const passWhen = [entry, conditions].flatMap((file) => file?.value.pass_when ?? []);
  const isLost = !entry?.parsed || (!conditions && files.some(({ role }) => role === 'conditions'));
  return {
    rubric: assessment.rubricPin,
    profile: files.find(({ role }) => role === 'profile')?.sha256 ?? (entry ? null : undefined),
    task: isLost ? undefined : passWhen.length > 0 ? digestOfTask(passWhen) : null,
  };
}

function checkTarget(run: CoreRun, plans: readonly Plan[], findings: Findings<PlanCode>): void {
  const [slug, { target, egress } = {}] = [run.assessment.target, run.entry?.value];
  const hint = "Another probe's captures were put into this run. Do not rely on it.";
  const other = plans.find((plan) => plan.target && slug && plan.target !== slug)?.target;
  const hosts = [...new Set(plans.flatMap(({ allowlist }) => allowlist.flatMap((entry) => hostOf(entry) ?? [])))];
  // An API may have another domain than its target, so the target's domain is compared only if no plan names a slug.
  const namesHosts = egress?.allowlist?.length || (target && plans.every((plan) => !plan.target));
  if (other) {
    findings.error('other-target', 'the notary signed a probe of another target', {
      claimed: slug,
      computed: excerpt(other),
      hint,
    });
  } else if (plans.length > 0 && namesHosts && !hosts.some((host) => isTargets(run, host))) {
    findings.error('other-target', `the notary signed a probe of ${listOf(hosts)}, and the entry names no such host`, {
      hint,
    });
  }
}

/** Gives the parts that some plan left open, and those that were fixed but cannot be compared. */
export function checkPlans(run: CoreRun, signed: readonly Notarisation[], findings: Findings<PlanCode>) {
  const plans = signed.map(({ statement }) => statement.predicate.plan);
  checkTarget(run, plans, findings);
  const own = partsOf(run);
  for (const { path, statement } of signed) {
    for (const part of PARTS) {
      const fixed = statement.predicate.plan[part];
      if (fixed === null || own[part] === undefined || own[part] === fixed) continue;
      findings.error(part, `the ${part} is not the one that was fixed before the probe ran`, {
        at: { file: path },
        claimed: own[part] ?? 'none',
        computed: fixed,
        hint: `Judge the run by the ${part} that the notary was given, or probe again under the new one.`,
      });
    }
  }
  return {
    open: PARTS.filter((part) => own[part] && plans.some((plan) => plan[part] === null)),
    unknown: PARTS.filter((part) => own[part] === undefined && plans.some((plan) => plan[part] !== null)),
  };
}
