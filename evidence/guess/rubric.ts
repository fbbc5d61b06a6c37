// Guesses where a rubric in an unknown shape keeps its parts, by the names of its keys and the types of their values.

import { foldName } from '../../rubric/names.ts';
import type { RubricLayout } from '../../rubric/profile/profile.ts';
import { select, stepsOf } from '../../rubric/profile/select.ts';
import { capKind } from './caps.ts';
import { best, isUnder, isWhole, keyOf, outline, pointerOf, rank, trailOf, wordsOf } from './outline.ts';
import { isRequirement } from './requirements.ts';
import { isMap, labelOf, nameOf, pointsOf, requiresOf, starsIn, type Table, tablesIn } from './tables.ts';
import { passedIn, verdictsOf } from './verdicts.ts';
import { CAP, MAXIMUM, MOST, PASSED, POINTS, SCALE, TABLES } from './words.ts';

type Layout = { -readonly [Field in keyof RubricLayout]?: string | undefined };

interface RubricGuess {
  readonly layout: Layout;
  /** Whether the cap is a line that a capped score stays below. */
  readonly below: boolean;
  /** Whether each dimension has a single number, which a run earns or does not. */
  readonly passOrFail: boolean;
  /** The verdicts of which the rubric itself says that they passed. */
  readonly passed: readonly string[];
}

/** The dimensions are a table each of whose items holds a table of points. */
function ladders(tables: readonly Table[], entryWords: ReadonlySet<string>): Layout {
  const pairs = tables.flatMap((rungs) => {
    // A map that only wraps each ladder, under one key for all, names no dimension.
    const above = tables.filter((table) => rungs.pointer.startsWith(`${table.pointer}/`));
    const dimensions = above.findLast((table) => nameOf(table, entryWords)) ?? above.at(-1);
    const points = pointsOf(rungs);
    const other =
      CAP.test(rungs.trail) ||
      TABLES.bonuses.test(rungs.trail) ||
      TABLES.findings.test(rungs.trail) ||
      rungs.items.some(({ parent }) => parent && isRequirement(parent));
    return dimensions && points && !other ? [{ dimensions, rungs, points }] : [];
  });
  const { dimensions, rungs, points } = best(pairs, (pair) => pair.rungs.items.length) ?? {};
  if (!dimensions || !rungs) return {};
  const named = points === rungs.pointer && isMap(rungs) ? `${rungs.pointer}#` : undefined;
  const id = rungs.members.find((node) => /^(?:id|key|slug)$/.test(keyOf(node)) && pointerOf(node) !== points);
  return {
    'dimensions.name': nameOf(dimensions, entryWords),
    'rungs.points': points,
    'rungs.id': id && pointerOf(id),
    'rungs.label': labelOf(rungs, points) ?? named,
    'rungs.requires': requiresOf(rungs),
  };
}

/** A rubric with no ladders: a table of the names that the entries use, with one number for each. */
function singleRungs(root: unknown, tables: readonly Table[], entryWords: ReadonlySet<string>): Layout {
  const choices = tables.flatMap((table) => {
    const [name, points] = [nameOf(table, entryWords), pointsOf(table)];
    const isOther = [CAP, ...Object.values(TABLES)].some((words) => words.test(table.trail));
    // A maximum or a weight allows the numbers below it too, which no ladder can say.
    if (!name || !points || isOther || SCALE.test(wordsOf(points))) return [];
    const used = select(root, name).filter(({ value }) => entryWords.has(foldName(String(value)))).length;
    return used * 2 > table.items.length ? [{ table, name, points, used }] : [];
  });
  const { table, name, points } = best(choices, ({ used }) => used) ?? {};
  if (!table) return {};
  // The one rung takes its dimension's name, so that it carries over to a rubric that gives it other points.
  return { 'dimensions.name': name, 'rungs.points': points, 'rungs.id': name, 'rungs.requires': requiresOf(table) };
}

/** Whether a table that is called something else, such as "modifiers", adds points or takes them away. */
function signOf(root: unknown, table: Table): 'bonuses' | 'findings' | undefined {
  const pointer = pointsOf(table, POINTS.slice(0, 2));
  const values = pointer ? select(root, pointer).map(({ value }) => Number(value)) : [];
  if (values.length === 0 || !/\b(?:modifiers?|adjustments?)\b/.test(table.trail)) return undefined;
  return values.every((points) => points >= 0)
    ? 'bonuses'
    : values.every((points) => points <= 0)
      ? 'findings'
      : undefined;
}

