import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { homeOf, type Pointers } from '../evidence/guess/layout.ts';
import { guessProfile, type Index } from '../evidence/guess/profile.ts';
import { unusedRequirements } from '../evidence/guess/requirements.ts';
import { readDocument } from '../rubric/document/document.ts';
import { readEntry } from '../rubric/entry.ts';
import { PROFILE_NAME, type ProfileFile, readProfile, rulesIn } from '../rubric/profile/profile.ts';
import { select } from '../rubric/profile/select.ts';
import { readRubric } from '../rubric/read.ts';
import { toUtf8 } from '../schema/bytes.ts';
import { ProbesealError } from '../schema/errors.ts';
import { formatPointer } from '../schema/exact-json.ts';
import type { OutsideFile } from '../schema/sealed-run.ts';
import { excerpt } from '../schema/words.ts';
import { KnownSecrets } from '../secrets/known.ts';
import { SecretScanner } from '../secrets/scan.ts';
import { requireFolder, writeNew } from '../store/system/disk.ts';
import { indexIn } from './init/index-files.ts';
import { missingFrom, profileText } from './init/profile-text.ts';
import { type Pin, pinsToAdd } from './init/unpinned.ts';

/** One layout of the profile. A field that was not found has no pointer. */
interface ShownLayout {
  readonly of: 'entries' | 'rubrics';
  /** Empty for entries that lie in their runs' own folders. */
  readonly in: string;
  readonly fields: readonly {
    readonly field: string;
    readonly pointer: string | null;
    readonly file: string | null;
    readonly found: string | null;
  }[];
}

export interface InitResult {
  /** Null if nothing was written, because there was nothing to describe or the entries need `pins` first. */
  readonly profile: string | null;
  readonly pins: readonly Pin[];
  readonly layouts: readonly ShownLayout[];
  readonly rules: readonly string[];
  /** Guesses that no file bears out. */
  readonly assumed: readonly string[];
  /** What keeps a score from being checked until the profile is edited. */
  readonly missing: readonly string[];
}

const EXAMPLES = 20;

/** Each field with its values in the first of the files that has any. */
function show(
  of: ShownLayout['of'],
  { in: home = '', ...layout }: Pointers,
  files: readonly OutsideFile[],
): ShownLayout {
  const known = new KnownSecrets();
  const examples = files
    .filter(({ path }) => !home || homeOf(path) === home)
    .slice(0, EXAMPLES)
    .map(({ path, bytes }) => {
      const scanner = new SecretScanner(path, known);
      scanner.push(bytes);
      scanner.finish();
      return { path, root: readDocument(path, bytes).value };
    });
  const found = Object.entries(layout).map(([field, pointer]) => {
    const example = examples.find(({ root }) => select(root, pointer).length > 0);
    const values = select(example?.root, pointer).map(({ value }) =>
      typeof value === 'string' ? value : JSON.stringify(value),
    );
    return {
      field,
      pointer,
      file: example?.path ?? null,
      found: example ? excerpt(known.scrub(values.join(', ')), 64) : null,
    };
  });
  return {
    of,
    in: home,
    fields: [...found, ...missingFrom(of, layout).map((field) => ({ field, pointer: null, file: null, found: null }))],
  };
}

/** Reads the index through the new profile, as an audit will. */
function* gapsUnder(profile: ProfileFile, { probes, rubrics }: Index): Generator<string> {
  if (probes.length === 0)
    yield 'no entry was found: a YAML or JSON file with a verdict, a score, and the sha256 of its rubric and transcript';
  if (rubrics.size === 0)
    yield 'no rubric was found: a YAML or JSON file that gives each dimension its points, and whose sha256 an entry has';
  for (const { entry, transcript } of probes) {
    if (transcript)
      for (const { message } of readEntry(entry.path, entry.bytes, profile, transcript.sha256).misfits) yield message;
  }
  for (const { path, bytes } of rubrics.values()) {
    const { mapped, rubric } = readRubric(path, bytes, profile);
    for (const { message } of mapped?.misfits ?? []) yield message;
    for (const { keys } of mapped && rubric ? unusedRequirements(mapped) : [])
      yield `${path} has conditions at ${formatPointer(keys)}, and no field uses them`;
  }
}

/** Writes a repository's profile from what its entries and rubrics look like. An existing one is never touched. */
export async function init(folder = '.'): Promise<InitResult> {
  requireFolder(folder, "Name the root of the index's repository.");
  const path = join(folder, PROFILE_NAME);
  if (existsSync(path)) {
    throw new ProbesealError('exists', `${path} already exists`, {
      file: path,
      hint: 'Edit it, or move it away and run "probeseal init" again.',
    });
  }
  const index = indexIn(folder);
  const pins = index.isPinned ? [] : pinsToAdd(folder);
  if (pins.length > 0) {
    const missing = [...new Set(pins.map(({ of }) => `the entries do not hold the sha256 of their ${of}`))];
    return { profile: null, pins, layouts: [], rules: [], assumed: [], missing };
  }
  const guessed = guessProfile(index);
  const bytes = toUtf8(profileText(guessed));
  const profile = readProfile(PROFILE_NAME, bytes);
  const layouts = [
    ...guessed.entries.map((layout) =>
      show(
        'entries',
        layout,
        index.probes.map(({ entry }) => entry),
      ),
    ),
    ...guessed.rubrics.map((layout) => show('rubrics', layout, [...index.rubrics.values()])),
  ];
  const unfound = layouts.flatMap(({ of, fields }) =>
    fields.flatMap(({ field, pointer }) => (pointer ? [] : `\`${field}\` was not found in the ${of}`)),
  );
  const doubts = guessed.doubt && guessed.entries.length > 0 ? [guessed.doubt] : [];
  const [assumed, undecided] = guessed.rules.passed?.length ? [doubts, []] : [[], doubts];
  const missing = [
    ...new Set([
      ...unfound,
      ...undecided,
      ...guessed.gaps,
      ...guessed.unfinished.map(
        (layout) =>
          `the layout of ${layout.in} is written as a comment, so that it fails no run: mend the above, and remove its # marks`,
      ),
      ...profile.faults.map(({ message }) => message),
      ...gapsUnder(profile, index),
    ]),
  ];
  if (layouts.length > 0) await writeNew(path, [bytes]);
  return {
    profile: layouts.length > 0 ? path : null,
    pins,
    layouts,
    rules: layouts.length > 0 ? rulesIn(profile.value) : [],
    assumed,
    missing,
  };
}
