// Guesses a profile from all of an index's entries, rubrics and transcripts. No guess looks at whether a score comes out right.
import { readDocument } from '../../rubric/document/document.ts';
import { foldName } from '../../rubric/names.ts';
import { JUDGED_TABLES, type Profile } from '../../rubric/profile/profile.ts';
import { mapRubric } from '../../rubric/profile/rubric.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { listOf } from '../../schema/words.ts';
import { type EntryPointers, guessEntry } from './entry.ts';
import { namesIn, outline, wordsOf } from './outline.ts';
import { guessRubric } from './rubric.ts';
import { PASSED, STOPPED, TABLES } from './words.ts';

/** An entry, with a transcript that it pins. One that holds several probes comes once for each. */
export interface Probed {
  readonly entry: OutsideFile;
  readonly transcript?: { readonly sha256: string; readonly verdict: string | undefined } | undefined;
}

export interface Index {
  readonly probes: readonly Probed[];
  /** By sha256. */
  readonly rubrics: ReadonlyMap<string, OutsideFile>;
}

export type Pointers = Readonly<Record<string, string>>;

export interface GuessedProfile {
  readonly entries: readonly Pointers[];
  readonly rubrics: readonly Pointers[];
  readonly rules: NonNullable<Profile['rules']>;
  /** Why `rules.passed` is not from the files, if it is not. */
  readonly doubt: string | undefined;
}

const defined = (layout: EntryPointers): Pointers =>
  Object.fromEntries(Object.entries(layout).flatMap(([field, pointer]) => (pointer ? [[field, pointer]] : [])));
const unique = (names: readonly string[]): string[] => [
  ...new Map(names.map((name) => [foldName(name), name])).values(),
];

/** For an index in which nothing has passed yet. */
const OPPOSITES = new Map(
  Object.entries({ fail: 'pass', failed: 'passed', failure: 'success', unverified: 'verified' }),
);

/** The verdicts that mean a pass. `stated` are those that the rubrics call so, and `given` all that the entries give. */
function guessPassed(stated: readonly string[], given: readonly string[]): { passed: string[]; doubt?: string } {
  const passed = unique([...stated, ...given.filter((verdict) => PASSED.test(wordsOf(verdict)))]);
  if (passed.length > 0) return { passed };
  if (given.some((verdict) => !STOPPED.test(wordsOf(verdict)))) {
    const choices = listOf(given.map((verdict) => `\`${verdict}\``));
    return {
      passed,
      doubt: `the entries give ${choices}: list under \`passed\` the verdicts which mean that the task passed`,
    };
  }
  const assumed = given.map((verdict) => OPPOSITES.get(foldName(verdict))).find(Boolean) ?? 'completed';
  return {
    passed: [assumed],
    doubt: `no entry has passed yet, so \`${assumed}\` is assumed: put your own word for a pass under \`passed\``,
  };
}

/** The top folder that holds a file, or the file itself at the top. */
const homeOf = ({ path }: OutsideFile): string => path.split('/')[0] ?? path;

/** An entry may omit fields that it does not need, so layouts that do not contradict each other are merged. */
function joinLayouts(guesses: readonly { layout: Pointers; unsure: readonly string[] }[]): Pointers[] {
  const joined: Record<string, string>[] = [];
  for (const { layout, unsure } of guesses.toSorted((a, b) => a.unsure.length - b.unsure.length)) {
    const agrees = (other: Pointers) =>
      Object.entries(layout).every(
        ([field, pointer]) => unsure.includes(field) || (other[field] ?? pointer) === pointer,
      );
    const same = joined.find(agrees);
    if (same) Object.assign(same, { ...layout, ...same });
    else joined.push({ ...layout });
  }
  return joined;
}

export function guessProfile({ probes, rubrics }: Index): GuessedProfile {
  const read = ({ path, bytes }: OutsideFile) => readDocument(path, bytes);
  const values = new Map(probes.map(({ entry }) => [entry, read(entry).value]));
  const nodes = [...values.values()].flatMap(outline);
  const entryWords = namesIn(nodes);
  const verdicts = nodes
    .filter(({ keys }) => TABLES.verdicts.test(wordsOf(keys.at(-1) ?? '')))
    .map(({ value }) => foldName(String(value)));

  const scales = new Map(
    Array.from(rubrics, ([sha256, file]) => {
      const document = read(file);
      const guess = guessRubric(document.value, entryWords, new Set(verdicts));
      const layout = defined({ in: homeOf(file), ...guess.layout });
      const { 'dimensions.name': names = '/', 'rungs.points': points = '/' } = layout;
      const value = { rubrics: [{ ...layout, 'dimensions.name': names, 'rungs.points': points }] };
      const rubric = mapRubric(document, {}, { value, place: () => document.place([]) })?.admit({});
      return [sha256, { ...guess, layout, rubric }];
    }),
  );
  const rubricOf = (sha256: string | undefined) => (scales.get(sha256 ?? '') ?? [...scales.values()].at(-1))?.rubric;
  const entries = probes.map(({ entry, transcript }) => {
    const clues = { transcript: transcript?.sha256, verdict: transcript?.verdict, rubrics: new Set(rubrics.keys()) };
    const guess = guessEntry(values.get(entry), clues, rubricOf);
    return { ...guess, layout: defined({ in: homeOf(entry), ...guess.layout }) };
  });

  const { passed, doubt } = guessPassed(
    [...scales.values()].flatMap((scale) => scale.passed),
    unique(entries.flatMap(({ verdict }) => (typeof verdict === 'string' ? verdict : []))),
  );
  const counted = unique(entries.flatMap((entry) => entry.counted));
  const others = JUDGED_TABLES.map(
    (table) => [`not_${table}`, unique(entries.flatMap((entry) => entry.others[table]))] as const,
  );
  const layouts = new Map(Array.from(scales.values(), ({ layout }) => [JSON.stringify(layout), layout]));
  return {
    doubt,
    entries: joinLayouts(entries),
    // The first layout that fits is used, and one with fewer pointers fits more files.
    rubrics: [...layouts.values()].sort((a, b) => Object.keys(b).length - Object.keys(a).length),
    rules: {
      passed,
      cap: [...scales.values()].some(({ below }) => below) ? 'below' : 'value',
      ...([...scales.values()].some(({ passOrFail }) => passOrFail) && { zero: true }),
      ...(counted.length > 0 && { counted }),
      ...Object.fromEntries(others.filter(([, names]) => names.length > 0)),
    },
  };
}
