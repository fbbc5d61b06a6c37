import { readEntry } from '../rubric/entry.ts';
import { readRubric } from '../rubric/read.ts';
import { decodeManifest, isPinned, type Manifest, type PinnedRole } from '../schema/manifest.ts';
import type { OutsideFile } from '../schema/sealed-run.ts';
import { listOf } from '../schema/words.ts';
import { KnownSecrets } from '../secrets/known.ts';
import { assess } from './assessment.ts';
import { readEgress } from './egress.ts';
import { type ReadFile, readFiles } from './read-files.ts';
import { deriveRoles, enforcePinnedSize, type PinnedPaths, type Roles } from './roles.ts';
import type { Run } from './run.ts';
import type { RunFile } from './run-file.ts';
import type { RunSource } from './source.ts';
import { readSteps } from './steps/steps.ts';
import { readTimeline } from './timeline.ts';

export interface LoadOptions {
  /** For a run that seals no entry. Beside a sealed one, it is compared like `published`. */
  readonly entry?: OutsideFile | undefined;
  readonly rubric?: OutsideFile | undefined;
  /** A rubric in our shape that restates the pinned one, on the auditor's word. */
  readonly restatement?: OutsideFile | undefined;
  /** The entry as a site shows it today. */
  readonly published?: OutsideFile | undefined;
  /** Skips the search for secrets. Only for work that prints nothing from the evidence but names and numbers. */
  readonly unscanned?: boolean;
}

function pinnedPaths(manifest: Manifest): PinnedPaths {
  const paths: PinnedPaths = {};
  for (const { path, role } of manifest.files) if (isPinned(role)) paths[role] ??= path;
  return paths;
}

function roleNotes(files: readonly ReadFile[], { byPath, ties }: Roles): string[] {
  const changed = files.filter(({ path, role, state }) => state === 'intact' && byPath.get(path) !== role);
  return [
    ...changed.map(
      ({ path, role }) => `the manifest calls ${path} "${role}", and it was read as "${byPath.get(path)}"`,
    ),
    ...ties.map(({ role, paths }) => `${listOf(paths)} could each be the ${role}, so none was read as one`),
  ];
}

const present = <T>(...values: (T | undefined)[]): T[] => values.filter((value) => value !== undefined);

/** Reads a source into the Run model. Damage and nonsense become part of the model; they are never thrown. */
export async function loadRun(source: RunSource, options: LoadOptions = {}): Promise<Run> {
  const { manifest, faults: manifestFaults } = decodeManifest(source.manifestBytes);
  const known = source.folder?.known ?? new KnownSecrets();
  const read = await readFiles(source, manifest, options.unscanned ? undefined : known);
  const roles = deriveRoles(
    read.map(({ path, size, head, log }) => ({ path, size, head, isLog: log !== undefined })),
    pinnedPaths(manifest),
    source.folder?.transcript,
  );
  const files: RunFile[] = read.map(({ head, log, ...file }) => {
    // With no bytes to go by, the manifest's word is all there is.
    const derived = roles.byPath.get(file.path) ?? file.role;
    return { ...file, role: head || derived !== 'other' ? derived : file.role };
  });

  const sealed = (role: PinnedRole): OutsideFile | undefined => {
    const file = files.find((file) => file.role === role);
    if (file) enforcePinnedSize(role, file.size, file.path);
    return file?.bytes && { path: file.path, bytes: file.bytes };
  };
  const transcript = sealed('transcript') && roles.transcript;
  const entries = present(sealed('entry'), options.entry).map(({ path, bytes }) => readEntry(path, bytes));
  const [entry] = entries;
  const published = present(
    ...entries.slice(1),
    options.published && readEntry(options.published.path, options.published.bytes),
  );
  const rubrics = present(sealed('rubric'), options.rubric).map(({ path, bytes }) => readRubric(path, bytes));
  const restatement = options.restatement && readRubric(options.restatement.path, options.restatement.bytes);
  const timeline = readTimeline(transcript, entry);
  const logs = read.flatMap(({ path, log }) => (log && path !== transcript?.file.path ? [log] : []));

  return {
    id: source.id,
    source,
    manifest,
    manifestFaults,
    roleNotes: roleNotes(read, roles),
    files,
    transcript,
    entry,
    published,
    rubrics,
    assessment: assess({ transcript, entry, rubrics, restatement, filedAs: manifest.target }),
    timeline,
    egress: readEgress({ transcript, entry, timeline, logs }),
    steps: readSteps(transcript, files),
    scrub: (text) => known.scrub(text),
  };
}
