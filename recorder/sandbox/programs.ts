import { spawnSync } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { ProbesealError } from '../../schema/errors.ts';
import { excerpt } from '../../schema/words.ts';

/** Every namespace, no privilege even for root, and no way to type into the operator's terminal. */
export const ISOLATION = ['--unshare-all', '--cap-drop', 'ALL', '--new-session', '--die-with-parent'];

const OWN_SANDBOX = 'Or probe in a sandbox of your own: "probeseal proxy", "step" and "archive" work anywhere.';

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

const findProgram = (name: string, path: string): string | undefined =>
  path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .map((folder) => join(folder, name))
    .find(isProgram);

function requireNamespaces(bwrap: string): void {
  const trial = [...ISOLATION, '--ro-bind', '/', '/', '--proc', '/proc', process.execPath, '--version'];
  const { status, stderr, error } = spawnSync(bwrap, trial, { env: {}, encoding: 'utf8' });
  if (status === 0) return;
  throw new ProbesealError('missing-program', 'this system does not let bubblewrap make a sandbox', {
    details: [excerpt(error?.message ?? stderr, 200)].filter(Boolean),
    hint:
      'Allow user namespaces: see the sysctls user.max_user_namespaces, kernel.unprivileged_userns_clone and, on ' +
      `Ubuntu, kernel.apparmor_restrict_unprivileged_userns (docs/recording.md has a profile). A container must be started with them allowed. ${OWN_SANDBOX}`,
  });
}

/** Finds bubblewrap, and tries it. There is no lesser sandbox to fall back on. */
export function requireBubblewrap(path: string, platform = process.platform): string {
  if (platform !== 'linux') {
    throw new ProbesealError('missing-program', `the sandbox needs Linux namespaces, and this is ${platform}`, {
      hint: `Record in a Linux virtual machine, with bubblewrap installed. ${OWN_SANDBOX}`,
    });
  }
  const bwrap = findProgram('bwrap', path);
  if (!bwrap) {
    throw new ProbesealError('missing-program', 'the sandbox needs bubblewrap, not found on PATH', {
      hint: `On Debian or Ubuntu, run "sudo apt install bubblewrap". ${OWN_SANDBOX}`,
    });
  }
  requireNamespaces(bwrap);
  return bwrap;
}
