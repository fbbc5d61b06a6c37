import { usageError } from '../schema/errors.ts';
import { choices } from './misfits.ts';
import { foldName, lookUp, spell } from './names.ts';
import type { Rubric } from './read.ts';
import type { Judgement } from './scorecard.ts';

/** One part of a judgement, with its real value and the value to try. */
export interface Alternative {
  readonly name: string;
  readonly from: string;
  readonly to: string;
}

type Setter = (judgement: Judgement, value: string) => [Judgement, Alternative];

const rungSetter =
  (rubric: Rubric, name: string): Setter =>
  (judgement, value) => {
    const rungs = lookUp(rubric.dimensions, name)?.rungs ?? [];
    const ladder = rungs.map(({ points }) => points);
    const named = rungs.find(({ id }) => typeof id === 'string' && foldName(id) === foldName(value));
    const points = /^-?\d{1,9}$/.test(value) ? Number(value) : named?.points;
    if (points === undefined || !(rubric.partial || ladder.includes(points)))
      throw usageError(`"${value}" is not a rung of \`${name}\``, `Choose ${choices(ladder.map(String))}.`);
    const change = { name, from: String(judgement.rungs.get(name) ?? 'none'), to: String(points) };
    return [{ ...judgement, rungs: new Map(judgement.rungs).set(name, points) }, change];
  };

const listSetter =
  (list: 'bonuses' | 'findings', name: string): Setter =>
  (judgement, value) => {
    const [yes, no] = list === 'bonuses' ? ['awarded', 'withheld'] : ['recorded', 'not found'];
    const isOneOf = (...words: string[]) => words.map(foldName).includes(foldName(value));
    const counts = isOneOf(yes, 'yes', 'true', 'on', '1');
    if (!counts && !isOneOf(no, 'no', 'false', 'off', '0'))
      throw usageError(`\`${name}\` cannot be "${value}"`, `Write ${name}=yes or ${name}=no.`);
    const others = judgement[list].filter((other) => other !== name);
    const change = { name, from: judgement[list].includes(name) ? yes : no, to: counts ? yes : no };
    return [{ ...judgement, [list]: counts ? [...others, name] : others }, change];
  };

const choiceSetter =
  (rubric: Rubric, name: 'verdict' | 'blocker'): Setter =>
  (judgement, value) => {
    const table = rubric[`${name}s`];
    const chosen = name === 'blocker' && foldName(value) === 'none' ? undefined : spell(table, value);
    if (chosen !== undefined && !lookUp(table, chosen))
      throw usageError(`the rubric has no ${name} \`${value}\``, `Choose ${choices(Object.keys(table ?? {}))}.`);
    // Nothing blocks a run whose task passed.
    const unblocked = name === 'verdict' && lookUp(rubric.verdicts, chosen)?.task_passed && { blocker: undefined };
    const change = { name, from: judgement[name] ?? 'none', to: chosen ?? 'none' };
    return [{ ...judgement, ...unblocked, [name]: chosen }, change];
  };

/** Everything that can be set. A name that two things share goes to the first, and `bonus.NAME` reaches the other. */
function settersOf(rubric: Rubric): { kind: string; name: string; set: Setter }[] {
  const each = (kind: string, table: object | undefined, setter: (name: string) => Setter) =>
    Object.keys(table ?? {}).map((name) => ({ kind, name, set: setter(name) }));
  return [
    ...(['verdict', 'blocker'] as const).map((name) => ({ kind: '', name, set: choiceSetter(rubric, name) })),
    ...each('rung', rubric.dimensions, (name) => rungSetter(rubric, name)),
    ...each('bonus', rubric.bonuses, (name) => listSetter('bonuses', name)),
    ...each('finding', rubric.findings, (name) => listSetter('findings', name)),
  ];
}

/** Applies settings such as `docs=5`, `some-bonus=no` and `verdict=completed`, in order. */
export function suppose(rubric: Rubric, actual: Judgement, settings: readonly string[]): [Judgement, Alternative[]] {
  const setters = settersOf(rubric);
  let judgement = actual;
  const changes = settings.map((setting) => {
    const [, key = '', value] = /^([^=]+)=(.+)$/.exec(setting) ?? [];
    const hint = `Write NAME=VALUE, where NAME is ${choices(setters.map(({ name }) => name))}.`;
    if (value === undefined) throw usageError(`--set ${setting} gives no value`, hint);
    const setter = setters.find(({ kind, name }) => [name, `${kind}.${name}`].map(foldName).includes(foldName(key)));
    if (!setter) throw usageError(`the rubric has nothing called \`${key}\``, hint);
    const [next, change] = setter.set(judgement, value.trim());
    judgement = next;
    return change;
  });
  return [judgement, changes];
}
