// Guesses where a rubric in an unknown shape keeps its parts, by the names of its keys and the types of their values.

import { foldName } from '../../rubric/names.ts';
import type { RubricLayout } from '../../rubric/profile/profile.ts';
import { stepsOf } from '../../rubric/profile/select.ts';
import { capKind } from './caps.ts';
import type { Draft } from './layout.ts';
import { guessLists } from './lists.ts';
import { best, isUnder, keyOf, type Node, outline, pointerOf, rank, textsAt, trailOf, wordsOf } from './outline.ts';
import { isRequirement } from './requirements.ts';
import { isMap, labelOf, nameOf, pointsOf, requiresOf, starsIn, type Table, tablesIn } from './tables.ts';
import { countIn, namedTogether, type Usage, usageIn } from './usage.ts';
import { passedIn, verdictsOf } from './verdicts.ts';
import { CAP, MAXIMUM, MOST, PASSED, SCALE, TABLES } from './words.ts';

type Layout = Draft<RubricLayout>;

export interface RubricGuess {
  readonly layout: Layout;
  /** Whether the cap is a line that a capped score stays below. */
  readonly below: boolean;
  /** Whether each dimension has a single number, which a run earns or does not. */
  readonly passOrFail: boolean;
  /** The verdicts of which the rubric itself says that they passed. */
  readonly passed: readonly string[];
  /** Tables of points that entries draw on, and that could be either bonuses or findings. */
  readonly unplaced: readonly string[];
}

/** The dimensions are a table each of whose items holds a table of points. */
function ladders(root: unknown, tables: readonly Table[], usage: Usage): Layout | undefined {
  const pairs = tables.flatMap((rungs) => {
    // A map that only wraps each ladder, under one key for all, names no dimension.
    const above = tables.filter((table) => rungs.pointer.startsWith(`${table.pointer}/`));
    const dimensions = above.findLast((table) => nameOf(table, usage)) ?? above.at(-1);
    const points = pointsOf(rungs);
    const other =
      CAP.test(rungs.trail) ||
      TABLES.bonuses.test(rungs.trail) ||
      TABLES.findings.test(rungs.trail) ||
      rungs.items.some(({ parent }) => parent && isRequirement(parent));
    return dimensions && points && !other ? [{ dimensions, rungs, points }] : [];
  });
  const used = pairs.filter((pair) => namedTogether(usage, textsAt(root, nameOf(pair.dimensions, usage))));
  const { dimensions, rungs, points } = best(used.length > 0 ? used : pairs, (pair) => pair.rungs.items.length) ?? {};
  if (!dimensions || !rungs) return undefined;
  const named = points === rungs.pointer && isMap(rungs) ? `${rungs.pointer}#` : undefined;
  const id = rungs.members.find((node) => /^(?:id|key|slug)$/.test(keyOf(node)) && pointerOf(node) !== points);
  return {
    'dimensions.name': nameOf(dimensions, usage),
    'rungs.points': points,
    'rungs.id': id && pointerOf(id),
    'rungs.label': labelOf(rungs, points) ?? named,
    'rungs.requires': requiresOf(rungs),
  };
}

/** A rubric with no ladders: a table of the names that the entries use, with one number for each. */
function singleRungs(root: unknown, tables: readonly Table[], usage: Usage): Layout | undefined {
  const choices = tables.flatMap((table) => {
    const [name, points] = [nameOf(table, usage), pointsOf(table)];
    const isOther = [CAP, ...Object.values(TABLES)].some((words) => words.test(table.trail));
    // A maximum or a weight allows the numbers below it too, which no ladder can say.
    if (!name || !points || isOther || SCALE.test(wordsOf(points))) return [];
    const names = textsAt(root, name);
    return namedTogether(usage, names) ? [{ table, name, points, used: countIn(usage.words, names) }] : [];
  });
  const { table, name, points } = best(choices, ({ used }) => used) ?? {};
  if (!table) return undefined;
  // The one rung takes its dimension's name, so that it carries over to a rubric that gives it other points.
  return { 'dimensions.name': name, 'rungs.points': points, 'rungs.id': name, 'rungs.requires': requiresOf(table) };
}

