import { chmodSync, type Dirent, lstatSync, mkdirSync, readdirSync, renameSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Discarded } from '../evidence/recording.ts';
import { deriveRoles } from '../evidence/roles.ts';
import { collect } from '../schema/bytes.ts';
import { LIMITS } from '../schema/limits.ts';
import { foldPath, pathFault } from '../schema/paths.ts';
import { fileContent } from '../store/system/disk.ts';
import { isReserved } from './run-folder.ts';
import { labelOfFile } from './step/label.ts';

/** The role that an audit would give the file, if it is a role that only the recorder or the operator may write. */
async function posesAs(path: string, file: string): Promise<string | undefined> {
  const stats = lstatSync(file);
  const head = await collect(fileContent(file, stats, 0, Math.min(stats.size, LIMITS.documentBytes)).chunks());
  const role = deriveRoles([{ path, size: stats.size, head }], {}).byPath.get(path);
  return role === 'step' || role === 'other' ? undefined : role?.replace('-', ' ');
}

/**
 * Moves what the probe wrote from `stage` into the run's folder, and returns what it would not move. Only plain files
 * under new names pass, so the probe can neither change earlier evidence nor point a later write elsewhere.
 * Every process of the sandbox must have ended.
 */
export async function adopt(stage: string, folder: string): Promise<Discarded[]> {
  const earlier = readdirSync(folder);
  const [names, labels] = [new Set(earlier.map(foldPath)), new Set(earlier.map(labelOfFile))];
  const discarded: Discarded[] = [];

  function objection(path: string, entry: Dirent): string | undefined {
    if (!entry.isFile() && !entry.isDirectory()) return 'it is a link or a special file';
    if (isReserved(path)) return 'that name is not for the probe to write';
    if (names.has(foldPath(path))) return 'that name is taken';
    if (labelOfFile(entry.name) && labels.has(labelOfFile(entry.name))) return 'it would add to an earlier step';
    const fault = entry.name.includes('\ufffd') ? 'is not UTF-8' : pathFault(path.normalize('NFC'));
    return fault && `its name ${fault}`;
  }

  async function move(path: string, entry: Dirent): Promise<string | undefined> {
    const [from, to] = [join(stage, path), join(folder, path)];
    // The probe may have left it unreadable, or set-user-id.
    chmodSync(from, entry.isDirectory() ? 0o700 : 0o600 | (lstatSync(from).mode & 0o044));
    if (entry.isDirectory()) return visit(path);
    const role = await posesAs(path, from);
    if (role) return `an audit would take it for the run's ${role}`;
    mkdirSync(dirname(to), { recursive: true });
    renameSync(from, to);
    return undefined;
  }

  async function visit(parent: string): Promise<undefined> {
    for (const entry of readdirSync(join(stage, parent), { withFileTypes: true })) {
      const path = join(parent, entry.name);
      // Earlier evidence was mounted here read-only, and left its mount point behind.
      if (earlier.includes(path) && !isReserved(path)) continue;
      const reason = objection(path, entry) ?? (await move(path, entry));
      if (reason) discarded.push({ path, reason });
    }
  }

  chmodSync(stage, 0o700);
  await visit('');
  return discarded;
}
