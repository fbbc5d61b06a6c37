// What a rubric in an unknown shape says of its verdicts: which a cap is for, and which passed.

import { isText, keyOf, type Node, pointerOf, trailOf } from './outline.ts';
import { CAP, NOT_PASSED, TABLES } from './words.ts';

const SPARES = /\b(?:unless|except\w*|exempt\w*|uncapped|spares?|not|pass\w*|success\w*|complet\w*|verified)\b/;

/** The names beside a cap that say which verdicts it is for. */
export function verdictsOf(
  cap: Node,
  nodes: readonly Node[],
  isVerdict: (name: unknown) => boolean,
): string | undefined {
  const depth = cap.steps.lastIndexOf('*') + 1;
  if (depth === 0) return undefined;
  const item = pointerOf({ ...cap, steps: cap.steps.slice(0, depth) });
  if (nodes.some((node) => pointerOf(node) === item && isVerdict(node.keys.at(-1)))) return `${item}#`;
  const name = nodes.find(
    (node) => pointerOf(node).startsWith(`${item}/`) && isVerdict(node.value) && !SPARES.test(trailOf(node)),
  );
  return name && pointerOf(name);
}

/** The verdicts that a flag, or a list of exceptions to the cap, marks as passed. */
export function passedIn(nodes: readonly Node[], isVerdict: (name: unknown) => boolean): string[] {
  return nodes.flatMap((node) => {
    const trail = trailOf(node);
    if (
      node.value === true &&
      TABLES.verdicts.test(trail) &&
      /\b(?:pass\w*|success\w*|complet\w*|verified)\b/.test(keyOf(node))
    ) {
      return [node.parent?.keys.at(-1), ...Object.values(node.parent?.value ?? {})]
        .filter(isVerdict)
        .slice(0, 1)
        .map(String);
    }
    const lastKey = trailOf({ ...node, steps: node.steps.filter((step) => step !== '*').slice(-1) });
    const spared =
      isText(node) &&
      /^[\w-]+$/.test(String(node.value)) &&
      SPARES.test(lastKey) &&
      (CAP.test(trail) || TABLES.verdicts.test(trail) || isVerdict(node.value));
    return spared && !NOT_PASSED.test(keyOf({ ...node, keys: [String(node.value)] })) ? [String(node.value)] : [];
  });
}
