import { randomBytes } from 'node:crypto';
import { mkdirSync, readdirSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { platform } from '#platform';
import { toUtf8 } from '../../schema/bytes.ts';

const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;

const stagingFolder = (home: string): string => join(home, 'tmp');
const thisMachine = (): string => platform.sha256Hex(toUtf8(hostname())).slice(0, 8);

/** A new name under `home`'s tmp/. It tells who made it, so that a sweep can tell work in progress from a leftover. */
export function stagingPath(home: string): string {
  mkdirSync(stagingFolder(home), { recursive: true });
  return join(stagingFolder(home), `${thisMachine()}-${process.pid}-${randomBytes(8).toString('hex')}`);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** The files under tmp/ whose makers are gone. */
export function abandonedFiles(home: string): string[] {
  const folder = stagingFolder(home);
  if (!statSync(folder, { throwIfNoEntry: false })) return [];
  return readdirSync(folder)
    .filter((name) => {
      const [machine, pid] = name.split('-');
      if (machine === thisMachine() && !isRunning(Number(pid))) return true;
      const modified = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      return Date.now() - modified > ABANDONED_AFTER_MS;
    })
    .map((name) => join(folder, name));
}
