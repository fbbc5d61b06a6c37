import { equalBytes, fromUtf8, toUtf8 } from './bytes.ts';
import { shortDigest, shortId } from './words.ts';

interface Logged {
  readonly run: string;
  /** When the store logged it, in UTC to the second, by that machine's clock. */
  readonly time: string;
}

export interface Addition extends Logged {
  readonly kind: 'archive' | 'import';
}

export interface Retraction extends Logged {
  readonly kind: 'retract';
  readonly reason: string;
  readonly supersededBy?: string;
}

/** The tombstone of the bytes with this digest, in every run that shares them. `run` is the one that was named. */
export interface Purge extends Logged {
  readonly kind: 'purge';
  readonly sha256: string;
  readonly reason: string;
}

export type Correction = Retraction | Purge;
export type LogEntry = Addition | Correction;

export interface RetractionNote extends Pick<Retraction, 'time' | 'reason'> {
  readonly supersededBy: string | null;
}

export interface LoggedEntry<Entry extends LogEntry = LogEntry> {
  readonly position: number;
  readonly entry: Entry;
}

export const isCorrection = (entry: LogEntry): entry is Correction => 'reason' in entry;

/** The retraction in force is the last: it may add a successor, or a better reason. */
export const retractionIn = (corrections: readonly Correction[]): Retraction | undefined =>
  corrections.findLast((entry) => entry.kind === 'retract');

/** The same, as `history` and a site's index give it. */
export function retractionNote(corrections: readonly Correction[]): RetractionNote | null {
  const entry = retractionIn(corrections);
  return entry ? { time: entry.time, reason: entry.reason, supersededBy: entry.supersededBy ?? null } : null;
}

export const purgedDigests = (corrections: readonly Correction[]): Set<string> =>
  new Set(corrections.flatMap((entry) => (entry.kind === 'purge' ? entry.sha256 : [])));

export const LEAF_HEADER = 'probeseal-log/v1';

/** An entry's leaf in the log: lines of text, so that any tool can read and hash one. */
export function leafText(entry: LogEntry): string {
  const lines = [LEAF_HEADER, `${entry.kind} ${entry.run}`, `time ${entry.time}`];
  if (entry.kind === 'purge') lines.push(`sha256 ${entry.sha256}`);
  if (entry.kind === 'retract' && entry.supersededBy) lines.push(`superseded-by ${entry.supersededBy}`);
  if (isCorrection(entry)) lines.push(`reason ${JSON.stringify(entry.reason)}`);
  return `${lines.join('\n')}\n`;
}

export const encodeLeaf = (entry: LogEntry): Uint8Array => toUtf8(leafText(entry));

const LEAF =
  /^probeseal-log\/v1\n(\w+) (\w+)\ntime (\d{4}-\d\d-\d\dT\d\d:\d\d:\d\dZ)\n(?:sha256 ([0-9a-f]{64})\n)?(?:superseded-by (\w+)\n)?(?:reason ("[^\n]*")\n)?$/;

/** The one spelling of a run id. Its fixed prefix and its padding leave the first and last characters few values. */
const RUN_ID = /^bafyrei[a-h][a-z2-7]{50}[aeimquy4]$/;

function readEntry(text: string): LogEntry | undefined {
  const [, kind, run = '', time = '', sha256, supersededBy, quoted] = LEAF.exec(text) ?? [];
  if (!RUN_ID.test(run) || (supersededBy && !RUN_ID.test(supersededBy))) return undefined;
  if (kind === 'archive' || kind === 'import') return { kind, run, time };
  if (quoted === undefined) return undefined;
  const reason = String(JSON.parse(quoted));
  if (kind === 'retract') return { kind, run, time, reason, ...(supersededBy && { supersededBy }) };
  return kind === 'purge' && sha256 ? { kind, run, time, sha256, reason } : undefined;
}

/** Accepts only the bytes that `encodeLeaf` writes. */
export function decodeLeaf(leaf: Uint8Array): LogEntry | undefined {
  try {
    const entry = readEntry(fromUtf8(leaf));
    return entry && equalBytes(encodeLeaf(entry), leaf) ? entry : undefined;
  } catch {
    return undefined;
  }
}

/** The corrections in a list of leaves as text. Any other item is ignored. */
export const correctionsIn = (leaves: unknown): Correction[] =>
  (Array.isArray(leaves) ? leaves : [])
    .flatMap((leaf) => (typeof leaf === 'string' && decodeLeaf(toUtf8(leaf))) || [])
    .filter(isCorrection);

/** Those of `entries` that `others` lacks. */
export function lacking<Entry extends LogEntry>(entries: readonly Entry[], others: readonly LogEntry[]): Entry[] {
  const present = new Set(others.map(leafText));
  return entries.filter((entry) => !present.has(leafText(entry)));
}

/** Such as "the retraction of bafyrei…". */
export function describeEntry(entry: LogEntry): string {
  if (entry.kind === 'purge') return `the purge of ${shortDigest(entry.sha256)}`;
  return `the ${{ archive: 'archiving', import: 'import', retract: 'retraction' }[entry.kind]} of ${shortId(entry.run)}`;
}
