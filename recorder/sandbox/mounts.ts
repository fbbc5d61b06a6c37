import { realpathSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';

/** What the sandbox has at an absolute path, and below it until another mount says otherwise. */
export type Mount =
  | { readonly kind: 'shown' | 'hidden' | 'fresh'; readonly path: string }
  | { readonly kind: 'writable' | 'link' | 'placed'; readonly path: string; readonly source: string };

export const contains = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`);

export function realPath(path: string): string | undefined {
  try {
    return realpathSync(path);
  } catch {
    return undefined;
  }
}

/** Shows a path read-only, by the name given and by its real one. Nothing if it does not exist. */
export function show(given: string): Mount[] {
  const [path, source] = [resolve(given), realPath(given)];
  if (!source) return [];
  return [...(path === source ? [] : [{ kind: 'link', path, source } as const]), { kind: 'shown', path: source }];
}

export function hide(given: string): Mount[] {
  const path = realPath(given);
  return path ? [{ kind: 'hidden', path }] : [];
}

/** Parents first, less the mounts that would change nothing. Of two at one path, the later wins. */
export function settleMounts(mounts: readonly Mount[]): Mount[] {
  const wanted = [...new Map(mounts.map((mount) => [mount.path, mount])).values()];
  const settled = new Map<string, Mount>();
  const above = (path: string): Mount | undefined =>
    path === '/' ? undefined : (settled.get(dirname(path)) ?? above(dirname(path)));
  for (const mount of wanted.sort((a, b) => a.path.length - b.path.length)) {
    const parent = above(mount.path)?.kind;
    const visible = parent === 'shown' || parent === 'link';
    const needed = { hidden: visible, shown: !visible, link: !visible, fresh: true, writable: true, placed: true }[
      mount.kind
    ];
    if (needed) settled.set(mount.path, mount);
  }
  return [...settled.values()];
}

const isHiddenFolder = ({ kind, path }: Mount): boolean => kind === 'hidden' && statSync(path).isDirectory();

function argumentsOf(mount: Mount): string[] {
  switch (mount.kind) {
    case 'shown':
      return ['--ro-bind', mount.path, mount.path];
    case 'hidden':
      return isHiddenFolder(mount) ? ['--tmpfs', mount.path] : ['--ro-bind', '/dev/null', mount.path];
    case 'fresh':
      return ['--tmpfs', mount.path];
    case 'writable':
      return ['--bind', mount.source, mount.path];
    case 'placed':
      return ['--ro-bind', mount.source, mount.path];
    case 'link':
      return ['--symlink', mount.source, mount.path];
  }
}

/** bubblewrap's arguments for settled mounts. /proc is read-only because root needs no privilege to write a sysctl. */
export function mountArguments(mounts: readonly Mount[], workingFolder: string): string[] {
  const readOnly = [...mounts.filter(isHiddenFolder).map(({ path }) => path), '/proc', '/'];
  return [
    ...['--proc', '/proc', '--dev', '/dev'],
    ...mounts.flatMap(argumentsOf),
    ...['--dir', workingFolder, '--chdir', workingFolder],
    ...readOnly.flatMap((path) => ['--remount-ro', path]),
  ];
}