function lists(root: unknown, tables: readonly Table[], entryWords: ReadonlySet<string>): Layout {
  const layout: Layout = {};
  const plain = tables.filter(({ trail, items }) => !CAP.test(trail) && items.every((item) => starsIn(item) === 1));
  const called = (list: keyof typeof TABLES) => [
    ...plain.filter(({ trail }) => TABLES[list].test(trail)),
    ...plain.filter((table) => signOf(root, table) === list),
  ];
  // A list of the verdicts that pass is not the list of all verdicts.
  const isNames = ({ items, trail }: Table) =>
    !items.some(({ value }) => isWhole(value)) && !/\b(?:pass\w*|success\w*|verified|exempt|uncapped)\b/.test(trail);
  // Nor are the flags of one verdict.
  const isFlags = ({ items }: Table, list: keyof typeof TABLES) =>
    items.some(({ value, parent }) => typeof value === 'boolean' && parent && !TABLES[list].test(keyOf(parent)));
  for (const list of ['bonuses', 'findings', 'verdicts', 'blockers'] as const) {
    const priced = list === 'bonuses' || list === 'findings';
    const table = called(list).find(
      (each) => nameOf(each, entryWords) && (priced ? pointsOf(each) : isNames(each) && !isFlags(each, list)),
    );
    if (!table) continue;
    const name = nameOf(table, entryWords);
    layout[`${list}.name`] = name;
    if (priced) layout[`${list}.points`] = pointsOf(table);
    layout[`${list}.label`] = labelOf(table, name);
    if (list !== 'verdicts') layout[`${list}.requires`] = requiresOf(table);
  }
  for (const table of called('bands').slice(0, 1)) {
    const from = pointsOf(table, [/\b(?:from|min|minimum|least|floor|threshold|gte)\b/]);
    const label = labelOf(table, from) ?? nameOf(table, entryWords);
    if (from && label && from !== label) Object.assign(layout, { 'bands.from': from, 'bands.label': label });
  }
  return layout;
}

/** `entryWords` holds the words of the index's entries, folded, and `verdicts` those that they give as a verdict. */
export function guessRubric(
  root: unknown,
  entryWords: ReadonlySet<string>,
  verdicts: ReadonlySet<string>,
): RubricGuess {
  const nodes = outline(root);
  const tables = tablesIn(nodes);
  const laddered = ladders(tables, entryWords);
  const scored = laddered['rungs.points'] ? laddered : singleRungs(root, tables, entryWords);
  const counts = (field: keyof Layout) => (scored[field] ? select(root, scored[field]).length : 0);
  const layout = { ...scored, ...lists(root, tables, entryWords) };
  const listed = new Set(
    layout['verdicts.name'] ? select(root, layout['verdicts.name']).map(({ value }) => foldName(String(value))) : [],
  );
  const isVerdict = (name: unknown) =>
    typeof name === 'string' && (verdicts.has(foldName(name)) || listed.has(foldName(name)) || PASSED.test(name));

  const ladderRoot = stepsOf(scored['rungs.points'] ?? '/*');
  const outside = nodes.filter(
    (node) =>
      !isUnder(node.steps, ladderRoot.slice(0, ladderRoot.indexOf('*') + 1)) &&
      !TABLES.bonuses.test(trailOf(node)) &&
      !TABLES.findings.test(trailOf(node)),
  );
  const single = outside.filter((node) => starsIn(node) === 0);
  const top = single.filter(
    (node) =>
      Number.isInteger(node.value) && (MAXIMUM.test(keyOf(node)) || (MOST.test(keyOf(node)) && node.keys.length === 1)),
  );
  const max = best(top, (node) => (capKind(node) ? 0 : Number(node.value)));
  // A number under a dimension's name bounds that rung, and not the score.
  const dimensions = scored['dimensions.name'] ? select(root, scored['dimensions.name']).map(({ value }) => value) : [];
  const caps = outside.filter((node) => capKind(node) && node !== max && !dimensions.includes(node.keys.at(-1)));
  const cap = best(caps, (node) => (capKind(node) === 'cap' ? 2 : 1) + 1 / (2 + Number(node.value)));
  const beside = wordsOf(
    Object.entries(cap?.parent?.value ?? {})
      .flatMap(([key, value]) => (value === true ? key : typeof value === 'string' && cap?.parent?.parent ? value : []))
      .join(' '),
  );
  const said = /\b(?:below|under|less than|exclusive|lt)\b/.test(beside);
  const plain = (patterns: RegExp[]) =>
    best(
      single.filter(({ value, keys }) => typeof value !== 'object' && keys.length <= 2),
      (node) => rank(keyOf(node), patterns) / node.keys.length,
    );
  const [name, version] = [
    plain([/^name$/, /^(?:title|id|rubric)$/]),
    plain([/^(?:rubric )?(?:version|revision|rev)$/]),
  ];
  return {
    layout: {
      name: name && pointerOf(name),
      version: version && pointerOf(version),
      max: max && pointerOf(max),
      ...layout,
      'cap.points': cap && pointerOf(cap),
      'cap.verdict': cap && verdictsOf(cap, nodes, isVerdict),
    },
    below:
      cap !== undefined &&
      (capKind(cap) === 'threshold'
        ? !/\b(?:capped at|at most|inclusive)\b/.test(beside) || said
        : said && !caps.some(({ value }) => value === Number(cap.value) + 1)),
    passOrFail: counts('rungs.points') > 0 && counts('rungs.points') === counts('dimensions.name'),
    passed: [...passedIn(nodes, isVerdict), ...[...listed].filter((verdict) => PASSED.test(wordsOf(verdict)))],
  };
}
