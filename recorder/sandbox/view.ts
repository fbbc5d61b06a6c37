import { statSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { ProbesealError } from '../../schema/errors.ts';
import { naming } from '../../store/system/errors.ts';
import { packageFile } from '../package.ts';
import { INSIDE } from './environment.ts';
import { contains, hide, type Mount, realPath, settleMounts, show } from './mounts.ts';
import { boundSockets, operatorsFiles, restrictedSettings } from './private-files.ts';

/** The sandbox starts empty, so /run, /var, /home and the host's /tmp are simply not there. */
const SYSTEM = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64', '/libx32', '/etc', '/opt'];
/** Where some distributions keep programs and certificates. */
const SYSTEM_ELSEWHERE = ['/nix/store', '/var/lib/ca-certificates'];
const SCRATCH = ['/tmp', '/var/tmp', INSIDE.home];
const KERNEL = ['/proc', '/dev', '/sys'];
const INTERPRETER = /^(?:(?:ba|da|k|z)?sh|node|deno|bun|python|ruby|perl|php)[\d.]*$/;

interface ViewOptions {
  readonly command: readonly string[];
  readonly workingFolder: string;
  /** The run's folder, the stand-in that the probe writes to, and the entries of the former that it may read. */
  readonly run: { readonly path: string; readonly stage: string; readonly readable: readonly string[] };
  /** More to show. */
  readonly read: readonly string[];
  /** More to hide. */
  readonly secret: readonly string[];
  /** Values that the probe must not find in a file, such as `.env`. */
  readonly credentials: readonly string[];
  /** The file of the certificates that it is to trust. */
  readonly ca: string | undefined;
}

export interface View {
  readonly mounts: readonly Mount[];
  /** False for a working folder that is too wide to show, such as the home folder. */
  readonly showsWorkingFolder: boolean;
}

function homeFolders(): string[] {
  const homes = [homedir, () => userInfo().homedir].map((home) => {
    try {
      return realPath(home());
    } catch {
      return undefined; // A user with no entry in /etc/passwd.
    }
  });
  return homes.flatMap((home) => (home && home !== '/' ? [home] : []));
}

/** Whether showing this folder would defeat the sandbox: a home folder, a parent of /tmp, or the kernel's files. */
export const isTooWide = (path: string): boolean =>
  homeFolders().includes(path) ||
  SCRATCH.some((own) => contains(path, own)) ||
  KERNEL.some((folder) => contains(folder, path) && !path.startsWith('/dev/shm/'));

/** The program, if it is named by path, and the file that it interprets. No other argument is taken for a script. */
function scriptsOf([program = '', ...args]: readonly string[]): string[] {
  const script = INTERPRETER.test(basename(program)) && args.find((arg) => !arg.startsWith('-'));
  return [program.includes('/') && program, script].flatMap((path) =>
    path && realPath(path) && statSync(path).isFile() ? [path] : [],
  );
}

/** This command and the Node that runs it, with that Node's libraries, wherever they are installed. */
function ownMounts(): Mount[] {
  const command = packageFile('dist/cli/probeseal.cjs');
  const prefix = dirname(dirname(process.execPath));
  const libraries = isTooWide(prefix) ? [] : [join(prefix, 'lib')];
  return [
    ...[packageFile('dist'), packageFile('package.json'), process.argv[1] ?? command].flatMap(show),
    ...[process.execPath, ...libraries].flatMap(show),
    { kind: 'link', path: join(INSIDE.bin, 'probeseal'), source: command },
    { kind: 'link', path: join(INSIDE.bin, 'node'), source: process.execPath },
  ];
}

function requireShowable(path: string, run: string): string {
  naming(path, () => statSync(path));
  const real = realPath(path) ?? path;
  if (!isTooWide(real) && !contains(run, real)) return real;
  throw new ProbesealError('usage', `--read ${path} would show files that the sandbox must hide`, {
    hint: 'Name only the file or folder that the probe needs, outside the folder of this run.',
  });
}

/** Decides what the probe sees of this machine. */
export function planView({ command, workingFolder, run, read, secret, credentials, ca }: ViewOptions): View {
  const showsWorkingFolder = !isTooWide(workingFolder);
  const folders = [...(showsWorkingFolder ? [workingFolder] : []), ...read.map((p) => requireShowable(p, run.path))];
  const alwaysHidden = [...homeFolders(), ...secret].flatMap(hide);
  const skips = [run.path, dirname(run.stage), ...alwaysHidden.map(({ path }) => path)];
  const found = [...new Set([...folders, run.path])].flatMap((folder) => operatorsFiles(folder, skips, credentials));
  const mounts = settleMounts([
    ...[...SYSTEM, ...SYSTEM_ELSEWHERE, ...folders, ...run.readable, ...scriptsOf(command)].flatMap(show),
    ...ownMounts(),
    ...[...found, ...restrictedSettings(), ...boundSockets()].flatMap(hide),
    ...read.flatMap(show),
    ...alwaysHidden,
    ...SCRATCH.map((path) => ({ kind: 'fresh', path }) as const),
    ...(ca ? [{ kind: 'placed', path: INSIDE.ca, source: ca } as const] : []),
    { kind: 'writable', path: run.path, source: run.stage },
  ]);
  return { mounts, showsWorkingFolder };
}
