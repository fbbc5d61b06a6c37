import { type Content, collect } from '../schema/bytes.ts';
import { runIdOf } from '../schema/cid.ts';
import { ProbesealError } from '../schema/errors.ts';
import { LIMITS } from '../schema/limits.ts';
import {
  encodeManifest,
  FORMAT,
  isPinned,
  type Role,
  type SealedFile,
  type Waiver,
  type WithheldFile,
} from '../schema/manifest.ts';
import { pathFault } from '../schema/paths.ts';
import { TextFile } from '../schema/text.ts';
import { KnownSecrets } from '../secrets/known.ts';
import { costOf } from '../secrets/masking/cost.ts';
import { type FileToRedact, redactRun } from '../secrets/redact-run.ts';
import { type FileScan, SECRET_RULES_VERSION } from '../secrets/scan.ts';
import { findOperatorMasks } from './operator-masks/find.ts';
import type { RunSource } from './source.ts';
import type { Transcript } from './transcript/transcript.ts';

/** A file as the operator left it. */
interface RawFile {
  readonly path: string;
  readonly role: Role;
  readonly content: Content;
}

interface SealOptions {
  /** Values known to be secret, whatever they look like. */
  readonly secrets?: readonly string[];
  readonly waivers?: readonly Waiver[];
  readonly excludes?: readonly string[];
  /** The slug to file the run under. */
  readonly target?: string | undefined;
  /** The transcript among the files, if it is parsed already. */
  readonly transcript?: Transcript | undefined;
}

/** A mask may be longer than what it hides. */
function refuseMaskedPath(path: string): void {
  const fault = pathFault(path);
  if (!fault) return;
  throw new ProbesealError('invalid', `${path}: with its secret masked, its path ${fault}`, {
    file: path,
    hint: 'Rename it, or leave it out with --exclude.',
  });
}

/** `files` are the manifest's. `paths` are the stored paths, in the order of `raw`. */
async function seal(
  raw: readonly (RawFile & Pick<FileToRedact, 'hidden'>)[],
  options: SealOptions,
): Promise<{ source: RunSource; files: SealedFile[]; paths: string[] }> {
  const reasons = new Map(options.waivers?.map(({ fingerprint, reason }) => [fingerprint.toLowerCase(), reason]));
  const known = new KnownSecrets(options.secrets);
  const redaction = await redactRun(
    raw.map(({ path, role, content, hidden }) => ({ path, content, hidden, pinned: isPinned(role) })),
    known,
    new Set(reasons.keys()),
  );
  const files: SealedFile[] = [];
  const withheld: WithheldFile[] = [];
  const contents = new Map<string, Content>();
  const scans = new Map<string, FileScan>();
  const live: string[] = [];

  redaction.files.forEach((file, index) => {
    const { path } = file;
    const role = raw[index]?.role ?? 'other';
    const renamed = path !== raw[index]?.path;
    if (renamed) refuseMaskedPath(path);
    if (file.kind === 'withheld') {
      withheld.push({ path, role, reason: file.reason, original: file.original });
    } else {
      files.push({ path, role, size: file.content.size, sha256: file.sha256, ...file.masking });
      contents.set(path, file.content);
      scans.set(path, file.scan);
    }
    const masked = file.kind === 'withheld' ? file.reason === 'secret' : file.masking !== undefined;
    if (masked || renamed) live.push(path);
  });

  // One --waive serves a whole batch of runs, and each records only the waivers that it uses.
  const waivers = [...reasons]
    .filter(([fingerprint]) => redaction.waived.has(fingerprint))
    .map(([fingerprint, reason]) => ({ fingerprint, reason }));
  const manifestBytes = encodeManifest({
    version: FORMAT,
    secretRules: SECRET_RULES_VERSION,
    target: options.target,
    files,
    withheld,
    excludes: [...(options.excludes ?? [])],
    waivers,
  });
  const source: RunSource = {
    origin: 'folder',
    id: runIdOf(manifestBytes),
    manifestBytes,
    attachments: { corrections: [] },
    faults: [],
    folder: {
      scans,
      known,
      live,
      masking: costOf(redaction.files),
      originals: new Map(raw.map(({ path, content }) => [path, content])),
      hidden: new Map(raw.flatMap(({ path, hidden }) => (hidden ? [[path, hidden]] : []))),
      transcript: options.transcript,
    },
    readUnverified: ({ path }) => contents.get(path)?.chunks(),
  };
  return { source, files, paths: redaction.files.map(({ path }) => path) };
}

async function transcriptText(raw: readonly RawFile[]): Promise<string> {
  const file = raw.find(({ role, content }) => role === 'transcript' && content.size <= LIMITS.transcriptBytes);
  return file ? new TextFile(file.path, await collect(file.content.chunks())).text : '';
}

/** Masks a run's secrets and gives it a manifest: the run as a store would keep it, though nothing is kept yet. */
export async function sealRun(raw: readonly RawFile[], options: SealOptions = {}): Promise<RunSource> {
  const { source, files, paths } = await seal(raw, options);
  const hidden = await findOperatorMasks(source, files, options.transcript?.file.text ?? (await transcriptText(raw)));
  if (hidden.size === 0) return source;
  const marked = raw.map((file, index) => ({ ...file, hidden: hidden.get(paths[index] ?? '') }));
  return (await seal(marked, options)).source;
}
