import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { platform } from '#platform';
import { slugOf } from '../../evidence/target.ts';
import { readTranscript, type Transcript } from '../../evidence/transcript/transcript.ts';
import { loadEntry, profileIfNamed } from '../../operations/common/named-files.ts';
import { type Claim, isPlaceholder } from '../../rubric/claim.ts';
import { lookUp } from '../../rubric/names.ts';
import { type ProfileFile, readProfile } from '../../rubric/profile/profile.ts';
import { readRubric } from '../../rubric/read.ts';
import { toUtf8 } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { pathFault } from '../../schema/paths.ts';
import { TextFile } from '../../schema/text.ts';
import { listOf, shortDigest } from '../../schema/words.ts';
import { locateProfile } from '../../store/folder/surroundings.ts';
import { readNamedFile, writeAtomically } from '../../store/system/disk.ts';
import { TRANSCRIPT_FILE } from '../run-folder.ts';
import { settledRecording } from '../stage.ts';
import { egressOf } from '../traffic.ts';
import { requireRunFolder } from './draft.ts';
import { amendEntry } from './entry.ts';
import { readJudgement } from './judgement.ts';
import { TODO } from './markdown.ts';
import { requireScorable, type Scorable } from './rubric.ts';
import { TASK_HEADING } from './transcript.ts';

export interface Finished {
  readonly target: string | null;
  readonly transcript: string;
  readonly entry: string;
  readonly verdict: string | null;
  readonly blocker: string | null;
  readonly score: number | null;
  readonly arithmetic: string;
  readonly notes: readonly string[];
}

interface FinishOptions {
  /** It must be the one that the draft pins. */
  readonly rubric?: string | undefined;
  readonly profile?: string | undefined;
}

/** The path that a header row gives, which must stay inside the folder. */
function namedPath({ file }: Transcript, row: string, claim: Claim<string> | undefined, form: RegExp): string {
  if (claim && !pathFault(claim.value) && form.test(claim.value)) return claim.value;
  throw new ProbesealError('invalid', `the ${row} row of ${file.path} names no such file in the run's folder`, {
    file: file.path,
    hint: 'Put the row back as "probeseal draft" wrote it.',
  });
}

function pinnedRubric(transcript: Transcript, path: string, location: string, profile?: ProfileFile): Scorable {
  const file = readRubric(path, readNamedFile(location).bytes, profile);
  const pin = transcript.rubricPins[0]?.value;
  if (pin === file.sha256) return requireScorable(file, location);
  const pinned = pin ? `pins ${shortDigest(pin)}` : 'pins none';
  throw new ProbesealError('conflict', `${location} has sha256 ${shortDigest(file.sha256)}, and the draft ${pinned}`, {
    file: location,
    hint: `Restore the rubric. To judge by this one instead, write its sha256 in the Rubric row: ${file.sha256}`,
  });
}

/** The quotation that opens the section on the reference task. */
function referenceTask({ blocks }: Transcript): string | undefined {
  const section = blocks.find(({ kind, headings }) => kind === 'prose' && headings.at(-1)?.endsWith(TASK_HEADING));
  const task = /(?:^>.*\n?)+/m
    .exec(section?.text ?? '')?.[0]
    .replace(/(?:^>|\s)+/gm, ' ')
    .trim();
  return task && !isPlaceholder(task) ? task : undefined;
}

/** The lines, outside fences and comments, that the operator has yet to write. */
function unwrittenLines({ file, blocks }: Transcript): string[] {
  const places = blocks
    .filter(({ kind }) => kind === 'prose' || kind === 'table')
    .flatMap(({ start, text }) => Array.from(text.matchAll(new RegExp(TODO, 'g')), ({ index }) => start + index));
  return [...new Set(places.map((at) => String(file.place(at).line)))];
}

/**
 * Copies the operator's judgement from the transcript into the entry, with the score and the pins.
 * The transcript is only read, and this can be done again after any edit to it.
 */
export async function finishDraft(folder: string, options: FinishOptions = {}): Promise<Finished> {
  requireRunFolder(folder);
  const transcriptPath = join(folder, TRANSCRIPT_FILE);
  if (!existsSync(transcriptPath)) {
    throw new ProbesealError('not-found', `${folder} has no draft to finish`, {
      hint: 'Run the command without --finish, and judge the transcript that it writes.',
    });
  }
  const { bytes } = readNamedFile(transcriptPath, 'transcriptBytes');
  const transcript = readTranscript(new TextFile(transcriptPath, bytes));
  const rubricPath = namedPath(transcript, 'Rubric', transcript.rubricPath, /./);
  const found = profileIfNamed(locateProfile(folder, options.profile));
  const profile = found && readProfile(found.path, found.bytes);
  const rubric = pinnedRubric(transcript, rubricPath, join(folder, rubricPath), profile);
  if (options.rubric) pinnedRubric(transcript, rubricPath, options.rubric, profile);
  const { judgement, card } = readJudgement(transcript, rubric);
  const { verdict, blocker, rungs, bonuses, findings } = judgement;

  const recording = await settledRecording(folder);
  const late = recording?.lifetimes.find(({ log }) => !transcript.file.text.includes(`\`${log}\``));
  if (late) {
    throw new ProbesealError('conflict', `${transcriptPath} does not mention ${late.log}, the log of a lifetime`, {
      file: transcriptPath,
      hint: 'If it was recorded after the draft, move the transcript out of the folder, and draft afresh.',
    });
  }

  const entryPath = join(folder, namedPath(transcript, 'Entry', transcript.entryPath, /\.ya?ml$/i));
  const entry = loadEntry(entryPath);
  const task = referenceTask(transcript);
  const slug = entry.value.slug ?? slugOf(transcript);
  const amended = amendEntry(entry.text, {
    ...(!entry.value.slug && { slug }),
    ...(task && !entry.value.reference_task && { reference_task: task }),
    ...(recording && { egress: await egressOf(folder, recording) }),
    rubric: { path: rubric.path, sha256: rubric.sha256 },
    transcript: { sha256: platform.sha256Hex(bytes) },
    verdict,
    blocker: blocker && { kind: blocker },
    dimensions: Object.fromEntries(rungs),
    bonuses,
    findings,
    score: card.total,
  });
  await writeAtomically(entryPath, [toUtf8(amended)], { replace: true });

  const unwritten = unwrittenLines(transcript);
  const untestable = lookUp(rubric.rubric.verdicts, verdict)?.task_passed && !entry.value.pass_when?.length;
  return {
    target: slug ?? null,
    transcript: transcriptPath,
    entry: entryPath,
    verdict: verdict ?? null,
    blocker: blocker ?? null,
    score: card.total,
    arithmetic: card.arithmetic,
    notes: [
      ...(unwritten.length > 0
        ? [`${transcriptPath} still says ${TODO} on ${unwritten.length > 1 ? 'lines' : 'line'} ${listOf(unwritten)}`]
        : []),
      ...(untestable ? [`${entryPath} has no pass_when, so an audit cannot verify that the task was done`] : []),
    ],
  };
}
