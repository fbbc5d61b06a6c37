// Settles which allowlist governs each lifetime of the sandbox.

import type { Interval } from '../timeline/time.ts';
import { intervalOf, type Timeline } from '../timeline.ts';
import { type Allowlist, sameEntries, toAllowlist } from './allowlist.ts';
import type { AllowlistStatement } from './allowlist-statements.ts';

export interface Lifetime {
  /** Its number, as the transcript gives it. */
  readonly name: string;
  readonly window: Interval | undefined;
  /** More than one if the transcript contradicts itself; a host must then be on each. None if nothing states one. */
  readonly allowlists: readonly Allowlist[];
}

export interface Lifetimes {
  /** In order. There is always one. */
  readonly lifetimes: readonly Lifetime[];
  /** Allowlists that belong to no lifetime, and agree with none. */
  readonly strays: readonly Allowlist[];
  /** Only their order on the page gave the allowlists a lifetime each. */
  readonly orderAssumed: boolean;
}

interface LifetimesInput {
  readonly statements: readonly AllowlistStatement[];
  readonly timeline: Timeline;
  readonly fallback: Allowlist | undefined;
  /** The lifetimes that the logs name. */
  readonly logged: readonly string[];
  /** The logs or the transcript's words show that the sandbox came up more than once. */
  readonly several: boolean;
}

type Named = readonly (readonly [name: string, allowlist: Allowlist])[];

interface Division {
  readonly named: Named;
  readonly general: readonly Allowlist[];
  readonly orderAssumed?: boolean;
}

const distinct = (lists: readonly Allowlist[]): Allowlist[] =>
  lists.filter((list, index) => lists.findIndex(({ entries }) => sameEntries(entries, list.entries)) === index);

/**
 * An allowlist under a label or in a table overrides one in the middle of a sentence, unless that sentence describes a
 * change or another lifetime.
 */
function binding(statements: readonly AllowlistStatement[]): AllowlistStatement[] {
  const formal = statements.filter((statement) => statement.formal);
  const named = new Set(formal.flatMap(({ lifetime }) => lifetime ?? []));
  return statements.filter(({ formal: isFormal, lifetime, delta }) => {
    if (isFormal || formal.length === 0) return true;
    if (lifetime !== undefined) return !named.has(lifetime);
    return delta && named.size === 0;
  });
}

function resolve({ statements, several, fallback }: LifetimesInput): [AllowlistStatement, Allowlist][] {
  const resolved: [AllowlistStatement, Allowlist][] = [];
  for (const statement of binding(statements)) {
    const before = resolved.find(([{ lifetime }]) => statement.base && lifetime === statement.base) ?? resolved.at(-1);
    const allowlist = toAllowlist(statement, statement.place, before?.[1] ?? (statement.formal ? undefined : fallback));
    const repeats = before && statement.lifetime === undefined && sameEntries(before[1].entries, allowlist.entries);
    // With no sign of a second lifetime, a host that a sentence adds was there from the start.
    const completes = before && statement.delta && !statement.formal && statement.lifetime === undefined && !several;
    if (completes) before[1] = { ...allowlist, place: before[1].place };
    else if (!repeats) resolved.push([statement, allowlist]);
  }
  return resolved;
}

/** Divides the allowlists into those of one lifetime each, and those said of the run as a whole. */
function divide(input: LifetimesInput): Division {
  const resolved = resolve(input);
  const labelled = resolved.flatMap(([{ lifetime }, list]): Named => (lifetime ? [[lifetime, list]] : []));
  const general = resolved.flatMap(([{ lifetime }, list]) => (lifetime ? [] : [list]));
  if (labelled.length > 0) {
    const [first, ...rest] = general;
    const opens = first && first === resolved[0]?.[1] && !labelled.some(([name]) => name === '1');
    return opens ? { named: [['1', first], ...labelled], general: rest } : { named: labelled, general };
  }
  const changes = resolved.some(([{ delta }]) => delta);
  const successive = general.length > 1 && (input.several || changes || resolved.some(([{ formal }]) => !formal));
  if (!successive) return { named: [], general };
  return { named: general.map((list, index) => [`${index + 1}`, list]), general: [], orderAssumed: !changes };
}

/** A list that repeats one lifetime's allowlist, or joins all of them, is only a summary. */
function sumsUp({ entries }: Allowlist, named: Named): boolean {
  const union = new Set(named.flatMap(([, list]) => [...list.entries]));
  return sameEntries(entries, union) || named.some(([, list]) => sameEntries(entries, list.entries));
}

export function settleLifetimes(input: LifetimesInput): Lifetimes {
  const { timeline, fallback, logged } = input;
  const { named, general, orderAssumed = false } = divide(input);
  const stated = [...named.map(([name]) => name), ...timeline.lifetimes.map(({ name }) => name)];
  const names = [...new Set(stated.length > 0 ? stated : [...logged])].sort((a, b) => Number(a) - Number(b));
  const lifetimes = (names.length > 0 ? names : ['1']).map((name): Lifetime => {
    const own = named.filter(([other]) => other === name).map(([, list]) => list);
    const allowlists = distinct(own.length > 0 && names.length > 1 ? own : [...own, ...general]);
    const timed = timeline.lifetimes.find((lifetime) => lifetime.name === name);
    return {
      name,
      window: timed && intervalOf(timed),
      allowlists: allowlists.length === 0 && fallback ? [fallback] : allowlists,
    };
  });
  const governs = (list: Allowlist) => lifetimes.some(({ allowlists }) => allowlists.includes(list));
  return {
    lifetimes,
    orderAssumed,
    strays: named.length > 0 ? general.filter((list) => !governs(list) && !sumsUp(list, named)) : [],
  };
}
