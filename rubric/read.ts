import { platform } from '#platform';
import type { Rubric } from '../schema/generated/rubric.ts';
import { validate } from '../schema/generated/validate-rubric.js';
import { conform } from './document/conform.ts';
import { type DocumentFault, type Keys, readDocument } from './document/document.ts';
import { foldName } from './names.ts';

export type { Rubric };

export interface RubricFile {
  readonly path: string;
  readonly bytes: Uint8Array;
  /** Of the exact bytes. */
  readonly sha256: string;
  /** Absent if the file is not in our shape. */
  readonly rubric: Rubric | undefined;
  /** Why it is not. */
  readonly faults: readonly DocumentFault[];
}

/** The rules that a JSON Schema cannot state. */
function* brokenRules(rubric: Rubric): Generator<[keys: Keys, complaint: string]> {
  const unknown = 'is null, which only a partial restatement may say';
  if (!rubric.partial && rubric.max === null) yield [['max'], unknown];
  for (const table of ['dimensions', 'bonuses', 'findings', 'verdicts', 'blockers'] as const) {
    const seen = new Set<string>();
    for (const [name, rule] of Object.entries(rubric[table] ?? {})) {
      if (seen.has(foldName(name))) yield [[table, name], 'differs from another name only in case or separator'];
      if (!rubric.partial && rule.points === null) yield [[table, name, 'points'], unknown];
      seen.add(foldName(name));
    }
  }
}

function parse(path: string, bytes: Uint8Array): Pick<RubricFile, 'rubric' | 'faults'> {
  const document = readDocument(path, bytes);
  const { value } = document;
  const faults = value === undefined ? document.faults : conform(document, validate).faults;
  if (!validate(value)) return { rubric: undefined, faults };
  const broken = Array.from(brokenRules(value), ([keys, complaint]): DocumentFault => {
    return { kind: 'type', message: `\`${keys.join('.')}\` ${complaint}`, place: document.place(keys) };
  });
  if (typeof value.version === 'number') value.version = document.written(['version']) ?? value.version;
  return { rubric: broken.length > 0 ? undefined : value, faults: broken };
}

/** Thousands of runs share a few rubrics. */
const recent = new Map<string, Rubric>();
const MOST_REMEMBERED = 16;

export function readRubric(path: string, bytes: Uint8Array): RubricFile {
  const sha256 = platform.sha256Hex(bytes);
  const known = recent.get(sha256);
  const read = known ? { rubric: known, faults: [] } : parse(path, bytes);
  if (recent.size >= MOST_REMEMBERED) recent.clear();
  if (read.rubric) recent.set(sha256, read.rubric);
  return { path, bytes, sha256, ...read };
}

/** "example 1.0", or as much of that as the rubric gives. */
export const titleOf = ({ name, version }: Rubric): string =>
  [name, version].filter((part) => part !== undefined).join(' ');
