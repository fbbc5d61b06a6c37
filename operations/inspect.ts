import { statSync } from 'node:fs';
import { basename, dirname, resolve } from 'node:path';
import { loadRun } from '../evidence/load.ts';
import { contentOf } from '../schema/bytes.ts';
import { ProbesealError } from '../schema/errors.ts';
import { enforceSize } from '../schema/limits.ts';
import { pathFault } from '../schema/paths.ts';
import { isBundleFile, openBundleFile } from '../store/bundle/file.ts';
import { fileContent, readNamedFile } from '../store/system/disk.ts';
import { naming } from '../store/system/errors.ts';
import { type Inspection, inspectBundle, inspectContent } from './inspect/inspection.ts';

/** A file's role is guessed from its name, and from its folder if that is where entries or rubrics are kept. */
function pathInRun(path: string): string {
  const folder = basename(dirname(resolve(path)));
  const inRun = `${/^(?:entries|rubrics?)$/i.test(folder) ? `${folder}/` : ''}${basename(path).normalize()}`;
  return pathFault(inRun) ? 'file' : inRun;
}

/** What probeseal reads from one file, with its secrets masked. A pipe will do. */
export async function inspectFile(path: string): Promise<Inspection> {
  const stats = naming(path, () => statSync(path));
  if (stats.isDirectory()) {
    throw new ProbesealError('usage', `${path} is a folder`, {
      file: path,
      hint: 'Name one file in it, or use "probeseal show" to list the roles of them all.',
    });
  }
  if (!stats.isFile())
    return inspectContent(path, pathInRun(path), contentOf(readNamedFile(path, 'transcriptBytes').bytes));
  if (isBundleFile(path)) return inspectBundle(path, stats.size, await loadRun(openBundleFile(path)));
  enforceSize('fileBytes', stats.size, path, 'Split it into smaller files.');
  return inspectContent(path, pathInRun(path), fileContent(path, stats));
}
