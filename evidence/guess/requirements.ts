// What in a rubric looks like conditions. `init` maps these, and the audit holds a profile to them.
import { valueAt } from '../../rubric/document/document.ts';
import type { MappedRubric } from '../../rubric/profile/rubric.ts';
import { formatPointer } from '../../schema/exact-json.ts';
import { type Node, outline } from './outline.ts';

const has = (item: unknown, keys: readonly string[]): boolean => keys.some((key) => valueAt(item, [key]) !== undefined);

/** A list in which some item picks exchanges and tests them. A list of links, or of a method's steps, tests nothing. */
export const isRequirement = ({ value }: Pick<Node, 'value'>): boolean =>
  Array.isArray(value) &&
  value.some(
    (item) =>
      has(item, ['step', 'url']) && has(item, ['status', 'quote', 'equals', 'not_equals', 'contains', 'exists']),
  );

/** The lists of conditions that are read neither through the profile nor in our own shape. */
export function unusedRequirements({ source, document, used }: MappedRubric): Node[] {
  const read = new Set(used.filter(({ field }) => field.endsWith('.requires')).map(({ keys }) => formatPointer(keys)));
  return outline(source.value).filter(
    (node) =>
      isRequirement(node) && !read.has(formatPointer(node.keys)) && valueAt(document.value, node.keys) === undefined,
  );
}
