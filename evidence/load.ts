import type { EntryFile } from '../rubric/entry.ts';
import { decodeManifest, isPinned, type Manifest } from '../schema/manifest.ts';
import { listOf } from '../schema/words.ts';
import { KnownSecrets } from '../secrets/known.ts';
import { type AuditorFiles, readDocuments, sealedAs } from '../verifiers/core/documents.ts';
import { assess } from './assessment.ts';
import { readEgress } from './egress.ts';
import { type ReadFile, readFiles } from './read-files.ts';
import { deriveRoles, type PinnedPaths, type Roles } from './roles.ts';
import type { Run, SiteListing } from './run.ts';
import type { RunFile } from './run-file.ts';
import type { RunSource } from './source.ts';
import { readTraffic } from './steps/steps.ts';
import { readTimeline } from './timeline.ts';

/** The steps that a run's conditions name, in its entry or in a file of their own. */
export const stepsAskedBy = (...files: (EntryFile | undefined)[]): string[] =>
  files
    .flatMap((file) => [file?.value.pass_when ?? [], ...Object.values(file?.value.because ?? {})].flat())
    .flatMap(({ step }) => step ?? []);

export interface LoadOptions extends AuditorFiles {
  /** Skips the search for secrets. Only for work that prints nothing from the evidence but names and numbers. */
  readonly unscanned?: boolean;
  readonly site?: SiteListing | undefined;
}

function pinnedPaths(manifest: Manifest): PinnedPaths {
  const paths: PinnedPaths = {};
  for (const { path, role } of manifest.files) if (isPinned(role)) paths[role] ??= path;
  return paths;
}

/** A folder's roles were derived a moment ago, as it was sealed. Anyone else's manifest is not taken on trust. */
function rolesOf({ folder }: RunSource, manifest: Manifest, files: readonly ReadFile[]): Roles {
  if (folder?.transcript)
    return { byPath: new Map(files.map(({ path, role }) => [path, role])), transcript: folder.transcript, ties: [] };
  const candidates = files.map(({ path, size, head, log }) => ({ path, size, head, isLog: log !== undefined }));
  return deriveRoles(candidates, pinnedPaths(manifest), { format: manifest.version });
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

/** Reads a source into the Run model. Damage and nonsense become part of the model; they are never thrown. */
export async function loadRun(source: RunSource, options: LoadOptions = {}): Promise<Run> {
  const { manifest, faults: manifestFaults } = decodeManifest(source.manifestBytes);
  const known = source.folder?.known ?? new KnownSecrets();
  const read = await readFiles(source, manifest, options.unscanned ? undefined : known);
  const roles = rolesOf(source, manifest, read);
  const files: RunFile[] = read.map(({ head, log, ...file }) => {
    // If the file's bytes are not available, the manifest's role is used.
    const derived = roles.byPath.get(file.path) ?? file.role;
    return { ...file, role: head || derived !== 'other' ? derived : file.role };
  });

  const transcript = sealedAs(files, 'transcript') && roles.transcript;
  const documents = readDocuments(files, options);
  const { profile, entry, conditions, published, rubrics } = documents;
  const timeline = readTimeline(transcript, entry);
  const logs = read.flatMap(({ path, log }) => (log && path !== transcript?.file.path ? [log] : []));
  const traffic = readTraffic(transcript, files, stepsAskedBy(entry, conditions));

  return {
    id: source.id,
    source,
    manifest,
    manifestFaults,
    roleNotes: roleNotes(read, roles),
    files,
    transcript,
    profile,
    entry,
    conditions,
    published,
    site: options.site,
    rubrics,
    assessment: assess({ ...documents, transcript, filedAs: manifest.target }),
    fromTranscript: {
      interventions: transcript?.humanInterventions?.value,
      mode: transcript?.header.find(({ fact }) => fact === 'mode')?.cell.plain,
      statuses: new Map(traffic.steps.map(({ label, quoted }) => [label, quoted?.status])),
    },
    timeline,
    egress: readEgress({ transcript, entry, timeline, logs }),
    ...traffic,
    scrub: (text) => known.scrub(text),
  };
}
