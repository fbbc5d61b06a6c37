import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Run } from '../../evidence/run.ts';
import { readTranscript } from '../../evidence/transcript/transcript.ts';
import { loadEntry } from '../../operations/common/named-files.ts';
import { PROFILE_NAME } from '../../rubric/profile/profile.ts';
import { equalBytes, toUtf8 } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { enforceSize } from '../../schema/limits.ts';
import { TextFile } from '../../schema/text.ts';
import type { StoreLocation } from '../../store/open.ts';
import { readNamedFile, requireFolder, writeAtomically } from '../../store/system/disk.ts';
import { naming } from '../../store/system/errors.ts';
import { sealedAs } from '../../verifiers/core/documents.ts';
import { TRANSCRIPT_FILE } from '../run-folder.ts';
import { answersFrom } from './answers.ts';
import { type Carried, carryOver } from './carry.ts';
import { draftEntry, parseEntry } from './entry.ts';
import { openIn } from './judgement.ts';
import { becauseOf, openEarlier, taskOf } from './like.ts';
import { admitting, chooseRubric } from './rubric.ts';
import { readSubject, type SubjectOptions } from './subject.ts';
import { draftTranscript } from './transcript.ts';

export interface DraftOptions extends SubjectOptions, StoreLocation {
  readonly rubric?: string | undefined;
  /** An earlier entry of the target, whose reference task and `pass_when` carry over. */
  readonly taskFrom?: string | undefined;
  /** An earlier run of the target. Its task carries over, and so does each judgement whose conditions still hold. */
  readonly like?: string | undefined;
}

export interface Drafted {
  readonly target: string;
  readonly transcript: string;
  readonly entry: string;
  readonly rubric: string;
  readonly steps: number;
  readonly lifetimes: number;
  /** The run that the draft is like, and what became of each of its judgements. */
  readonly like: { readonly run: string; readonly judgements: readonly Carried[] } | null;
  /** Each kind of TODO that the transcript holds. */
  readonly todo: readonly string[];
  readonly notes: readonly string[];
}

export const requireRunFolder = (folder: string): void =>
  requireFolder(
    folder,
    "Name the run's folder. A HAR file or an agent's log needs a folder of its own, where the draft is written.",
  );

function refuseOverwrite(path: string): never {
  throw new ProbesealError('exists', `${path} exists already, and a draft overwrites nothing`, {
    file: path,
    hint: 'If it is judged, add --finish. To draft afresh, move it out of the folder first.',
  });
}

async function create(path: string, bytes: Uint8Array): Promise<void> {
  naming(path, () => mkdirSync(dirname(path), { recursive: true }));
  await writeAtomically(path, [bytes]);
}

/** A run's profile, if its rubric cannot be read without it. */
const profileNeededBy = ({ files, rubrics }: Run): Uint8Array | undefined =>
  rubrics.some(({ mapped, rubric }) => mapped && rubric) ? sealedAs(files, 'profile')?.bytes : undefined;

/** Writes a folder's transcript and entry from its evidence, and copies the rubric in. It changes no file. */
export async function draft(folder: string, options: DraftOptions = {}): Promise<Drafted> {
  requireRunFolder(folder);
  const transcriptPath = join(folder, TRANSCRIPT_FILE);
  if (existsSync(transcriptPath)) refuseOverwrite(transcriptPath);
  const like = options.like === undefined ? undefined : await openEarlier(options.like, options);
  const found = await readSubject(folder, options, like?.assessment.target);
  const takesRubric = !options.rubric && found.run.rubrics.length === 0;
  const inherited = like && takesRubric && !found.run.profile ? profileNeededBy(like) : undefined;
  const subject = inherited ? { ...found, run: { ...found.run, profile: like?.profile } } : found;
  const { slug, run, recording } = subject;
  if (run.transcript) refuseOverwrite(join(folder, run.transcript.file.path));

  const notes = [...subject.notes];
  const rubric = admitting(chooseRubric(folder, run, options.rubric, notes, like), like?.assessment.judgement ?? {});
  const profilePath = join(folder, PROFILE_NAME);
  if (inherited && existsSync(profilePath)) refuseOverwrite(profilePath);
  if (inherited) notes.push(`no profile was found, so the earlier run's was copied to ${profilePath}`);
  const [entryPath, rubricPath] = [join(folder, subject.entryPath), join(folder, rubric.path)];
  if (existsSync(rubricPath) && !equalBytes(readNamedFile(rubricPath).bytes, rubric.bytes)) refuseOverwrite(rubricPath);
  const kept = existsSync(entryPath);
  if (kept && like) refuseOverwrite(entryPath);
  if (kept) notes.push(`${entryPath} exists already, and was left as it is`);
  const taskSource = kept ? entryPath : options.taskFrom;
  const profile = kept ? undefined : sealedAs(run.files, 'profile');
  const earlier = taskSource === undefined ? undefined : loadEntry(taskSource, profile);
  const carried = like ? carryOver(like, subject, rubric) : [];
  const task = (like?.entry ?? earlier)?.value.reference_task;
  const transcript = toUtf8(draftTranscript(subject, rubric, answersFrom(carried), task));
  const earlierTask =
    earlier && (profile ? taskOf({ entry: earlier, conditions: undefined }) : parseEntry(earlier.text));
  const entry = like
    ? draftEntry(subject, rubric, taskOf(like), becauseOf(like, carried))
    : draftEntry(subject, rubric, earlierTask);
  enforceSize('transcriptBytes', transcript.length, `the draft of ${folder}`, 'Split the probe into several runs.');

  // The transcript comes last: until it exists, the command can be run again.
  if (!existsSync(rubricPath)) await create(rubricPath, rubric.bytes);
  if (inherited) await create(profilePath, inherited);
  if (!kept) await create(entryPath, toUtf8(entry));
  await create(transcriptPath, transcript);
  return {
    target: slug,
    transcript: transcriptPath,
    entry: entryPath,
    rubric: rubricPath,
    steps: run.steps.length,
    lifetimes: recording?.lifetimes.length ?? 0,
    like: like ? { run: like.id, judgements: carried } : null,
    todo: [
      ...(task ? [] : ['the reference task']),
      ...openIn(readTranscript(new TextFile(transcriptPath, transcript)), rubric),
    ],
    notes,
  };
}
