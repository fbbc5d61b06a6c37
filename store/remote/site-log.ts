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
import { leafHash, type NodeReader, nodesToAppend, treeRoot } from '../../schema/merkle.ts';
import { proofIfAny } from '../../schema/proof.ts';

/** The whole log of a site, in memory, with its tree built from the leaves alone. */
export class SiteLog implements LogState {
  readonly origin: string;
  readonly leaves: readonly Uint8Array[];
  readonly size: number;
  readonly root: Uint8Array;
  /** The position of the first leaf that this version cannot read. */
  readonly unreadable: number | undefined;
  readonly purges: LoggedEntry<Purge>[] = [];
  /** For each run, in the order of logging, the entries other than purges that name it. */
  readonly runs = new Map<string, LoggedEntry[]>();
  readonly #levels: Uint8Array[][] = [];

  constructor(origin: string, leaves: readonly Uint8Array[]) {
    this.origin = origin;
    this.leaves = leaves;
    this.size = leaves.length;
    for (const [position, leaf] of leaves.entries()) {
      for (const { level, hash } of nodesToAppend(position, leafHash(leaf), this.node)) {
        this.#levels[level] ??= [];
        this.#levels[level].push(hash);
      }
      const entry = decodeLeaf(leaf);
      if (!entry) this.unreadable ??= position;
      else if (entry.kind === 'purge') this.purges.push({ position, entry });
      else append(this.runs, entry.run, { position, entry });
    }
    this.root = treeRoot(this.size, this.node);
  }

  readonly node: NodeReader = (level, index) => {
    const hash = this.#levels[level]?.[index];
    if (!hash) throw new RangeError(`the log has no hash ${index} at level ${level}`);
    return hash;
  };

  entryAt(position: number): LogEntry | undefined {
    const leaf = this.leaves[position];
    return leaf && decodeLeaf(leaf);
  }

  /** Whether this log is, or once was, in that state. */
  extends({ origin, size, root }: LogState): boolean {
    return origin === this.origin && size <= this.size && equalBytes(treeRoot(size, this.node), root);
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
