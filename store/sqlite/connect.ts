// Kept apart from database.ts, whose types the library exposes: a user has no types for better-sqlite3.
import Sqlite from 'better-sqlite3';
import { messageOf, ProbesealError } from '../../schema/errors.ts';

const BUSY_TIMEOUT_MS = 30_000;

/** The compiled part of SQLite loads here. It is absent if its install script was skipped, and suits one version of Node. */
export function connect(path: string): Sqlite.Database {
  try {
    return new Sqlite(path, { timeout: BUSY_TIMEOUT_MS });
  } catch (cause) {
    if (!/bindings file|NODE_MODULE_VERSION|better_sqlite3\.node/.test(messageOf(cause))) throw cause;
    throw new ProbesealError('missing-program', `${path}: SQLite is not built for this Node, ${process.version}`, {
      hint: 'Run "npm rebuild better-sqlite3" where probeseal is installed, and allow its install script.',
      cause,
    });
  }
}
