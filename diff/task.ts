import type { Run } from '../evidence/run.ts';
import { stepFinder } from '../schema/step-name.ts';
import { groundsOf, type Tested } from '../verifiers/core/grounds.ts';
import { type ChangeCollector, changeOf, whichRun } from './collector.ts';
import type { Sides } from './model.ts';
import { pairByName } from './pair-by-name.ts';
import type { StepPair } from './step-pairs.ts';

/** Each condition with a name that survives renumbering, such as "get /sandbox equals false". */
function conditionsOf(run: Run, side: keyof Sides<Run>, pairs: readonly StepPair[]) {
  const find = stepFinder(run.steps);
  const keys = new Map(pairs.flatMap((pair) => (pair[side] ? [[pair[side], pair.key]] : [])));
  return groundsOf(run).passWhen.map((tested) => {
    const label = tested.condition.step ?? '';
    const step = find(label);
    const key = (step && keys.get(step)) ?? label;
    return { ...tested, name: key + tested.text.slice(label.length) };
  });
}

const outcomeOf = (condition: Tested | undefined) =>
  condition?.result === 'unchecked' ? condition.result : condition && condition.result === 'true';

export function compareTasks(collector: ChangeCollector, runs: Sides<Run>, pairs: readonly StepPair[]): void {
  const [a, b] = [conditionsOf(runs.from, 'from', pairs), conditionsOf(runs.to, 'to', pairs)];
  if (a.length + b.length === 0) return;
  if (!runs.from.entry || !runs.to.entry) {
    collector.skip('the task conditions', `unknown in ${whichRun(!runs.from.entry, !runs.to.entry)}`);
    return;
  }
  for (const { from, to } of pairByName(collector.comparer, a, b, ({ name }) => name)) {
    const name = (to ?? from)?.name ?? '';
    const [blindA, blindB] = [from?.result === 'unchecked', to?.result === 'unchecked'];
    if (from && to && (blindA || blindB)) {
      collector.skip(
        name.split(' ', 2).join(' '),
        `task conditions that no stored file decides in ${whichRun(blindA, blindB)}`,
      );
    } else if (from?.result !== to?.result) {
      collector.add(changeOf('task', name, outcomeOf(from), outcomeOf(to)));
    }
  }
}
