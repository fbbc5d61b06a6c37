// An index's own rubric, in our shape. Every number but 0 is from the file; the profile adds only names and rules.
import type { Rubric, VerdictRule } from '../../schema/generated/rubric.ts';
import { validate } from '../../schema/generated/validate-rubric.js';
import { shown } from '../document/conform.ts';
import { type Document, type DocumentFault, valueAt } from '../document/document.ts';
import { foldName, lookUp } from '../names.ts';
import type { Judgement } from '../scorecard.ts';
import { bestFit, type Found, Mapping, type Tree } from './mapping.ts';
import type { Profile, ProfileFile, RubricLayout } from './profile.ts';
import { stepsOf } from './select.ts';

type Field = keyof RubricLayout;
type Named = Partial<Pick<Judgement, 'verdict' | 'blocker'>>;

export interface MappedRubric {
  /** The file as it is written, and in our shape. */
  readonly source: Document;
  readonly document: Document;
  /** The values of `source` that were read. */
  readonly used: readonly Found[];
  /** The highest score that each cap allows. */
  readonly caps: readonly number[];
  readonly misfits: readonly DocumentFault[];
  /** The rubric for one run. One that lists no verdicts or no blockers allows whichever the run names. */
  admit(named: Named): Rubric | undefined;
}

function treeOf(mapping: Mapping<Field>): Record<string, Tree> {
  const one = (field: Field, item?: Found) => mapping.one(field, item);
  const table = (
    name: `${'dimensions' | 'bonuses' | 'findings' | 'verdicts' | 'blockers'}.name`,
    member: (item: Found) => Tree,
  ) => mapping.table(mapping.all(name), member);
  // Points may be the keys of a map, which are text; and a penalty may be written with its sign.
  const size = (found?: Found) => (typeof found?.value === 'number' ? found.as(Math.abs(found.value)) : found);
  const bands = mapping.all('bands.from').map((from) => ({ from, label: one('bands.label', from) }));
  return {
    name: one('name'),
    version: one('version'),
    max: one('max'),
    dimensions: table('dimensions.name', (name) => {
      const rungs = mapping.all('rungs.points', name);
      if (rungs.length === 0) mapping.fault('rungs.points', `no rung for ${shown(name.value)}`, name.keys);
      return {
        rungs: rungs.map((points) => ({
          points,
          id: one('rungs.id', points),
          label: one('rungs.label', points),
          requires: one('rungs.requires', points),
        })),
      };
    }),
    ...Object.fromEntries(
      (['bonuses', 'findings'] as const).map((list) => [
        list,
        table(`${list}.name`, (name) => {
          const points = one(`${list}.points`, name);
          if (!points) mapping.fault(`${list}.points`, `no points for ${shown(name.value)}`, name.keys);
          return {
            points: list === 'findings' ? size(points) : points,
            label: one(`${list}.label`, name),
            requires: one(`${list}.requires`, name),
          };
        }),
      ]),
    ),
    verdicts: table('verdicts.name', (name) => ({ label: one('verdicts.label', name) })),
    blockers: table('blockers.name', (name) => ({
      label: one('blockers.label', name),
      requires: one('blockers.requires', name),
    })),
    bands: bands.length > 0 ? bands : undefined,
  };
}

interface Cap {
  readonly points: number;
  readonly verdicts: readonly string[];
}

function capsIn(mapping: Mapping<Field>, { rules }: Profile): Cap[] {
  const found = mapping.all('cap.points');
  if (mapping.layout['cap.points'] && found.length === 0) mapping.fault('cap.points', 'nothing');
  return found.map((cap) => {
    if (!Number.isSafeInteger(cap.value) || Number(cap.value) < 0)
      mapping.fault('cap.points', `${shown(cap.value)}: a cap must be a whole number`, cap.keys);
    const verdicts = mapping.all('cap.verdict', cap).map(({ value }) => String(value));
    return { points: Math.max(0, Number(cap.value) - (rules?.cap === 'below' ? 1 : 0)), verdicts };
  });
}

/**
 * Whatever the rubric itself says of a verdict, in our shape, takes precedence. The profile's rules fill in the rest.
 */
