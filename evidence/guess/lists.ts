// Guesses which tables of a rubric are its bonuses, findings, verdicts, blockers and bands.
import type { RubricLayout } from '../../rubric/profile/profile.ts';
import { capKind } from './caps.ts';
import type { Draft } from './layout.ts';
import { isWhole, keyOf, textsAt } from './outline.ts';
import { labelOf, nameOf, pointsOf, requiresOf, starsIn, type Table } from './tables.ts';
import { countIn, type Usage } from './usage.ts';
import { CAP, POINTS, TABLES } from './words.ts';

type List = keyof typeof TABLES;

/**
 * What a table of numbers is, if its key does not say. Entries list the items of one that adjusts the score, and give a
 * single name from the bands. Points with no sign may be added or taken away, so such a table stays `unplaced`.
 */
function byUse(root: unknown, table: Table, usage: Usage): List | 'unplaced' | undefined {
  const names = textsAt(root, nameOf(table, usage));
  const numbers = textsAt(root, pointsOf(table)).map(Number);
  if (numbers.length === 0 || [...table.items, ...table.members].some(capKind)) return undefined;
  const isSigned = /\b(?:modifiers?|adjustments?)\b/.test(table.trail) && !!pointsOf(table, POINTS.slice(0, 2));
  if (isSigned && numbers.every((points) => points >= 0)) return 'bonuses';
  if (isSigned || countIn(usage.listed, names) > 0)
    return numbers.every((points) => points <= 0) ? 'findings' : 'unplaced';
  const isScale = numbers.includes(0) && new Set(numbers).size === numbers.length;
  return isScale && countIn(usage.words, names) > 0 && countIn(usage.verdicts, names) === 0 ? 'bands' : undefined;
}

/** A list of the verdicts that pass is not the list of all verdicts, and nor are the flags of one verdict. */
const isNames = ({ items, trail }: Table, list: List): boolean =>
  !/\b(?:pass\w*|success\w*|verified|exempt|uncapped)\b/.test(trail) &&
  !items.some(
    ({ value, parent }) =>
      isWhole(value) || (typeof value === 'boolean' && parent && !TABLES[list].test(keyOf(parent))),
  );

/** `dimensions` holds the folded names of the dimensions. A table of those, such as their weights, is no list. */
export function guessLists(root: unknown, tables: readonly Table[], usage: Usage, dimensions: ReadonlySet<string>) {
  const plain = tables.filter(({ trail, items }) => !CAP.test(trail) && items.every((item) => starsIn(item) === 1));
  const unnamed = plain.filter(
    (table) =>
      !Object.values(TABLES).some((words) => words.test(table.trail)) &&
      countIn(dimensions, textsAt(root, nameOf(table, usage))) === 0,
  );
  const used = (as: List | 'unplaced') => unnamed.filter((table) => byUse(root, table, usage) === as);
  const called = (list: List) => [...plain.filter(({ trail }) => TABLES[list].test(trail)), ...used(list)];

  const layout: Draft<RubricLayout> = {};
  for (const list of ['bonuses', 'findings', 'verdicts', 'blockers'] as const) {
    const priced = list === 'bonuses' || list === 'findings';
    const table = called(list).find((each) => nameOf(each, usage) && (priced ? pointsOf(each) : isNames(each, list)));
    if (!table) continue;
    const name = nameOf(table, usage);
    layout[`${list}.name`] = name;
    if (priced) layout[`${list}.points`] = pointsOf(table);
    layout[`${list}.label`] = labelOf(table, name);
    if (list !== 'verdicts') layout[`${list}.requires`] = requiresOf(table);
  }
  for (const table of called('bands').slice(0, 1)) {
    const from = pointsOf(table, [/\b(?:from|min|minimum|least|floor|threshold|gte)\b/]);
    const label = labelOf(table, from) ?? nameOf(table, usage);
    if (from && label && from !== label) Object.assign(layout, { 'bands.from': from, 'bands.label': label });
  }
  return { layout, unplaced: used('unplaced').map(({ pointer }) => pointer) };
}
