import { platform } from '#platform';
import type { Rubric } from '../schema/generated/rubric.ts';
import { validate } from '../schema/generated/validate-rubric.js';
import { conform } from './document/conform.ts';
import { type Document, type DocumentFault, type Keys, readDocument, valueAt } from './document/document.ts';
import { foldName } from './names.ts';
import type { ProfileFile } from './profile/profile.ts';
import { type MappedRubric, mapRubric } from './profile/rubric.ts';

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
  /** In our shape, if `rubric` is present. */
  readonly document?: Document | undefined;
  /** Present if it was read through a profile. */
  readonly mapped?: MappedRubric | undefined;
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

type Parsed = Pick<RubricFile, 'rubric' | 'faults' | 'document' | 'mapped'>;

function checked(document: Document, rubric: Rubric): Parsed {
  const broken = Array.from(brokenRules(rubric), ([keys, complaint]): DocumentFault => {
    return { kind: 'type', message: `\`${keys.join('.')}\` ${complaint}`, place: document.place(keys) };
  });
  const version = typeof rubric.version === 'number' && document.written(['version']);
  return {
    rubric: broken.length > 0 ? undefined : { ...rubric, ...(version && { version }) },
    faults: broken,
    document,
  };
}

/** The keys of ours that a rubric in another shape shares. A restatement's are not among them. */
const SHARED_KEYS = ['name', 'version', 'max', 'dimensions', 'bonuses', 'findings', 'verdicts', 'blockers', 'bands'];

function parse(path: string, bytes: Uint8Array, profile?: ProfileFile): Parsed {
  const source = readDocument(path, bytes);
  const value = structuredClone(source.value);
  if (value === undefined) return { rubric: undefined, faults: source.faults };
  const { faults } = conform({ ...source, value }, validate);
  if (validate(value) && !profile?.value.rubrics?.length) return checked({ ...source, value }, value);

  const own = SHARED_KEYS.filter(
    (key) => valueAt(value, [key]) !== undefined && !faults.some(({ keys }) => keys[0] === key),
  );
  const mapped =
    profile && mapRubric(source, Object.fromEntries(own.map((key) => [key, valueAt(value, [key])])), profile);
  const rubric = mapped?.admit({});
  if (mapped && rubric) return { ...checked(mapped.document, rubric), mapped };
  return validate(value) ? checked({ ...source, value }, value) : { rubric: undefined, faults, mapped };
}

/** A cache of parsed rubrics, since thousands of runs share a few of them. */
const recent = new Map<string, Parsed>();
const MOST_REMEMBERED = 16;

export function readRubric(path: string, bytes: Uint8Array, profile?: ProfileFile): RubricFile {
  const sha256 = platform.sha256Hex(bytes);
  const key = JSON.stringify([path, sha256, profile?.path, profile?.sha256]);
  const parsed = recent.get(key) ?? parse(path, bytes, profile);
  if (recent.size >= MOST_REMEMBERED) recent.clear();
  recent.set(key, parsed);
  return { path, bytes, sha256, ...parsed };
}

/** The file's rubric, for a run that names this verdict and blocker. */
export function rubricFor(
  file: RubricFile | undefined,
  named: Parameters<MappedRubric['admit']>[0],
): Rubric | undefined {
  const admitted = file?.rubric && file.mapped?.admit(named);
  return admitted && file.rubric
    ? { ...file.rubric, verdicts: admitted.verdicts, blockers: admitted.blockers ?? {} }
    : file?.rubric;
}

/** "example 1.0", or as much of that as the rubric gives. */
export const titleOf = ({ name, version }: Rubric): string =>
  [name, version].filter((part) => part !== undefined).join(' ');
