import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { formatEndpoint } from '../evidence/proxy/endpoint.ts';
import {
  type LifetimeEnd,
  RECORDING_FILE,
  RECORDING_FORMAT,
  type RecordedLifetime,
  type Recording,
} from '../evidence/recording.ts';
import { CAPTURE_FOLDER } from '../schema/capture-files.ts';
import { ProbesealError } from '../schema/errors.ts';
import { isDistinctive } from '../secrets/needles.ts';
import { naming } from '../store/system/errors.ts';
import type { RelaySummary } from './notary/relay.ts';
import type { ProxySettings } from './proxy/settings.ts';
import { isReserved, logName, PRIVATE_FOLDER, saveRecording, WORK_FOLDER } from './run-folder.ts';
import { checkPassed, type Passed, probeEnvironment } from './sandbox/environment.ts';
import { realPath } from './sandbox/mounts.ts';
import { requireBubblewrap } from './sandbox/programs.ts';
import { type Sandbox, startSandbox } from './sandbox/sandbox.ts';
import { isTooWide, planView, type View } from './sandbox/view.ts';
import { commandLine } from './shell.ts';
import { closeStage, openStage, removeStage, settledRecording, stageOf } from './stage.ts';
import { startProxy } from './start-proxy.ts';
import { CA_FILE, valuesOf } from './variables.ts';

interface RecordOptions extends Passed, ProxySettings {
  readonly target: string;
  readonly folder: string;
  readonly mode: RecordedLifetime['mode'];
  readonly timeoutMs: number | undefined;
  /** Paths to show the probe besides the usual ones, and paths to hide from it, such as the store. */
  readonly read: readonly string[];
  readonly secret: readonly string[];
  /** The descriptor for the probe's standard output. */
  readonly stdout: number;
  /** Settles with a signal, if one comes, to pass to the probe. */
  readonly interrupted: Promise<NodeJS.Signals>;
  warn(message: string): void;
}

export interface Recorded extends RecordedLifetime {
  /** Counts from 1. */
  readonly lifetime: number;
  readonly end: LifetimeEnd;
  readonly proxy: RelaySummary;
}

interface Setting {
  readonly bwrap: string;
  readonly folder: string;
}

const caFileOf = (folder: string): string => join(folder, WORK_FOLDER, CA_FILE);

function prepare(options: RecordOptions): Setting {
  const given = resolve(options.folder);
  checkPassed(options, process.env);
  const bwrap = requireBubblewrap(process.env.PATH ?? '');
  if (isTooWide(realPath(given) ?? given)) {
    throw new ProbesealError('usage', `${given} cannot be a run's folder, since the probe reads all that is in one`, {
      hint: `Give the run a folder of its own, as in "-o ${join(options.folder, options.target)}".`,
    });
  }
  naming(options.folder, () => mkdirSync(given, PRIVATE_FOLDER));
  return { bwrap, folder: realpathSync(given) };
}

function viewFor(folder: string, options: RecordOptions): View {
  const readable = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => (entry.isFile() || entry.isDirectory()) && !isReserved(entry.name))
    .map(({ name }) => join(folder, name));
  const run = { path: folder, stage: stageOf(folder), readable };
  const [credentials, ca] = [options.credentials.map(({ value }) => value), options.capture && caFileOf(folder)];
  const view = planView({ ...options, workingFolder: process.cwd(), run, credentials, ca });
  if (!view.showsWorkingFolder) {
    options.warn(`${process.cwd()} holds too much to show a probe, which sees only its script there; see --read`);
  }
  return view;
}

const describe = (options: RecordOptions, number: number): RecordedLifetime => ({
  command: commandLine(options.command, valuesOf(options.secretEnv, process.env)),
  mode: options.mode,
  allowlist: [...new Set(options.allowlist.map(formatEndpoint))],
  env: [...new Set(options.env)].filter((name) => !options.secretEnv.includes(name)),
  secret_env: [...new Set(options.secretEnv)],
  spend_cap_usd: options.spendCap,
  ...(options.capture && { capture: true }),
  log: logName(number),
  up: new Date().toISOString(),
});

