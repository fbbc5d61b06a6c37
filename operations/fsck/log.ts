// Checks the log against its own hashes, against what is stored, and against an earlier checkpoint.
import { equalBytes, toUtf8 } from '../../schema/bytes.ts';
import type { LogState } from '../../schema/checkpoint.ts';
import { decodeLeaf, type LogEntry } from '../../schema/log-entry.ts';
import { leafHash, type NodeReader, nodesToAppend, treeRoot } from '../../schema/merkle.ts';
import { shortDigest } from '../../schema/words.ts';
import { divergence } from '../../store/divergence.ts';
import type { Database } from '../../store/sqlite/database.ts';
import type { Store } from '../../store/sqlite/store.ts';
import type { Damage } from './run.ts';

type Code = 'entry' | 'hash' | 'run-removed' | 'run-added' | 'run-reordered' | 'purge-undone';

const PAGE = 1000;
const RESTORE = 'The store was changed by something other than probeseal. Restore it from a backup.';

const damage = (code: Code, message: string, run?: string, hint = RESTORE): Damage => ({
  kind: 'log',
  code,
  message,
  ...(run && { run }),
  hint,
});

interface Row {
  readonly position: number;
  readonly leaf: string;
  readonly hash: Uint8Array | null;
  /** Where the run that the leaf names stands in the order of storing. */
  readonly seq: number | null;
}

/** Builds the tree again from its leaves alone. It keeps only the right edge, so its memory is O(log n). */
class Replay {
  readonly found: Damage[] = [];
  readonly #database: Database;
  /** At each level, the last hash with an even index: the only ones that an append or a root reads. */
  readonly #edge: Uint8Array[] = [];
  readonly #read: NodeReader = (level) => this.#edge[level] ?? new Uint8Array();
  #lastSeq = 0;
  size = 0;

  constructor(database: Database) {
    this.#database = database;
  }

  get root(): Uint8Array {
    return treeRoot(this.size, this.#read);
  }

  push({ position, leaf, hash, seq }: Row): void {
    const bytes = toUtf8(leaf);
    const entry = decodeLeaf(bytes);
    const computed = leafHash(bytes);
    if (!hash || !equalBytes(hash, computed)) {
      this.found.push(damage('hash', `entry ${position} is not the one that was logged there`, entry?.run));
    }
    this.#checkSubtrees(position, computed);
    if (entry) this.#checkRun(position, entry, seq);
    else this.found.push(damage('entry', `entry ${position} cannot be read`));
  }

  #checkSubtrees(position: number, leaf: Uint8Array): void {
    const followsGap = position !== this.size;
    for (const { level, index, hash } of nodesToAppend(this.size++, leaf, this.#read)) {
      if (index % 2 === 0) this.#edge[level] = hash;
      // One fault spoils every hash above it, and a gap every hash after it.
      if (level === 0 || followsGap || this.found.length > 0) continue;
      const sql = 'SELECT 1 FROM log_nodes WHERE level = ? AND position = ? AND hash = ?';
      if (this.#database.get(sql, level, index, hash)) continue;
      this.found.push(damage('hash', `hash ${index} of level ${level} does not match the entries under it`));
    }
  }

  #checkRun(position: number, { kind, run }: LogEntry, seq: number | null): void {
    if (kind !== 'archive' && kind !== 'import') return;
    if (seq === null) {
      this.found.push(damage('run-removed', `entry ${position} logs it, and it is no longer stored`, run));
    } else if (seq <= this.#lastSeq) {
      if (kind === 'import' && this.#wasAddedBefore(run, position)) return;
      this.found.push(damage('run-reordered', `it is not stored in the order that entry ${position} gives it`, run));
    }
    this.#lastSeq = seq ?? this.#lastSeq;
  }

  /** A run is imported again when its bundle brings a correction. */
  #wasAddedBefore(run: string, position: number): boolean {
    const sql = "SELECT 1 FROM log WHERE run = ? AND position < ? AND kind IN ('archive', 'import')";
    return this.#database.get(sql, run, position) !== undefined;
  }
}

/** Each of these is one statement, so a writer at work cannot make it see half a change. */
function* strays({ database, log }: Store): Generator<Damage> {
  const unlogged = `SELECT run FROM runs WHERE NOT EXISTS
    (SELECT 1 FROM log WHERE log.run = runs.run AND kind IN ('archive', 'import'))`;
  for (const { run } of database.all<{ run: string }>(unlogged)) {
    yield damage('run-added', 'it is stored, but the log has no entry for it', run);
  }
  const vanished = `SELECT position FROM log_nodes WHERE level = 0 AND position NOT IN (SELECT position FROM log)`;
  for (const { position } of database.all<{ position: number }>(vanished)) {
    yield damage('entry', `entry ${position} has been removed`);
  }
  const unerased = 'SELECT 1 FROM objects WHERE sha256 = ? AND (NOT erased OR bytes != zeroblob(length(bytes)))';
  for (const { entry } of log.purges()) {
    if (!database.get(unerased, entry.sha256)) continue;
    const message = `the bytes with sha256 ${shortDigest(entry.sha256)} were purged, and are in the store again`;
    yield damage('purge-undone', message, entry.run, 'Run the same "probeseal purge" again.');
  }
}

/** Without `since`, a log that was rewritten consistently, with all its hashes, cannot be told from an intact one. */
export function findLogDamage(store: Store, since?: LogState): Damage[] {
  const { database, log } = store;
  const [size, replay] = [log.size, new Replay(database)];
  const sql = `SELECT log.position, leaf, hash, seq FROM log LEFT JOIN runs USING (run)
    LEFT JOIN log_nodes ON level = 0 AND log_nodes.position = log.position
    WHERE log.position > ? AND log.position < ? ORDER BY log.position LIMIT ${PAGE}`;
  let isPrefix = false;
  for (let after: number | undefined = -1; after !== undefined; ) {
    after = database.read((): number | undefined => {
      const rows = database.all<Row>(sql, after ?? -1, size);
      for (const row of rows) {
        replay.push(row);
        if (replay.size === since?.size) isPrefix = equalBytes(replay.root, since.root);
      }
      return rows.at(-1)?.position;
    });
  }
  const found = [...replay.found, ...strays(store)];
  if (replay.size < size && !found.some(({ code }) => code === 'entry')) {
    found.push(damage('entry', `the log lacks ${size - replay.size} of its ${size} entries`));
  }
  const diverged = since && divergence({ origin: log.origin, size }, since, isPrefix);
  return diverged ? [...found, { kind: 'log', ...diverged }] : found;
}
