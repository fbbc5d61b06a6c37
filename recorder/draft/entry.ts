import { isDeepStrictEqual } from 'node:util';
import { Document, isAlias, isMap, isNode, isSeq, parseDocument, visit } from 'yaml';
import type { RubricFile } from '../../rubric/read.ts';
import { isRecord } from '../../schema/plain-data.ts';
import type { Subject } from './subject.ts';

export const STYLE = { lineWidth: 0 } as const;

const PASS_WHEN_ADVICE = `
# The reference task's machine check, which a verdict that says the task was done needs. For example:
# pass_when:
#   - { step: 05-get, path: /status, equals: ACTIVE }
`;

const BECAUSE_ADVICE = `
# The evidence for each judgement, by dimension, bonus, finding or "blocker". Cite it for all of them, and the run is
# "evidenced" and "draft --like" can carry them over. For example:
# because:
#   blocker: [{ step: 07-docs, quote: "must verify a mobile phone number" }]
#   payment: [{ step: 03-check, path: /price, equals: "11.08" }]
`;

/** The keys that say what a target is and what passing means, and so hold from one probe of it to the next. */
const TASK_KEYS = ['target', 'reference_task', 'pass_when'];

/** Integers stay exact, and comments stay with their keys. */
export const parseEntry = (text: string): Document => parseDocument(text, { intAsBigInt: true });

/** The entry as far as the evidence goes: with no verdict, dimensions or score, it cannot be verified. */
export function draftEntry(
  { slug, probe, egress }: Subject,
  rubric: RubricFile,
  earlier: Document | undefined,
  because = '',
): string {
  const entry = new Document({ slug });
  // An alias may point to a part of the earlier entry that does not carry over.
  if (earlier) visit(earlier, { Alias: (_, alias) => alias.resolve(earlier) });
  for (const key of TASK_KEYS) if (earlier?.has(key)) entry.set(key, earlier.get(key, true));
  const facts = { probe, ...(egress && { egress }), rubric: { path: rubric.path, sha256: rubric.sha256 } };
  for (const [key, value] of Object.entries(facts)) assign(entry, [key], value);
  return entry.toString(STYLE) + (entry.has('pass_when') ? '' : PASS_WHEN_ADVICE) + (because || BECAUSE_ADVICE);
}

function assign(entry: Document, keys: readonly string[], value: unknown): void {
  const old = entry.getIn(keys, true);
  if (value === undefined) {
    if (old !== undefined) entry.deleteIn(keys);
  } else if (isMap(old) && isRecord(value)) {
    for (const [key, child] of Object.entries(value)) assign(entry, [...keys, key], child);
  } else if (!(isSeq(old) && isDeepStrictEqual(old.toJSON(), value))) {
    const node = entry.createNode(value);
    if (isNode(old) && !isAlias(old))
      Object.assign(node, { anchor: old.anchor, comment: old.comment, commentBefore: old.commentBefore });
    entry.setIn(keys, node);
  }
}

/** Sets these values, and removes the keys whose value is `undefined`. Other keys, and comments, are left as they are. */
export function amendEntry(text: string, values: Readonly<Record<string, unknown>>): string {
  const entry = parseEntry(text);
  for (const [key, value] of Object.entries(values)) assign(entry, [key], value);
  return entry.toString(STYLE);
}
