import { ProbesealError } from './errors.ts';
import { formatSize } from './words.ts';

const MiB = 2 ** 20;

/** The bounds past which input is refused. docs/spec.md and docs/limits.md list them. */
export const LIMITS = {
  transcriptBytes: 16 * MiB,
  /** Fences and comments. Each costs the readers of logs and steps a few kilobytes. */
  transcriptFences: 20_000,
  /** Table cells and headings outside those fences. */
  transcriptMarks: 100_000,
  /** Paragraphs and list items. */
  transcriptParagraphs: 500_000,
  /** An entry or a rubric. */
  documentBytes: MiB,
  documentTokens: 300_000,
  documentAliases: 100,
  /** The depth of YAML, JSON and CBOR. */
  nesting: 64,
  filesInRun: 10_000,
  /** In one JSON body. A larger one is not compared. */
  jsonValues: 1_000_000,
  /** Step lines in one file. The same limit applies to statuses in prose, and to the entries of a HAR file or an agent's log. */
  stepLines: 20_000,
  /** Later entries of a HAR file or an agent's log belong to no step. */
  stepNumber: 999,
  fileBytes: 16 * 1024 * MiB,
  pathBytes: 1024,
  manifestBytes: 32 * MiB,
  /** In one dag-cbor record: more than the largest manifest has. Bytes cost more memory, and count as several. */
  recordValues: 5_000_000,
  /** A bundle's root, signature or proof. */
  recordBytes: MiB,
  /** Of the bundles that one page carries. */
  pageBundleBytes: 64 * MiB,
  /** On a site: a tile of the log, a page or the JSON index, and a bundle. */
  tileBytes: 17 * MiB,
  siteFileBytes: 256 * MiB,
  siteBundleBytes: 64 * 1024 * MiB,
  /** One PUT to S3. */
  uploadBytes: 5 * 1024 * MiB,
  reasonCharacters: 1000,
  /** A larger file is hashed and scanned as a stream, and no check compares its contents. */
  heldFileBytes: 16 * MiB,
  heldRunBytes: 64 * MiB,
  encodingLayers: 4,
  unpackedBytes: 256 * MiB,
  /** Masks are fitted to the format of a file up to this size. */
  outlinedBytes: 128 * MiB,
  masksInFile: 100_000,
  /**
   * How many connections of one proxy log are kept one by one. Later ones are only counted, in groups with the same
   * host, port and outcome, and this is also the most groups.
   */
  logConnections: 20_000,
  /** How many times one run may start its sandbox. */
  lifetimes: 100,
} as const;

export type SizeLimit = Extract<keyof typeof LIMITS, `${string}Bytes`>;

/** Refuses at once, naming the limit, when `what` (a file, as the user knows it) is too large. */
export function enforceSize(limit: SizeLimit, size: number, what: string, hint: string): void {
  if (size <= LIMITS[limit]) return;
  const message = `${what} is ${formatSize(size)}, over the limit of ${formatSize(LIMITS[limit])}`;
  throw new ProbesealError('limit', message, { hint });
}
