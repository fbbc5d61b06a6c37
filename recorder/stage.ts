import { chmodSync, existsSync, lstatSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type LifetimeEnd, type Recording, secretNamesOf } from '../evidence/recording.ts';
import { ProbesealError } from '../schema/errors.ts';
import { naming } from '../store/system/errors.ts';
import { adopt } from './adopt.ts';
import { findEchoes } from './echoes.ts';
import { processIdentity } from './processes.ts';
import { loadRecording, saveRecording, WORK_FOLDER } from './run-folder.ts';

/** The probe never sees the run's real folder. This staging folder is mounted at its path instead. */
export const stageOf = (folder: string): string => join(folder, WORK_FOLDER, 'stage');

const OWNER = /^owner-((\d+)-\d+)$/;

/** Claims the folder for one lifetime. The work folder appears with its owner's name already in it. */
export function openStage(folder: string): void {
  const owner = `owner-${processIdentity(process.pid)}`;
  const fresh = join(folder, `${WORK_FOLDER}-${process.pid}`);
  try {
    for (const name of [owner, 'stage']) mkdirSync(join(fresh, name), { recursive: true, mode: 0o700 });
    renameSync(fresh, join(folder, WORK_FOLDER));
  } catch (error) {
    rmSync(fresh, { recursive: true, force: true });
    refuseIfRecording(folder);
    throw error;
  }
}

function unlock(folder: string | Buffer): void {
  chmodSync(folder, 0o700);
  for (const name of readdirSync(folder, 'buffer')) {
    const path = Buffer.concat([Buffer.from(folder), Buffer.from('/'), name]);
    if (lstatSync(path).isDirectory()) unlock(path);
  }
}

export function removeStage(folder: string): void {
  const work = join(folder, WORK_FOLDER);
  naming(work, () => {
    unlock(work);
    rmSync(work, { recursive: true });
  });
}

function refuseIfRecording(folder: string): void {
  const work = join(folder, WORK_FOLDER);
  for (const name of existsSync(work) ? readdirSync(work) : []) {
    const [, identity, pid] = OWNER.exec(name) ?? [];
    if (!identity || processIdentity(Number(pid)) !== identity) continue;
    throw new ProbesealError('busy', `process ${pid} is still recording into ${folder}`, {
      hint: 'Wait for it to end, or use another folder.',
    });
  }
}

/**
 * Keeps what the probe wrote, and completes the last lifetime of the record. Without `secrets` to search for, every
 * named secret is assumed to have been echoed.
 */
export async function closeStage(
  folder: string,
  recording: Recording,
  ending: Pick<LifetimeEnd, 'down' | 'cause' | 'exit'>,
  secrets?: Readonly<Record<string, string>>,
): Promise<LifetimeEnd> {
  const discarded = existsSync(stageOf(folder)) ? await adopt(stageOf(folder), folder) : [];
  const end = { ...ending, echoed: secrets ? await findEchoes(folder, secrets) : secretNamesOf(recording), discarded };
  const lifetimes = recording.lifetimes.map((lifetime) => ({ ...lifetime, end: lifetime.end ?? end }));
  await saveRecording(folder, { ...recording, lifetimes });
  if (existsSync(join(folder, WORK_FOLDER))) removeStage(folder);
  return end;
}

/** The folder's record, with every lifetime ended: the evidence that a killed recorder left is gathered first. */
export async function settledRecording(folder: string): Promise<Recording | undefined> {
  refuseIfRecording(folder);
  const recording = loadRecording(folder);
  const open = recording?.lifetimes.find(({ end }) => !end);
  if (!recording || !open) {
    if (existsSync(join(folder, WORK_FOLDER))) removeStage(folder);
    return recording;
  }
  const written = [join(folder, open.log), stageOf(folder)].map((path) => lstatSync(path, { throwIfNoEntry: false }));
  const last = Math.max(Date.parse(open.up), ...written.map((stats) => Math.ceil(stats?.ctimeMs ?? 0)));
  await closeStage(folder, recording, { down: new Date(last).toISOString(), cause: 'lost', exit: null });
  return loadRecording(folder);
}
