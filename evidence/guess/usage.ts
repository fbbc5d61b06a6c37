// Which names an index's entries use, and how. A table of a rubric is known by the entries that name its items.
import { foldName } from '../../rubric/names.ts';
import { keyOf, type Node, namesIn, outline, rank } from './outline.ts';
import { NAME, TABLES } from './words.ts';

/** Every name is folded. */
export interface Usage {
  /** The keys and the texts of each entry, and of all together. */
  readonly entries: readonly ReadonlySet<string>[];
  readonly words: ReadonlySet<string>;
  /** The names that an entry lists or flags, as it would a bonus. */
  readonly listed: ReadonlySet<string>;
  readonly verdicts: ReadonlySet<string>;
}

function listedName(node: Node): unknown {
  const { keys, value, parent } = node;
  if (value === true) return keys.at(-1);
  const namesAnItem = Array.isArray(parent?.parent?.value) && rank(keyOf(node), NAME) > 0;
  return namesAnItem || Array.isArray(parent?.value) ? value : undefined;
}

const folded = (names: readonly unknown[]): Set<string> =>
  new Set(names.flatMap((name) => (typeof name === 'string' ? foldName(name) : [])));

export function usageIn(entries: readonly unknown[]): Usage {
  const outlines = entries.map(outline);
  const nodes = outlines.flat();
  return {
    entries: outlines.map(namesIn),
    words: namesIn(nodes),
    listed: folded(nodes.map(listedName)),
    verdicts: folded(nodes.filter((node) => TABLES.verdicts.test(keyOf(node))).map(({ value }) => value)),
  };
}

export const countIn = (words: ReadonlySet<string>, names: readonly string[]): number =>
  names.filter((name) => words.has(foldName(name))).length;

/** Whether one entry uses most of these names, as it does those of the dimensions and not those of the bands. */
export const namedTogether = ({ entries }: Usage, names: readonly string[]): boolean =>
  entries.some((words) => countIn(words, names) * 2 > names.length);
