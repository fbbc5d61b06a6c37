import { append } from '../evidence/groups.ts';
import type { Step } from '../evidence/steps/steps.ts';
import { foldStepName } from '../schema/step-name.ts';
import { align } from './align.ts';
import type { StepTitle } from './collector.ts';
import type { Sides } from './model.ts';
import { pairByName } from './pair-by-name.ts';
import { Position } from './position.ts';
import type { Comparer } from './values.ts';

export interface StepPair extends Sides<Step | undefined>, StepTitle {}

export const statusOf = (step: Step | undefined) => step?.response?.status ?? step?.quoted?.status;
export const exitOf = (step: Step | undefined) => step?.response?.exit ?? step?.quoted?.exit;
const bodyOf = ({ response, quoted }: Step) => response?.body ?? quoted?.body;

/** `step1` has no name of its own, so it takes that of the other run's step with its number, if that one is free. */
function byName(steps: readonly Step[], others: readonly Step[]): Map<string, Step[]> {
  const own = new Set(steps.map(({ name }) => foldStepName(name)));
  const free = new Map(
    others.filter(({ name }) => !own.has(foldStepName(name))).map((step) => [step.number, step.name]),
  );
  const groups = new Map<string, Step[]>();
  for (const step of steps) {
    const name = foldStepName(step.name || free.get(step.number) || `step${step.number}`);
    append(groups, name, step);
  }
  return groups;
}

/** Steps that share a name, as the rounds of a poll do, pair by what they asked and what they got. */
function alignNamesakes(comparer: Comparer, a: readonly Step[], b: readonly Step[]) {
  if (a.length === 1 && b.length === 1) return [{ from: 0, to: 0 }];
  const content = (step: Step) => bodyOf(step)?.json ?? bodyOf(step)?.text;
  return align(a, b, {
    distance: (from, to, most) =>
      Number(statusOf(from) !== statusOf(to) || exitOf(from) !== exitOf(to)) +
      (from.command && to.command ? comparer.distance(from.command, to.command, Position.ROOT) : 0) +
      comparer.distance(content(from), content(to), Position.ROOT, most),
    text: (step) => JSON.stringify([statusOf(step), exitOf(step), step.command, bodyOf(step)?.text]),
    exhausted: comparer.exhausted,
  });
}

/** Pairs steps by name, whatever their numbers and any id in the name. The result is in the order of the second run, then the first. */
export function pairSteps(comparer: Comparer, { from, to }: Sides<readonly Step[]>): StepPair[] {
  const [a, b] = [byName(from, to), byName(to, from)];
  const order = new Map([...to, ...from].map((step, index) => [step, index]));
  const place = (pair: StepPair) => order.get((pair.to ?? pair.from) as Step) ?? 0;
  // Only a name as it is spelt shows where an id in it begins.
  const nameOf = ([folded, [first]]: [string, Step[]]) =>
    a.has(folded) && b.has(folded) ? folded : first?.name || folded;
  return pairByName(comparer, [...a], [...b], nameOf)
    .flatMap((groups) => {
      const [[nameA = '', stepsA = []] = [], [nameB = '', stepsB = []] = []] = [groups.from, groups.to];
      const pairs = alignNamesakes(comparer, stepsA, stepsB);
      const [spelling = ''] = [...stepsA, ...stepsB].flatMap((step) => step.name || []).sort();
      const title = spelling || nameA || nameB;
      return pairs.map((pair, index) => {
        const [from, to] = [stepsA[pair.from ?? -1], stepsB[pair.to ?? -1]];
        return {
          from,
          to,
          key: pairs.length > 1 ? `${title}#${index + 1}` : title,
          label: (to ?? from)?.label ?? title,
        };
      });
    })
    .sort((one, other) => place(one) - place(other));
}