type Ending = Pick<LifetimeEnd, 'cause' | 'exit'>;

async function watch(sandbox: Sandbox, { timeoutMs, interrupted }: RecordOptions): Promise<Ending> {
  let timer: NodeJS.Timeout | undefined;
  const [cause, signal] = await new Promise<[Ending['cause'], NodeJS.Signals?]>((resolve, reject) => {
    sandbox.ended.then(() => resolve(['exit']), reject);
    interrupted.then((signal) => resolve(['interrupt', signal]));
    if (timeoutMs) timer = setTimeout(() => resolve(['timeout', 'SIGTERM']), timeoutMs);
  });
  clearTimeout(timer);
  if (signal) await sandbox.stop(signal);
  return { cause, exit: await sandbox.ended };
}

async function runProbe({ bwrap, folder }: Setting, view: View, log: string, options: RecordOptions) {
  // The operator names what a probe may reach, often a service of their own, and nobody else can use this proxy.
  const proxy = await startProxy(options, { folder, log, privateAddresses: 'any' });
  try {
    if (proxy.trust) writeFileSync(caFileOf(folder), proxy.trust.certificates);
    const probe = { command: options.command, env: probeEnvironment(options, folder, proxy.trust?.spki, process.env) };
    const frame = { bwrap, workingFolder: process.cwd(), mounts: view.mounts, stdout: options.stdout };
    const sandbox = await startSandbox(probe, { ...frame, serve: (listener) => proxy.serve(listener) });
    return { ending: await watch(sandbox, options), proxy: await proxy.close() };
  } catch (error) {
    await proxy.close();
    throw error;
  }
}

/** Returns a function that removes every capture made after this call. */
function undoOfCapture(folder: string): () => void {
  const path = join(folder, CAPTURE_FOLDER);
  if (!existsSync(path)) return () => rmSync(path, { recursive: true, force: true });
  const earlier = new Set(readdirSync(path));
  return () => {
    for (const name of readdirSync(path)) if (!earlier.has(name)) rmSync(join(path, name));
  };
}

/** Runs a probe for one sandbox lifetime, and adds its evidence to a folder. A probe that never starts leaves none. */
export async function record(options: RecordOptions): Promise<Recorded> {
  const setting = prepare(options);
  const { folder } = setting;
  const before = await settledRecording(folder);
  if (before && before.target !== options.target) {
    throw new ProbesealError('conflict', `${options.folder} holds a probe of ${before.target}, not ${options.target}`, {
      hint: 'Give each target a folder of its own.',
    });
  }
  const view = viewFor(folder, options);
  const secrets = valuesOf(options.secretEnv, process.env);
  for (const [name, value] of Object.entries(secrets)) {
    if (!value || isDistinctive(value.trim())) continue;
    options.warn(`$${name} is too short or common a value to search for, so it stays wherever a step prints it`);
  }
  const number = (before?.lifetimes.length ?? 0) + 1;
  const lifetime = describe(options, number);
  const lifetimes = [...(before?.lifetimes ?? []), lifetime];
  const recording: Recording = { ...RECORDING_FORMAT, target: options.target, lifetimes };
  const log = join(folder, lifetime.log);

  const undo: (() => unknown)[] = [];
  let ran: { ending: Ending; proxy: RelaySummary };
  try {
    openStage(folder);
    undo.push(() => removeStage(folder));
    writeFileSync(log, '', { flag: 'wx' });
    undo.push(() => rmSync(log));
    await saveRecording(folder, recording);
    undo.push(() => (before ? saveRecording(folder, before) : rmSync(join(folder, RECORDING_FILE))));
    undo.push(undoOfCapture(folder));
    ran = await runProbe(setting, view, log, options);
  } catch (error) {
    for (const step of undo.reverse()) await step();
    throw error;
  }
  const end = await closeStage(folder, recording, { down: new Date().toISOString(), ...ran.ending }, secrets);
  return { lifetime: number, ...lifetime, end, proxy: ran.proxy };
}