/** The cap among these nodes, and whether it is a line that a capped score stays below. */
function capIn(nodes: readonly Node[]): { cap: Node | undefined; below: boolean } {
  const caps = nodes.filter(capKind);
  const cap = best(caps, (node) => (capKind(node) === 'cap' ? 2 : 1) + 1 / (2 + Number(node.value)));
  if (!cap) return { cap, below: false };
  const beside = wordsOf(
    Object.entries(cap.parent?.value ?? {})
      .flatMap(([key, value]) => (value === true ? key : typeof value === 'string' && cap.parent?.parent ? value : []))
      .join(' '),
  );
  const said = /\b(?:below|under|less than|exclusive|lt)\b/.test(beside);
  return capKind(cap) === 'threshold'
    ? { cap, below: said || !/\b(?:capped at|at most|inclusive)\b/.test(beside) }
    : { cap, below: said && !caps.some(({ value }) => value === Number(cap.value) + 1) };
}

/** The name, the version and the maximum, among the nodes that lie in no collection. */
function headIn(nodes: readonly Node[]) {
  const called = (...patterns: RegExp[]) =>
    best(
      nodes.filter(({ value, keys }) => typeof value !== 'object' && keys.length <= 2),
      (node) => rank(keyOf(node), patterns) / node.keys.length,
    );
  const isMax = (node: Node) => MAXIMUM.test(keyOf(node)) || (MOST.test(keyOf(node)) && node.keys.length === 1);
  return {
    name: called(/^name$/, /^(?:title|id|rubric)$/),
    version: called(/^(?:rubric )?(?:version|revision|rev)$/),
    max: best(nodes, (node) =>
      Number.isInteger(node.value) && isMax(node) && !capKind(node) ? Number(node.value) : 0,
    ),
  };
}

export function guessRubric(root: unknown, usage: Usage): RubricGuess {
  const nodes = outline(root);
  const tables = tablesIn(nodes);
  const scored = ladders(root, tables, usage) ?? singleRungs(root, tables, usage) ?? {};
  const dimensions = new Set(textsAt(root, scored['dimensions.name']).map(foldName));
  const lists = guessLists(root, tables, usage, dimensions);
  const listed = textsAt(root, lists.layout['verdicts.name']).map(foldName);
  const isVerdict = (name: unknown) =>
    typeof name === 'string' &&
    (usage.verdicts.has(foldName(name)) || listed.includes(foldName(name)) || PASSED.test(name));

  const ladder = stepsOf(scored['rungs.points'] ?? '/*');
  const outside = nodes.filter(
    (node) =>
      !isUnder(node.steps, ladder.slice(0, ladder.indexOf('*') + 1)) &&
      !TABLES.bonuses.test(trailOf(node)) &&
      !TABLES.findings.test(trailOf(node)),
  );
  const { name, version, max } = headIn(outside.filter((node) => starsIn(node) === 0));
  // A number under a dimension's name bounds that rung, and not the score.
  const { cap, below } = capIn(outside.filter(({ keys }) => !dimensions.has(foldName(keys.at(-1) ?? ''))));
  return {
    layout: {
      name: name && pointerOf(name),
      version: version && pointerOf(version),
      max: max && pointerOf(max),
      ...scored,
      ...lists.layout,
      'cap.points': cap && pointerOf(cap),
      'cap.verdict': cap && verdictsOf(cap, nodes, isVerdict),
    },
    below,
    passOrFail: dimensions.size > 0 && textsAt(root, scored['rungs.points']).length === dimensions.size,
    passed: [...passedIn(nodes, isVerdict), ...listed.filter((verdict) => PASSED.test(wordsOf(verdict)))],
    unplaced: lists.unplaced,
  };
}

export const hasLadders = (root: unknown): boolean => !!ladders(root, tablesIn(outline(root)), usageIn([]));