function ruleFor(
  name: string,
  own: VerdictRule | undefined,
  caps: readonly Cap[],
  { rules }: Profile,
  { blocker }: Named,
): VerdictRule {
  const isAmong = (names: readonly string[] = []) => names.map(foldName).includes(foldName(name));
  const passed = own?.task_passed ?? isAmong(rules?.passed);
  const named = caps.filter(({ verdicts }) => isAmong(verdicts));
  const [cap] = (named.length > 0 || passed ? named : caps).map(({ points }) => points).sort((a, b) => a - b);
  return {
    needs_blocker: !passed && blocker !== undefined,
    ...(cap !== undefined && { cap }),
    ...own,
    task_passed: passed,
  };
}

/** With no maximum of its own, a rubric gives at most all its points. */
function allPoints({ dimensions, bonuses = {} }: Rubric): number {
  const tops = Object.values(dimensions).map(({ rungs }) =>
    rungs.reduce((top, { points }) => Math.max(top, points), 0),
  );
  return [...tops, ...Object.values(bonuses).map(({ points }) => points ?? 0)].reduce((sum, points) => sum + points, 0);
}

/** The new rung comes last, so that every other keeps its place in the file. */
function withZeroRungs(dimensions: Rubric['dimensions']): Rubric['dimensions'] {
  const ladders = Object.entries(dimensions).map(([name, dimension]) => {
    const hasZero = dimension.rungs.some(({ points }) => points === 0);
    return [name, hasZero ? dimension : { ...dimension, rungs: [...dimension.rungs, { points: 0 }] }];
  });
  return Object.fromEntries(ladders);
}

function admitter(value: unknown, caps: readonly Cap[], profile: Profile): MappedRubric['admit'] {
  const read: unknown = { max: null, verdicts: {}, ...Object(value) };
  if (!validate(read)) return () => undefined;
  const dimensions = profile.rules?.zero ? withZeroRungs(read.dimensions) : read.dimensions;
  const listed = Object.keys(read.verdicts);
  const known =
    listed.length > 0 ? listed : [...(profile.rules?.passed ?? []), ...caps.flatMap(({ verdicts }) => verdicts)];
  return (named) => {
    const { verdict, blocker } = named;
    const names = new Map(
      [...(listed.length === 0 && verdict ? [verdict] : []), ...known].map((name) => [foldName(name), name]),
    );
    const verdicts = Array.from(
      names.values(),
      (name) => [name, ruleFor(name, lookUp(read.verdicts, name), caps, profile, named)] as const,
    );
    const blockers = read.blockers ?? (blocker === undefined ? {} : { [blocker]: {} });
    return { ...read, dimensions, max: read.max ?? allPoints(read), verdicts: Object.fromEntries(verdicts), blockers };
  };
}

/** `own` holds the keys that the file has in our shape. A layout fits only if each pointer leads somewhere, up to its first `*`. */
export function mapRubric(
  source: Document,
  own: Record<string, unknown>,
  profile: Pick<ProfileFile, 'value' | 'place'>,
): MappedRubric | undefined {
  const readings = (profile.value.rubrics ?? []).map(({ in: _, ...layout }, index) => {
    const mapping = new Mapping<Field>(source, layout, (field) => profile.place('rubrics', index, field));
    for (const [field, pointer] of Object.entries(layout)) {
      const steps = stepsOf(pointer);
      if (valueAt(source.value, steps.includes('*') ? steps.slice(0, steps.indexOf('*')) : steps) === undefined)
        mapping.fault(field, 'nothing');
    }
    const fits = mapping.faults.length === 0;
    const caps = fits ? capsIn(mapping, profile.value) : [];
    const document = mapping.finish(fits ? treeOf(mapping) : {}, own, validate);
    const admit = mapping.faults.length === 0 ? admitter(document.value, caps, profile.value) : () => undefined;
    if (mapping.faults.length === 0 && !admit({})) mapping.fault('dimensions.name', 'no dimension');
    const { used } = mapping;
    return { source, document, used, caps: caps.map(({ points }) => points), misfits: mapping.faults, admit };
  });
  return bestFit(readings);
}
