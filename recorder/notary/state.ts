/**
 * A notary's folder. It holds each host's count, which is permanent, and the files of running probes, which are
 * temporary.
 */
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { ProbesealError } from '../../schema/errors.ts';
import { connect } from '../../store/sqlite/connect.ts';
import { naming } from '../../store/system/errors.ts';
import { PRIVATE_FOLDER } from '../run-folder.ts';

/** The lock is held for the life of the process, and the system frees it after a kill. */
const SET_UP = `
  PRAGMA busy_timeout = 0;
  PRAGMA locking_mode = EXCLUSIVE;
  PRAGMA synchronous = EXTRA;
  BEGIN EXCLUSIVE;
  CREATE TABLE IF NOT EXISTS hosts (host TEXT PRIMARY KEY, last INTEGER NOT NULL) STRICT;
  COMMIT;`;

const NEXT = 'INSERT INTO hosts VALUES (?, 1) ON CONFLICT DO UPDATE SET last = last + 1 RETURNING last';

export class NotaryState {
  readonly #database: ReturnType<typeof connect>;
  readonly #probes: string;

  constructor(folder: string) {
    const path = join(folder, 'numbers.db');
    naming(folder, () => mkdirSync(folder, PRIVATE_FOLDER));
    this.#database = naming(path, () => connect(path));
    try {
      naming(path, () => this.#database.exec(SET_UP));
    } catch (cause) {
      this.#database.close();
      if (!(cause instanceof ProbesealError && cause.code === 'busy')) throw cause;
      throw new ProbesealError('busy', `another notary is using ${folder}`, {
        hint: 'Stop it first. Two notaries need two keys, and two folders.',
        cause,
      });
    }
    // A notary that was killed has left raw captures here.
    this.#probes = join(folder, 'raw-captures');
    naming(this.#probes, () => {
      rmSync(this.#probes, { recursive: true, force: true });
      mkdirSync(this.#probes, PRIVATE_FOLDER);
    });
  }

  /** It is on disk before this returns. `all` runs the statement to its end, and so reports a commit that fails. */
  nextNumber(host: string): number {
    return Number(this.#database.prepare(NEXT).pluck().all(host)[0]);
  }

  newFolder(): string {
    return mkdtempSync(join(this.#probes, 'probe-'));
  }

  close(): void {
    this.#database.close();
  }
}
