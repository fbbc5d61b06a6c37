import { appendFileSync, closeSync, mkdirSync, openSync, readdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { ProbesealError } from '../../schema/errors.ts';
import { writeAll } from '../../store/system/disk.ts';
import { naming } from '../../store/system/errors.ts';
import { PRIVATE_FOLDER } from '../run-folder.ts';
import { commandLine, longestFirst } from '../shell.ts';
import { RUN_VARIABLE, SECRET_NAMES_VARIABLE, valuesOf } from '../variables.ts';
import { runChild, type Sink } from './child.ts';
import { CurlCall, isCurl, type Transfer } from './curl.ts';
import { claimLabel } from './label.ts';
import { formatStepLine } from './line.ts';
import { labelled } from './proxy-label.ts';

interface StepOptions {
  readonly label: string;
  readonly command: readonly string[];
  /** By default the folder of the recording under way, else the working folder. */
  readonly folder: string | undefined;
  readonly stdout: Sink;
  readonly stderr: Sink;
}

interface StepResult extends Partial<Pick<Transfer, 'status' | 'size'>> {
  readonly label: string;
  readonly exit: number;
  readonly durationMs: number;
  readonly at: string;
  readonly files: readonly string[];
}

/**
 * When a reader such as `head` stops early, this much more output is still recorded. Then the pipe is closed, so that
 * an endless command ends.
 */
const MOST_UNREAD_BYTES = 16 * 2 ** 20;

/** Writes to a new file, and then passes the bytes on. */
function tee(path: string, next: Sink): { sink: Sink; close(): void } {
  const descriptor = naming(path, () => openSync(path, 'wx'));
  let unread = 0;
  return {
    async sink(chunk) {
      naming(path, () => writeAll(descriptor, chunk));
      if (chunk.length > 0 && !(await next(chunk))) unread += chunk.length;
      return unread < MOST_UNREAD_BYTES;
    },
    close: () => closeSync(descriptor),
  };
}

/** A URL with the value of each of `secrets` written as its variable. */
const withVariables = (url: string, secrets: Readonly<Record<string, string>>): string =>
  longestFirst(secrets).reduce(
    (text, [name, value]) => text.split(value).join(`$${name}`).split(encodeURIComponent(value)).join(`$${name}`),
    url,
  );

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
  Object.assign(process.env, labelled(process.env, label));
  const stem = resolve(folder, label);
  const [out, err] = [tee(`${stem}.out`, options.stdout), tee(`${stem}.err`, options.stderr)];
  try {
    const ran = await (curl
      ? runChild(curl.commandFor(stem), curl.stdout(out.sink), err.sink)
      : runChild(command, out.sink, err.sink));
    const { method, url, lacksBody, ...transfer } = (await curl?.finish(out.sink, err.sink)) ?? {};
    const request = url ? `> ${method} ${withVariables(url, secrets)}\n` : '';
    appendFileSync(
      `${stem}.step`,
      `${request}${formatStepLine(label, { ...ran, ...transfer })}${lacksBody ? ' body=none' : ''}\n`,
    );
    curl?.writeUsersHeaders();
    const files = readdirSync(folder).filter((name) => name.startsWith(`${label}.`));
    return { label, ...transfer, ...ran, at: new Date(ran.at).toISOString(), files };
  } finally {
    out.close();
    err.close();
  }
}
