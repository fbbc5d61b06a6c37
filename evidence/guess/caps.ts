// What in a rubric looks like a cap or a table of points. `init` maps these, and the audit holds a profile to them.

import { valueAt } from '../../rubric/document/document.ts';
import { lookUp } from '../../rubric/names.ts';
import type { MappedRubric } from '../../rubric/profile/rubric.ts';
import type { Rubric } from '../../rubric/read.ts';
import { formatPointer } from '../../schema/exact-json.ts';
import { allWords, isUnder, keyOf, type Node, outline, rank, trailOf, wordsOf } from './outline.ts';
import { CAP, MAXIMUM, MOST, NOT_PASSED, POINTS, TABLES, THRESHOLD } from './words.ts';

/** Limits on something other than the score. */
const OTHER_UNITS =
  /\b(?:usd|eur|spend\w*|budget|cost|price|seconds?|secs?|ms|minutes?|hours?|days?|time\w*|requests?|retries|attempts|tokens|rate|bytes|version)\b/;

/** The words beside a number that say what it is, as in `{ type: cap, value: 59 }`. */
function kindBeside({ parent }: Node): string {
  const said = ['type', 'kind', 'rule', 'effect', 'op'].map((key) => valueAt(parent?.value, [key]));
  return wordsOf(said.filter((word) => typeof word === 'string').join(' '));
}

/** A number that would hold a score down: at its value, or as a line that some runs may not reach. */
export function capKind(node: Node): 'cap' | 'threshold' | undefined {
  const [key, trail, all] = [keyOf(node), `${trailOf(node)} ${kindBeside(node)}`, allWords(node)];
  if (!Number.isInteger(node.value) || OTHER_UNITS.test(trail) || /\b(?:floor|order|priority)\b/.test(key))
    return undefined;
  if (TABLES.bands.test(trail) && !CAP.test(trail)) return undefined;
  const isItem = node.steps.at(-1) === '*';
  if (!isItem && THRESHOLD.test(key)) return 'threshold';
  if (CAP.test(trail)) return /\bmin/.test(key) || (isItem && OTHER_UNITS.test(key)) ? undefined : 'cap';
  if (
    MOST.test(trail) &&
    (NOT_PASSED.test(isItem || !node.steps.includes('*') ? all : trail) || TABLES.verdicts.test(trail))
  )
    return 'cap';
  return /\bverif/.test(all) && (THRESHOLD.test(trail) || /\bmin/.test(key)) ? 'threshold' : undefined;
}

function isPoints(node: Node): boolean {
  const trail = trailOf(node);
  if (!node.value || TABLES.bands.test(trail) || OTHER_UNITS.test(trail)) return false;
  const listed =
    TABLES.bonuses.test(trail) || TABLES.findings.test(trail) || /\b(?:modifiers?|adjustments?)\b/.test(trail);
  return listed || (node.steps.includes('*') && rank(keyOf(node), POINTS.slice(0, 1)) > 0);
}

/** The numbers of a rubric that could change a score, and that its profile does not read as what they seem to be. */
export function unusedNumbers({ source, used, caps }: MappedRubric, rubric: Rubric): Node[] {
  const placesOf = (field: RegExp, up = 0) =>
    new Set(
      used.filter((found) => field.test(found.field)).map(({ keys }) => formatPointer(keys.slice(0, keys.length - up))),
    );
  const [asCaps, asPoints, asConditions] = [
    placesOf(/^(?:cap\.points|max)$/),
    placesOf(/s\.points$/),
    placesOf(/\.requires$/),
  ];
  const withPoints = placesOf(/s\.points$/, 1);
  const isCondition = (node?: Node): boolean =>
    !!node &&
    (asConditions.has(formatPointer(node.keys)) || node.keys.at(-1) === 'requires' || isCondition(node.parent));
  const max = rubric.max ?? 0;
  const limits = [...caps, ...Object.values(rubric.verdicts).flatMap(({ cap }) => cap ?? [])];
  const bonuses = Object.values(rubric.bonuses ?? {}).reduce((sum, { points }) => sum + (points ?? 0), 0);
  const tops = Object.values(rubric.dimensions).map(({ rungs }) =>
    rungs.reduce((top, { points }) => Math.max(top, points), 0),
  );
  const names = used.filter(({ field }) => field === 'dimensions.name');

  const matters = (node: Node, value: number): boolean => {
    const [key, trail, kind, place] = [keyOf(node), trailOf(node), capKind(node), formatPointer(node.keys)];
    const inOurShape = /^(?:points|cap)$/.test(key) && valueAt(rubric, node.keys) === value;
    const boundsARung =
      lookUp(rubric.dimensions, node.keys.at(-1)) !== undefined &&
      (TABLES.verdicts.test(trail) || TABLES.blockers.test(trail));
    if (inOurShape || boundsARung || asCaps.has(place) || (!kind && asPoints.has(place)) || isCondition(node))
      return false;
    if (/\b(?:weights?|multipliers?|factors?)\b/.test(trail))
      return ![1, ...tops, ...tops.map((top) => top / 100)].includes(value);
    // A dimension's own maximum, under whatever name, only repeats its top rung.
    const ofDimension = names.some(({ keys, steps }) => isUnder(node.keys, keys.slice(0, steps.lastIndexOf('*') + 1)));
    if (ofDimension && tops.includes(value)) return false;
    if (TABLES.bonuses.test(trail) && (kind || MOST.test(key))) return value < bonuses;
    if (!kind && MAXIMUM.test(key) && !node.steps.includes('*')) return value < max;
    if (!kind)
      return isPoints(node) && (node.steps.at(-1) === '*' || !withPoints.has(formatPointer(node.keys.slice(0, -1))));
    const isRestated = limits.includes(kind === 'threshold' ? value - 1 : value);
    return value < max && !isRestated && (limits.length === 0 || limits.some((cap) => cap > value));
  };
  return outline(source.value).filter((node) => typeof node.value === 'number' && matters(node, node.value));
}
