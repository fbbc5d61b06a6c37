import { basename, join } from 'node:path';
import type { Run } from '../../evidence/run.ts';
import { valueAt } from '../../rubric/document/document.ts';
import type { ProfileFile } from '../../rubric/profile/profile.ts';
import { type Rubric, type RubricFile, readRubric, rubricFor } from '../../rubric/read.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { readNamedFile } from '../../store/system/disk.ts';
import { pinnedIn } from '../../verifiers/core/assessment.ts';
import { packageFile } from '../package.ts';

/** A rubric that has every ladder, and can give a total. */
export type Scorable = RubricFile & { readonly rubric: Rubric };

export function requireScorable(file: RubricFile, location: string): Scorable {
  const { rubric, faults, mapped } = file;
  if (rubric && !rubric.partial) return { ...file, rubric };
  if (mapped?.misfits.length) {
    throw new ProbesealError('invalid', `${location} is not in probeseal's shape, and the profile does not fit it`, {
      file: location,
      details: mapped.misfits.slice(0, 5).map(({ place, message }) => `${place.file}:${place.line}: ${message}`),
      hint: 'Correct the profile by docs/profiles.md, or give it a layout for this rubric.',
    });
  }
  throw new ProbesealError('invalid', `${location} is not a whole rubric in probeseal's shape`, {
    file: location,
    details: faults.slice(0, 5).map(({ place, message }) => `line ${place.line}: ${message}`),
    hint: `Give --rubric a file like ${examplePath()}. For a shape of your own, run "probeseal init" in the repository, or give --profile.`,
  });
}

const examplePath = (): string => packageFile('rubric/shipped/example.json');

/** A rubric that is read through a profile may list no verdicts, or no blockers. It then allows any. */
export const allowsAny = ({ mapped }: RubricFile, table: 'verdicts' | 'blockers'): boolean =>
  mapped !== undefined && valueAt(mapped.document.value, [table]) === undefined;

/** Whether the rubric has blockers, or the index's own entries have a place for one. */
export const asksForBlocker = (file: Scorable, profile: ProfileFile | undefined): boolean =>
  Object.keys(file.rubric.blockers ?? {}).length > 0 ||
  (allowsAny(file, 'blockers') && (profile?.value.entries ?? []).some((layout) => layout['blocker.kind']));

/** The rubric, with this verdict and blocker among its own if it allows any. */
export const admitting = (file: Scorable, named: Parameters<typeof rubricFor>[1]): Scorable => ({
  ...file,
  rubric: rubricFor(file, named) ?? file.rubric,
});

/** The rubric that was named, else the folder's own, else the earlier run's, else the example. Its `path` is its place in the run's folder. */
export function chooseRubric(
  folder: string,
  run: Run,
  named: string | undefined,
  notes: string[],
  earlier?: Run,
): Scorable {
  const [own] = run.rubrics;
  if (own && !named) return requireScorable(own, join(folder, own.path));
  const inherited = named ? undefined : pinnedIn(earlier?.rubrics ?? [], earlier?.assessment.rubricPin);
  if (!named && !inherited)
    notes.push("no --rubric was given, so the draft uses probeseal's example, which is not any index's real rubric");
  const { path, bytes } = inherited ?? readNamedFile(named ?? examplePath());
  const name = /^\w[\w.-]*\.(?:json|ya?ml)$/.test(basename(path)) ? basename(path) : 'rubric.yaml';
  const given = readRubric(`rubric/${name}`, bytes, run.profile);
  return requireScorable(own?.sha256 === given.sha256 ? own : given, path);
}
