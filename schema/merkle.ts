// The Merkle tree of RFC 6962, section 2.1. Sizes may pass 2^32, so there is arithmetic here where others shift bits.
import { platform } from '#platform';
import { concat, equalBytes } from './bytes.ts';

export const HASH_BYTES = 32;

/** The stored hash of the complete subtree over the leaves from `index * 2^level` up to `(index + 1) * 2^level`. */
export type NodeReader = (level: number, index: number) => Uint8Array;

interface TreeNode {
  readonly level: number;
  readonly index: number;
  readonly hash: Uint8Array;
}

/** The state of a log: how many leaves it has, and the hash that commits to them all. */
export interface Tree {
  readonly size: number;
  readonly root: Uint8Array;
}

/** The leaves from `start` up to, but not including, `end`. */
type Span = readonly [start: number, end: number];

export const leafHash = (leaf: Uint8Array): Uint8Array => platform.sha256(concat([Uint8Array.of(0), leaf]));

export const nodeHash = (left: Uint8Array, right: Uint8Array): Uint8Array =>
  platform.sha256(concat([Uint8Array.of(1), left, right]));

/** The level of the largest complete subtree of at most `count` leaves. */
function levelWithin(count: number): number {
  let level = 0;
  while (2 ** (level + 1) <= count) level++;
  return level;
}

/** Where a subtree of two or more leaves divides: after the largest power of two that is less than its size. */
const middleOf = (start: number, end: number): number => start + 2 ** levelWithin(end - start - 1);

function spanRoot([start, end]: Span, read: NodeReader): Uint8Array {
  const level = levelWithin(end - start);
  const [left, rest] = [read(level, start / 2 ** level), start + 2 ** level];
  return rest === end ? left : nodeHash(left, spanRoot([rest, end], read));
}

/** What to store when the leaf with this hash is appended at `index`: its own node, and each subtree it completes. */
export function nodesToAppend(index: number, hash: Uint8Array, read: NodeReader): TreeNode[] {
  let node: TreeNode = { level: 0, index, hash };
  const nodes = [node];
  while (node.index % 2 === 1) {
    const left = read(node.level, node.index - 1);
    node = { level: node.level + 1, index: (node.index - 1) / 2, hash: nodeHash(left, node.hash) };
    nodes.push(node);
  }
  return nodes;
}

/** The root that the log had when it held `size` leaves. */
export const treeRoot = (size: number, read: NodeReader): Uint8Array =>
  size === 0 ? platform.sha256(new Uint8Array()) : spanRoot([0, size], read);

/** Walks from the root towards the leaf at `index` until `arrived`. The siblings passed are listed from the bottom up. */
function descend(index: number, size: number, arrived: (span: Span) => boolean): { reached: Span; siblings: Span[] } {
  let reached: Span = [0, size];
  const siblings: Span[] = [];
  while (!arrived(reached)) {
    const [start, end]: Span = reached;
    const middle = middleOf(start, end);
    siblings.unshift(index < middle ? [middle, end] : [start, middle]);
    reached = index < middle ? [start, middle] : [middle, end];
  }
  return { reached, siblings };
}

/** The subtrees whose hashes make up an audit path (section 2.1.1). */
const inclusionSpans = (index: number, size: number): Span[] =>
  descend(index, size, ([start, end]) => end - start === 1).siblings;

/** The same for a consistency proof (section 2.1.2). It omits the old tree itself, whose root the verifier has. */
function consistencySpans(oldSize: number, size: number): Span[] {
  const { reached, siblings } = descend(oldSize - 1, size, ([, end]) => end === oldSize);
  return reached[0] === 0 ? siblings : [reached, ...siblings];
}

/** Whether `0 <= low <= high`, in whole numbers. */
const inOrder = (low: number, high: number): boolean =>
  Number.isSafeInteger(low) && Number.isSafeInteger(high) && low >= 0 && low <= high;

export function proveInclusion(index: number, size: number, read: NodeReader): Uint8Array[] {
  if (!inOrder(index, size - 1)) throw new RangeError(`a tree of ${size} leaves has no leaf ${index}`);
  return inclusionSpans(index, size).map((span) => spanRoot(span, read));
}

export function proveConsistency(oldSize: number, size: number, read: NodeReader): Uint8Array[] {
  if (!inOrder(oldSize - 1, size - 1)) throw new RangeError(`a tree of ${size} leaves cannot extend one of ${oldSize}`);
  return consistencySpans(oldSize, size).map((span) => spanRoot(span, read));
}

/** Gives each hash of a proof the leaf at which its subtree starts, if the proof has exactly the right shape. */
function align(path: readonly Uint8Array[], spans: readonly Span[]): { hash: Uint8Array; start: number }[] | undefined {
  if (path.length !== spans.length || path.some((hash) => hash.length !== HASH_BYTES)) return undefined;
  return path.map((hash, at) => ({ hash, start: spans[at]?.[0] ?? 0 }));
}

/** Whether `path` shows that the leaf with this hash stands at `index` in `tree`. */
export function verifyInclusion(index: number, hash: Uint8Array, path: readonly Uint8Array[], tree: Tree): boolean {
  const steps = inOrder(index, tree.size - 1) && align(path, inclusionSpans(index, tree.size));
  if (!steps || hash.length !== HASH_BYTES) return false;
  const root = steps.reduce(
    (below, step) => (step.start < index ? nodeHash(step.hash, below) : nodeHash(below, step.hash)),
    hash,
  );
  return equalBytes(root, tree.root);
}

/** Whether `path` shows that `tree` holds every leaf of `old`, unchanged and in order. An empty tree commits to nothing. */
export function verifyConsistency(old: Tree, path: readonly Uint8Array[], tree: Tree): boolean {
  const steps = inOrder(old.size - 1, tree.size - 1) && align(path, consistencySpans(old.size, tree.size));
  if (!steps) return false;
  const oldIsSubtree = old.size === tree.size || old.size === 2 ** levelWithin(old.size);
  let oldRoot = (oldIsSubtree ? undefined : steps.shift()?.hash) ?? old.root;
  let root = oldRoot;
  for (const { hash, start } of steps) {
    if (start < old.size) oldRoot = nodeHash(hash, oldRoot);
    root = start < old.size ? nodeHash(hash, root) : nodeHash(root, hash);
  }
  return equalBytes(oldRoot, old.root) && equalBytes(root, tree.root);
}
