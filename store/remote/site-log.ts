import { append } from '../../evidence/groups.ts';
import type { RunSource } from '../../evidence/source.ts';
import { equalBytes } from '../../schema/bytes.ts';
import type { LogState } from '../../schema/checkpoint.ts';
import {
  decodeLeaf,
  describeEntry,
  isCorrection,
  type LogEntry,
  type LoggedEntry,
  lacking,
  type Purge,
} from '../../schema/log-entry.ts';
import { decodeManifest } from '../../schema/manifest.ts';
import { HASH_BYTES, leafHash, type NodeReader, nodesToAppend, treeRoot } from '../../schema/merkle.ts';
import { proofIfAny } from '../../schema/proof.ts';

/** A summary of a log's first entries, used when those were not fetched. */
export interface LogStart {
  readonly size: number;
  /** How many runs they name. */
  readonly runs: number;
  /** As `SiteLog.edge` gave it at that size. */
  readonly edge: readonly Uint8Array[];
  readonly purges: readonly LoggedEntry<Purge>[];
}

const NO_START: LogStart = { size: 0, runs: 0, edge: [], purges: [] };

/** The complete subtrees that a tree of this size is made of, smallest first. */
function* edgeOf(size: number): Generator<{ level: number; index: number }> {
  for (let level = 0, count = size; count > 0; level++, count = Math.floor(count / 2))
    if (count % 2 === 1) yield { level, index: count - 1 };
}

/** The log of a site, in memory, with its tree built from the leaves alone. Given a start, it has the leaves after that. */
export class SiteLog implements LogState {
  readonly origin: string;
  readonly start: LogStart;
  readonly leaves: readonly Uint8Array[];
  readonly size: number;
  readonly root: Uint8Array;
  /** The position of the first leaf that this version cannot read. */
  readonly unreadable: number | undefined;
  readonly purges: LoggedEntry<Purge>[];
  /** For each run, in the order of logging, the entries other than purges that name it. */
  readonly runs = new Map<string, LoggedEntry[]>();
  /** The hashes of each level, end to end, from the index `first` on. An array for each would take ten times the memory. */
  readonly #levels: { readonly first: number; readonly hashes: Uint8Array }[] = [];

  constructor(origin: string, leaves: readonly Uint8Array[], start = NO_START) {
    this.origin = origin;
    this.leaves = leaves;
    this.start = start;
    this.size = start.size + leaves.length;
    this.purges = [...start.purges];
    for (let span = 1; span <= this.size; span *= 2) {
      const first = 2 * Math.floor(start.size / span / 2);
      this.#levels.push({ first, hashes: new Uint8Array((Math.floor(this.size / span) - first) * HASH_BYTES) });
    }
    for (const [at, { level, index }] of [...edgeOf(start.size)].entries())
      this.node(level, index).set(start.edge[at] ?? []);
    for (const [offset, leaf] of leaves.entries()) {
      const position = start.size + offset;
      for (const { level, index, hash } of nodesToAppend(position, leafHash(leaf), this.node))
        this.node(level, index).set(hash);
      const entry = decodeLeaf(leaf);
      if (!entry) this.unreadable ??= position;
      else if (entry.kind === 'purge') this.purges.push({ position, entry });
      else append(this.runs, entry.run, { position, entry });
    }
    this.root = treeRoot(this.size, this.node);
  }

  readonly node: NodeReader = (level, index) => {
    const { first = 0, hashes } = this.#levels[level] ?? {};
    const hash = index >= first && hashes?.subarray((index - first) * HASH_BYTES, (index - first + 1) * HASH_BYTES);
    if (!hash || hash.length === 0) throw new RangeError(`the log has no hash ${index} at level ${level}`);
    return hash;
  };

  entryAt(position: number): LogEntry | undefined {
    const leaf = this.leaves[position - this.start.size];
    return leaf && decodeLeaf(leaf);
  }

  /** The hashes that the root is made of. With the later leaves, they make any later root. */
  edge(): Uint8Array[] {
    return Array.from(edgeOf(this.size), ({ level, index }) => this.node(level, index));
  }

  /** Whether this log is, or once was, in that state. A state from before `start` is unknown, and gives false. */
  extends({ origin, size, root }: LogState): boolean {
    const isKnown = size >= this.start.size && size <= this.size;
    return origin === this.origin && isKnown && equalBytes(treeRoot(size, this.node), root);
  }

  /** The entries that a run's bundle must reflect: those that name it, and the purges of its files. */
  about({ id, manifestBytes }: RunSource): LoggedEntry[] {
    const files = this.purges.length > 0 ? decodeManifest(manifestBytes).manifest.files : [];
    const digests = new Set(files.map(({ sha256 }) => sha256));
    return [...(this.runs.get(id) ?? []), ...this.purges.filter(({ entry }) => digests.has(entry.sha256))];
  }

  /**
   * Why a bundle is not the one that this log calls for, if it is not. Its signature is not checked here. A bundle may
   * be ahead of the log, since it is published before its checkpoint: then only its own entry can be compared.
   */
  objectionTo(run: string, bundle: RunSource, { mayBeAhead = true } = {}): string | undefined {
    if (bundle.id !== run) return `it holds another run, ${bundle.id}`;
    const { proof, corrections } = bundle.attachments;
    const decoded = proofIfAny(proof);
    if (!decoded) return 'it has no proof of its place in the log';
    const { state, run: included } = decoded;
    if (state.origin !== this.origin) return `its proof is of another log, ${state.origin}`;
    const entries = this.about(bundle);
    const own = entries.filter(({ position }) => position === included.index).map(({ entry }) => entry);
    const fits = this.extends(state) || (mayBeAhead && state.size > this.size);
    if (!fits || lacking([included.entry], own).length > 0) return 'its proof is of a fork of this log';
    const missed = entries.find(
      ({ position, entry }) => position >= state.size || (isCorrection(entry) && lacking([entry], corrections)[0]),
    );
    return missed && `it does not reflect ${describeEntry(missed.entry)}, which is entry ${missed.position} of the log`;
  }
}
