import { basename, join } from 'node:path';
import type { Run } from '../../evidence/run.ts';
import { type Rubric, type RubricFile, readRubric } from '../../rubric/read.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { readNamedFile } from '../../store/system/disk.ts';
import { pinnedIn } from '../../verifiers/core/assessment.ts';
import { packageFile } from '../package.ts';

/** A rubric that has every ladder, and can give a total. */
export type Scorable = RubricFile & { readonly rubric: Rubric };

export function requireScorable(file: RubricFile, location: string): Scorable {
  const { rubric, faults } = file;
  if (rubric && !rubric.partial) return { ...file, rubric };
  throw new ProbesealError('invalid', `${location} is not a whole rubric in probeseal's shape`, {
    file: location,
    details: faults.slice(0, 5).map(({ place, message }) => `line ${place.line}: ${message}`),
    hint: `Give --rubric a file like ${examplePath()}.`,
  });
}

const examplePath = (): string => packageFile('rubric/shipped/example.json');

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
  const given = readRubric(`rubric/${name}`, bytes);
  return requireScorable(own?.sha256 === given.sha256 ? own : given, path);
}
