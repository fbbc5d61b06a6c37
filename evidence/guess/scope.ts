// The part of an entry that describes one probe, in an entry that may hold several.
import { formatPointer } from '../../schema/exact-json.ts';
import { isRecord } from '../../schema/plain-data.ts';
import { allWords, isUnder, type Node } from './outline.ts';

export interface Scope {
  readonly nodes: readonly Node[];
  /** With `*` for the probe among several, and for the keys at these depths. */
  pointer(node: Node, stars?: readonly number[]): string;
  /** Higher for a node that lies closer to the probe's own pin, or else to the top. */
  nearness(node: Node): number;
}

/** All of an entry but the other items of each list that leads to the probe's pin. */
export function scopeOf(nodes: readonly Node[], pin: Node | undefined): Scope {
  const items: Node[] = [];
  for (let node = pin?.parent; node; node = node.parent) {
    const holdsMore = Object.values(node.value ?? {}).some((member) => typeof member !== 'string');
    if (node.steps.at(-1) === '*' && isRecord(node.value) && holdsMore) items.push(node);
  }
  const isOther = ({ keys }: Node) =>
    items.some(
      (item) => keys.length >= item.keys.length && isUnder(keys, item.keys.slice(0, -1)) && !isUnder(keys, item.keys),
    );
  const isPast = (node: Node) =>
    /\b(?:history|previous|prior|earlier|past|old)\b/.test(allWords(node)) &&
    !items.some(({ keys }) => isUnder(node.keys, keys) || isUnder(keys, node.keys));
  const shared = ({ keys }: Node) => keys.findIndex((key, at) => key !== pin?.keys[at]);
  return {
    nodes: nodes.filter((node) => !isOther(node) && !isPast(node)),
    pointer: ({ keys }, stars = []) =>
      formatPointer(
        keys.map((key, at) =>
          stars.includes(at) || items.some((item) => item.keys.length === at + 1 && isUnder(keys, item.keys))
            ? '*'
            : key,
        ),
      ),
    nearness: (node) => (items.length > 0 ? Math.max(0, shared(node)) : 0) + 1 / (1 + node.keys.length),
  };
}
