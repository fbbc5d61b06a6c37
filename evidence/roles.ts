import { looksLikeRubric } from '../rubric/read.ts';
import { ProbesealError } from '../schema/errors.ts';
import { enforceSize, LIMITS } from '../schema/limits.ts';
import type { Role } from '../schema/manifest.ts';
import { foldPath } from '../schema/paths.ts';
import { isText, TextFile } from '../schema/text.ts';
import { listOf } from '../schema/words.ts';
import { looksLikeEntry } from './entry.ts';
import { looksLikeProxyLog } from './proxy/log.ts';
import { parseStepName } from './steps/name.ts';
import { looksLikeTranscript, readTranscript, type Transcript } from './transcript/transcript.ts';

/** The roles that one file at most may have. Those files are pinned by digest, so they are never rewritten. */
export const PINNED_ROLES = ['transcript', 'entry', 'rubric'] as const;
export type PinnedRole = (typeof PINNED_ROLES)[number];
export type PinnedPaths = Partial<Record<PinnedRole, string>>;

export const isPinned = (role: Role): role is PinnedRole => PINNED_ROLES.some((pinned) => pinned === role);

export function enforcePinnedSize(role: PinnedRole, size: number, path: string): void {
  const limit = role === 'transcript' ? 'transcriptBytes' : 'documentBytes';
  enforceSize(limit, size, `the ${role} ${path}`, 'Keep bulky material in files of its own, beside it.');
}

export interface Candidate {
  readonly path: string;
  readonly size: number;
  /** The whole file or, of a large one, its start. Absent if the bytes are not at hand. */
  readonly head: Uint8Array | undefined;
}

export interface Roles {
  readonly byPath: ReadonlyMap<string, Role>;
  readonly transcript: Transcript | undefined;
  /** Roles that several files could have, and that none was given. */
  readonly ties: readonly { readonly role: PinnedRole; readonly paths: readonly string[] }[];
}

const SNIFFERS: Record<PinnedRole, (file: TextFile) => boolean> = {
  transcript: looksLikeTranscript,
  entry: looksLikeEntry,
  rubric: looksLikeRubric,
};

/** Editors' and merge tools' leftovers look like the file that they copy. */
const LEFTOVER = /(?:~|\.(?:bak|orig|old|swp|tmp))$|(?:^|\/)(?:\._|\.#|~\$)[^/]*$/i;

function sniff(role: PinnedRole, { path, size, head }: Candidate): boolean {
  if (!head || !isText(head) || LEFTOVER.test(path)) return false;
  return (role === 'transcript' || size <= LIMITS.documentBytes) && SNIFFERS[role](new TextFile(path, head));
}

function looseRole({ path, head }: Candidate): Role {
  if (head && looksLikeProxyLog(head)) return 'proxy-log';
  return parseStepName(path) ? 'step' : 'other';
}

/**
 * A role comes from `given`, else from the path that the transcript names, else from a step file's name, else from content.
 * A proxy log is known by content whatever its name, so that renaming one cannot hide it.
 * `parsed` saves reading a transcript twice.
 */
export function deriveRoles(files: readonly Candidate[], given: PinnedPaths, parsed?: Transcript): Roles {
  const byPath = new Map(files.map((file) => [file.path, looseRole(file)]));
  const ties: { role: PinnedRole; paths: string[] }[] = [];

  const assign = (role: PinnedRole, named?: string): Candidate | undefined => {
    const free = files.filter(({ path }) => path === given[role] || !Object.values(given).includes(path));
    const wanted = named && foldPath(named.replace(/^\.\//, ''));
    const chosen = free.find(({ path }) => path === given[role]) ?? free.find(({ path }) => foldPath(path) === wanted);
    // A transcript that quotes a log is still a transcript.
    const open = (path: string) =>
      byPath.get(path) === 'other' || (role === 'transcript' && byPath.get(path) === 'proxy-log');
    const found = chosen ? [chosen] : free.filter((file) => open(file.path) && sniff(role, file));
    if (found.length > 1) ties.push({ role, paths: found.map(({ path }) => path) });
    const file = found.length === 1 ? found[0] : undefined;
    if (!file || isPinned(byPath.get(file.path) ?? 'other')) return undefined;
    byPath.set(file.path, role);
    return file;
  };

  const file = assign('transcript');
  const whole = file?.head?.length === file?.size ? file?.head : undefined;
  const transcript = file && whole && (parsed ?? readTranscript(new TextFile(file.path, whole)));
  assign('entry', transcript?.entryPath?.value);
  assign('rubric', transcript?.rubricPath?.value);
  return { byPath, transcript, ties };
}

export function refuseTies({ ties: [tie] }: Roles, where: string): void {
  if (!tie) return;
  throw new ProbesealError('ambiguous', `${where}: ${listOf(tie.paths)} could each be the ${tie.role}`, {
    hint: `Name the right one with --${tie.role}, or leave the others out with --exclude. Several runs need a folder each.`,
  });
}
