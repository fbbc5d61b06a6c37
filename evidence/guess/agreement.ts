// Drops a guess about the entries that their rubrics contradict, since a wrong pointer would fail an honest run.
// A guess goes only if most of what it finds is wrong. One wrong value among many is for the audit to report.
import { isNone } from '../../rubric/claim.ts';
import { foldName, lookUp } from '../../rubric/names.ts';
import { select } from '../../rubric/profile/select.ts';
import type { GuessedEntry } from './entry.ts';
import type { Pointers } from './layout.ts';

/** For each value that the pointer finds in one entry, whether the rubric allows it. */
type Test = (pointer: string, entry: GuessedEntry, layout: Pointers) => boolean[];

const namesAt = (pointer: string | undefined, root: unknown, others: readonly string[] = []) =>
  (pointer ? select(root, pointer) : []).filter(({ value }) => !others.map(foldName).includes(foldName(String(value))));

/** Only a table that the rubric has can contradict: one that lists no verdicts, or no blockers, allows any. */
const isListed =
  (table: 'verdicts' | 'blockers' | 'bonuses' | 'findings'): Test =>
  (pointer, { root, scale, others }) => {
    const listed: Record<string, unknown> | undefined = scale?.layout[`${table}.name`]
      ? scale.rubric?.[table]
      : undefined;
    const skipped = table === 'bonuses' || table === 'findings' ? others[table] : [];
    const names = namesAt(pointer, root, skipped).map(({ value }) => String(value));
    return listed ? names.filter((name) => !isNone(name)).map((name) => !!lookUp(listed, name)) : [];
  };

const isDimension: Test = (pointer, { root, scale, others }) => {
  if (!scale?.rubric) return [];
  const names = namesAt(pointer, root, others.dimensions).map(({ value }) => foldName(String(value)));
  const all = Object.keys(scale.rubric.dimensions).map(foldName);
  return [...new Set([...names, ...all])].map((name) => names.includes(name) && all.includes(name));
};

const isRung: Test = (pointer, { root, scale, others }, layout) =>
  namesAt(layout['dimensions.name'], root, others.dimensions).flatMap((name) => {
    const ladder = lookUp(scale?.rubric?.dimensions, String(name.value))?.rungs;
    // Every rubric may allow 0, so it tells nothing.
    const given = select(root, pointer, [name]).flatMap(({ value }) => Number(value) || []);
    return ladder ? given.map((points) => ladder.some((rung) => rung.points === points)) : [];
  });

const TESTS: readonly (readonly [field: string, test: Test, why: string])[] = [
  ['verdict', isListed('verdicts'), "the rubric's verdicts"],
  ['blocker.kind', isListed('blockers'), "the rubric's blockers"],
  ['dimensions.name', isDimension, "the rubric's dimensions"],
  ['dimensions.points', isRung, "the rubric's rungs"],
  ['bonuses.name', isListed('bonuses'), "the rubric's bonuses"],
  ['findings.name', isListed('findings'), "the rubric's findings"],
];

/** The layout without its contradicted fields, and for each a sentence that says why. */
export function agreed(layout: Pointers, entries: readonly GuessedEntry[]): { layout: Pointers; gaps: string[] } {
  const wrong = TESTS.filter(([field, test]) => {
    const pointer = layout[field];
    const results = pointer ? entries.flatMap((entry) => test(pointer, entry, layout)) : [];
    return results.filter(Boolean).length * 2 < results.length;
  });
  const tableOf = (field: string) => field.split('.')[0];
  const isKept = (field: string) => !wrong.some(([other]) => tableOf(other) === tableOf(field));
  return {
    layout: Object.fromEntries(Object.entries(layout).filter(([field]) => isKept(field))),
    gaps: wrong.map(([field, , what]) => `${layout[field]} is not written as \`${field}\`: its values are not ${what}`),
  };
}
