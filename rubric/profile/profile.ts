import { platform } from '#platform';
import { ProbesealError } from '../../schema/errors.ts';
import type { EntryLayout, Profile, RubricLayout } from '../../schema/generated/profile.ts';
import { validate } from '../../schema/generated/validate-profile.js';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import type { Place } from '../../schema/text.ts';
import { listOf } from '../../schema/words.ts';
import { conform } from '../document/conform.ts';
import { type DocumentFault, type Keys, readDocument } from '../document/document.ts';

export type { EntryLayout, Profile, RubricLayout };

export const PROFILE_NAME = 'probeseal.yaml';

/** The tables in which an entry gives its judgement. */
export const JUDGED_TABLES = ['dimensions', 'bonuses', 'findings'] as const;
export type JudgedTable = (typeof JUDGED_TABLES)[number];

export interface ProfileFile {
  readonly path: string;
  readonly sha256: string;
  /** Empty if there are faults. */
  readonly value: Profile;
  readonly faults: readonly DocumentFault[];
  place(...keys: Keys): Place;
}

export function readProfile(path: string, bytes: Uint8Array): ProfileFile {
  const document = readDocument(path, bytes);
  const { value } = document;
  const faults = value === undefined ? document.faults : conform(document, validate).faults;
  const sha256 = platform.sha256Hex(bytes);
  return { path, sha256, value: validate(value) ? value : {}, faults, place: (...keys) => document.place(keys) };
}

/**
 * Call this for a profile that the user can still edit. A broken profile that is already sealed only leaves its run
 * unchecked.
 */
export function refuseBrokenProfile({ path, bytes }: OutsideFile): void {
  const { faults } = readProfile(path, bytes);
  if (faults.length === 0) return;
  throw new ProbesealError('invalid', `${path} is not a valid profile`, {
    file: path,
    line: faults[0]?.place.line,
    details: faults.slice(0, 20).map(({ place, message }) => `line ${place.line}: ${message}`),
    hint: 'Correct it by docs/profiles.md, or move it away and run "probeseal init".',
  });
}

/** The folders and files where a profile says that entries, or rubrics, are kept. */
export const layoutPlaces = (profile: ProfileFile | undefined, of: 'entries' | 'rubrics'): string[] =>
  (profile?.value[of] ?? []).flatMap((layout) => layout.in?.replace(/^\.\/|\/$/g, '') ?? []);

/** The rules that a profile adds to the rubric, one clause for each. */
export function rulesIn({ rules = {}, rubrics = [] }: Profile): string[] {
  const { passed = [], cap = 'value', counted = [], zero } = rules;
  const named = (names: readonly string[]) => listOf(names.map((name) => `\`${name}\``));
  const capped = rubrics.some((layout) => layout['cap.points']);
  return [
    passed.length > 0
      ? `the task passed if the verdict is ${named(passed).replace(' and ', ' or ')}`
      : 'no verdict means that the task passed',
    ...(capped ? [`any other score is held ${cap === 'below' ? 'one below' : 'to'} the cap`] : []),
    ...(zero ? ['every dimension may also score 0'] : []),
    ...(counted.length > 0 ? [`an item counts if it is marked ${named(counted).replace(' and ', ' or ')}`] : []),
    ...JUDGED_TABLES.flatMap((table) => {
      const others = rules[`not_${table}`] ?? [];
      return others.length > 0 ? `the ${table} do not include ${named(others)}` : [];
    }),
  ];
}
