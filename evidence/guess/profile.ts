// Guesses a profile from all of an index's entries, rubrics and transcripts. No guess looks at whether a score comes out right.
import { readDocument } from '../../rubric/document/document.ts';
import { JUDGED_TABLES, type Profile } from '../../rubric/profile/profile.ts';
import { select } from '../../rubric/profile/select.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { agreed } from './agreement.ts';
import { type GuessedEntry, guessEntry, type Transcript } from './entry.ts';
import type { Pointers } from './layout.ts';
import { guessPassed, unique } from './passed.ts';
import { type Scale, scaleOf } from './scale.ts';
import { usageIn } from './usage.ts';

/** An entry, with a transcript that it pins. One that holds several probes comes once for each. */
export interface Probed {
  readonly entry: OutsideFile;
  readonly transcript?: Transcript | undefined;
}

export interface Index {
  readonly probes: readonly Probed[];
  /** By sha256. */
  readonly rubrics: ReadonlyMap<string, OutsideFile>;
}

export interface GuessedProfile {
  readonly entries: readonly Pointers[];
  readonly rubrics: readonly Pointers[];
  /** Those of `rubrics` that could give a wrong score as they stand, and so must not be used until they are edited. */
  readonly unfinished: readonly Pointers[];
  readonly rules: NonNullable<Profile['rules']>;
  /** Why `rules.passed` is not from the files, if it is not. */
  readonly doubt: string | undefined;
  /** Why guesses were dropped, or are unfinished. */
  readonly gaps: readonly string[];
}

const finds = ({ root }: GuessedEntry, pointer: string): boolean => select(root, pointer).length > 0;

/** Two guesses of a field contradict each other if one finds a value, and the other cannot be read in its place. */
const haveOneShape = (first: GuessedEntry, layout: Pointers, entry: GuessedEntry): boolean =>
  layout.in === entry.layout.in &&
  Object.entries(entry.layout).every(([field, pointer]) => {
    const other = layout[field] ?? pointer;
    return other === pointer || !finds(entry, pointer) || (finds(entry, other) && finds(first, pointer));
  });

/** One layout for each shape. An entry may omit fields, and an empty list tells little, so those with none go first. */
function shapesOf(guesses: readonly GuessedEntry[]) {
  const blanks = (entry: GuessedEntry) => Object.values(entry.layout).filter((each) => !finds(entry, each)).length;
  const shapes: { first: GuessedEntry; layout: Pointers; entries: GuessedEntry[] }[] = [];
  for (const entry of guesses.toSorted((a, b) => blanks(a) - blanks(b))) {
    const same = shapes.find(({ first, layout }) => haveOneShape(first, layout, entry));
    if (same) {
      same.layout = { ...same.layout, ...entry.layout, ...same.layout };
      same.entries.push(entry);
    } else shapes.push({ first: entry, layout: entry.layout, entries: [entry] });
  }
  return shapes.map(({ layout, entries }) => ({ entries, ...agreed(layout, entries) }));
}

function rulesOf(
  scales: readonly Scale[],
  entries: readonly GuessedEntry[],
  passed: string[],
): GuessedProfile['rules'] {
  const counted = unique(entries.flatMap((entry) => entry.counted));
  const others = JUDGED_TABLES.map(
    (table) => [`not_${table}`, unique(entries.flatMap((entry) => entry.others[table]))] as const,
  );
  return {
    passed,
    cap: scales.some(({ below }) => below) ? 'below' : 'value',
    ...(scales.some(({ passOrFail }) => passOrFail) && { zero: true }),
    ...(counted.length > 0 && { counted }),
    ...Object.fromEntries(others.filter(([, names]) => names.length > 0)),
  };
}

export function guessProfile({ probes, rubrics }: Index): GuessedProfile {
  const roots = new Map(probes.map(({ entry }) => [entry, readDocument(entry.path, entry.bytes).value]));
  const usage = usageIn([...roots.values()]);
  const bySha256 = new Map(Array.from(rubrics, ([sha256, file]) => [sha256, scaleOf(file, usage)]));
  const scales = [...bySha256.values()];
  const entries = probes.map(({ entry, transcript }) => guessEntry(entry.path, roots.get(entry), transcript, bySha256));
  const shapes = shapesOf(entries);
  const { passed, doubt } = guessPassed(
    scales.flatMap((scale) => scale.passed),
    shapes.some(({ layout }) => layout.verdict) ? entries : [],
  );

  const isBorneOut = (scale: Scale) => {
    const users = shapes.filter((shape) => shape.entries.some((entry) => entry.scale === scale));
    return users.length === 0 || users.some(({ layout, gaps }) => layout['dimensions.name'] && gaps.length === 0);
  };
  // With no word for a pass, a cap would bind every run.
  const capsAll = ({ layout }: Scale) => layout['cap.points'] && passed.length === 0;
  const unfinished = scales.filter((scale) => scale.gaps.length > 0 || capsAll(scale) || !isBorneOut(scale));
  const layouts = new Map([...scales, ...unfinished].map(({ layout }) => [JSON.stringify(layout), layout]));
  return {
    entries: shapes.map(({ layout }) => layout),
    // The first layout that fits is used, and one with fewer pointers fits more files.
    rubrics: [...layouts.values()].sort((a, b) => Object.keys(b).length - Object.keys(a).length),
    unfinished: unfinished.map(({ layout }) => layout),
    rules: rulesOf(scales, entries, passed),
    doubt,
    gaps: [
      ...[...shapes, ...scales].flatMap(({ gaps }) => gaps),
      ...(scales.some(capsAll) ? ["the rubric's cap would bind every run until `passed` lists a verdict"] : []),
    ],
  };
}
