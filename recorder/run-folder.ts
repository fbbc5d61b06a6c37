import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { RECORDING_FILE, type Recording, readRecording } from '../evidence/recording.ts';
import { toUtf8 } from '../schema/bytes.ts';
import { CAPTURE_FOLDER } from '../schema/capture-files.ts';
import { ProbesealError } from '../schema/errors.ts';
import { foldPath } from '../schema/paths.ts';
import { STORE_FOLDER } from '../store/locate.ts';
import { readNamedFile, writeAtomically } from '../store/system/disk.ts';

export const TRANSCRIPT_FILE = 'transcript.md';

/** Exists only while a sandbox is up, or after a recorder was killed. */
export const WORK_FOLDER = '.recording';

/** Raw evidence holds live keys, so a folder that the recorder makes is for its owner alone. */
export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;

export const logName = (lifetime: number): string => (lifetime === 1 ? 'egress.log' : `egress-${lifetime}.log`);

const RESERVED = new Set([
  RECORDING_FILE,
  TRANSCRIPT_FILE,
  WORK_FOLDER,
  CAPTURE_FOLDER,
  'entries',
  'rubric',
  STORE_FOLDER,
]);

/** Whether a name at the top of a run's folder belongs to the recorder or the operator, and so never to the probe. */
export const isReserved = (name: string): boolean => RESERVED.has(foldPath(name)) || /^egress.*\.log$/i.test(name);

export function loadRecording(folder: string): Recording | undefined {
  const path = join(folder, RECORDING_FILE);
  if (!existsSync(path)) return undefined;
  const recording = readRecording(path, readNamedFile(path).bytes);
  if (recording) return recording;
  throw new ProbesealError('exists', `${path} was not written by "probeseal record"`, {
    file: path,
    hint: 'Rename it, or use another folder.',
  });
}

export const saveRecording = (folder: string, recording: Recording): Promise<void> =>
  writeAtomically(join(folder, RECORDING_FILE), [toUtf8(`${JSON.stringify(recording, null, 2)}\n`)], { replace: true });
