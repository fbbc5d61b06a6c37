import { appendFileSync, closeSync, mkdirSync, openSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { ProbesealError } from '../../schema/errors.ts';
import { writeAll } from '../../store/disk.ts';
import { naming } from '../../store/system-errors.ts';
import { PRIVATE_FOLDER } from '../run-folder.ts';
import { commandLine } from '../shell.ts';
import { RUN_VARIABLE, SECRET_NAMES_VARIABLE, valuesOf } from '../variables.ts';
import { runChild, type Sink } from './child.ts';
import { CurlCall, isCurl, type Transfer } from './curl.ts';
import { claimLabel } from './label.ts';

export interface StepOptions {
  readonly label: string;
  readonly command: readonly string[];
  /** By default the folder of the recording under way, else the working folder. */
  readonly folder: string | undefined;
  readonly stdout: Sink;
  readonly stderr: Sink;
}

export interface StepResult extends Partial<Transfer> {
  readonly label: string;
  readonly exit: number;
  readonly seconds: number;
  readonly at: string;
  readonly files: readonly string[];
}

function stepLine({ label, http, seconds, size, exit, at }: Omit<StepResult, 'files'>): string {
  const status = http === undefined ? '' : ` http=${String(http).padStart(3, '0')}`;
  const bytes = size === undefined ? '' : ` size=${size}`;
  return `${label}${status} time=${seconds.toFixed(6)}s${bytes} exit=${exit} at=${at}`;
}

/** Writes to a new file, and then passes the bytes on. */
function tee(path: string, next: Sink): { sink: Sink; close(): void } {
  const descriptor = naming(path, () => openSync(path, 'wx'));
  return {
    async sink(chunk) {
      naming(path, () => writeAll(descriptor, chunk));
      if (chunk.length > 0) await next(chunk);
    },
    close: () => closeSync(descriptor),
  };
}

/** Runs one step of a probe and keeps its evidence. The command is written first, so that a killed step still shows. */
export async function runStep({ command, ...options }: StepOptions): Promise<StepResult> {
  if (!command[0]) throw new ProbesealError('usage', 'the command is empty', { hint: 'Give it after "--".' });
  const folder = resolve(options.folder ?? process.env[RUN_VARIABLE] ?? '.');
  const secrets = valuesOf(process.env[SECRET_NAMES_VARIABLE]?.split(' ') ?? [], process.env);
  const curl = isCurl(command) ? new CurlCall(command) : undefined;
  const label = naming(folder, () => {
    mkdirSync(folder, PRIVATE_FOLDER);
    return claimLabel(folder, options.label, `$ ${commandLine(command, secrets)}\n`);
  });
  const stem = resolve(folder, label);
  const [out, err] = [tee(`${stem}.out`, options.stdout), tee(`${stem}.err`, options.stderr)];
  try {
    const { exit, seconds, at } = await (curl
      ? runChild(curl.commandFor(stem), curl.stdout(out.sink), curl.stderr(err.sink))
      : runChild(command, out.sink, err.sink));
    const transfer = await curl?.finish(out.sink, err.sink);
    const result = { label, ...transfer, exit, seconds: Number(seconds.toFixed(6)), at: at.toISOString() };
    appendFileSync(`${stem}.step`, `${stepLine(result)}\n`);
    curl?.writeUsersHeaders();
    return { ...result, files: readdirSync(folder).filter((name) => name.startsWith(`${label}.`)) };
  } finally {
    out.close();
    err.close();
  }
}
