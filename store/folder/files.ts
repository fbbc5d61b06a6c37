import { realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Candidate } from '../../evidence/roles/candidate.ts';
import { type Content, concat, contentOf } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { enforceSize, LIMITS } from '../../schema/limits.ts';
import { findCollision, foldPath, pathFault } from '../../schema/paths.ts';
import { fileContent } from '../system/disk.ts';
import { naming } from '../system/errors.ts';

export interface FolderFile extends Candidate {
  /** Where it lies on disk. */
  readonly location: string;
  readonly content: Content;
}

const HEAD_BYTES = 64 * 1024;
const RENAME = 'Rename it, or leave it out with --exclude.';

/** The files gathered for one run. Small ones are read once and held; large ones are streamed each time. */
export class FolderFiles {
  readonly list: FolderFile[] = [];
  readonly #name: string;
  #room = LIMITS.heldRunBytes;

  constructor(name: string) {
    this.#name = name;
  }

  /** Reads a file without making it one of the run's. */
  read(spelling: string, location: string): FolderFile {
    const path = spelling.normalize('NFC');
    const fault = pathFault(path);
    if (fault) throw new ProbesealError('invalid', `${location}: its path ${fault}`, { file: location, hint: RENAME });
    const stats = naming(location, () => statSync(location));
    if (!stats.isFile())
      throw new ProbesealError('usage', `${location} is not a regular file`, { file: location, hint: 'Name a file.' });
    enforceSize('fileBytes', stats.size, location, 'Split it, or leave it out with --exclude.');
    const { size } = stats;
    const streamed = fileContent(location, stats);
    // A file that could be a pinned one is held in memory even when the run is over its budget, because roles are read
    // from whole files.
    const room = /\.(?:md|markdown)$|^(?:entries|rubric)\/|\.ya?ml$/i.test(path)
      ? this.#room + LIMITS.heldRunBytes
      : this.#room;
    if (size > Math.min(LIMITS.heldFileBytes, room)) {
      const [head] = fileContent(location, stats, 0, Math.min(size, this.#room > 0 ? HEAD_BYTES : 4096)).chunks();
      return { path, location, size, head, content: streamed };
    }
    this.#room -= size;
    const head = concat([...streamed.chunks()]);
    return { path, location, size, head, content: contentOf(head) };
  }

  /** Reads a document that is only a candidate, and so does not count against the run's memory budget. */
  peek(path: string, location: string): FolderFile {
    return new FolderFiles(this.#name).read(path, location);
  }

  add(file: FolderFile): FolderFile {
    if (this.list.push(file) > LIMITS.filesInRun) {
      throw new ProbesealError(
        'limit',
        `${this.#name} holds more files than the limit of ${LIMITS.filesInRun} for one run`,
        {
          hint: "Name each run's own folder, or leave files out with --exclude.",
        },
      );
    }
    return file;
  }

  has(path: string): boolean {
    return this.list.some((file) => foldPath(file.path) === foldPath(path));
  }

  /** The gathered file that lies at this place on disk. */
  at(location: string): FolderFile | undefined {
    const real = naming(location, () => realpathSync(location));
    return this.list.find(
      (file) => resolve(file.location) === resolve(location) || realpathSync(file.location) === real,
    );
  }

  refuseCollisions(): void {
    const collision = findCollision(this.list.map(({ path }) => path));
    if (!collision) return;
    const message = `${this.#name}: ${collision.join(' and ')} would be one file where case or accents are ignored`;
    throw new ProbesealError('invalid', message, { hint: RENAME });
  }
}
