import { platform } from '#platform';
import { readEntry } from '../rubric/entry.ts';
import { ProbesealError } from '../schema/errors.ts';
import { LIMITS } from '../schema/limits.ts';
import { isPinned, type PinnedRole, type Role } from '../schema/manifest.ts';
import { foldPath } from '../schema/paths.ts';
import { parseStepName } from '../schema/step-name.ts';
import { isText, TextFile } from '../schema/text.ts';
import { listOf } from '../schema/words.ts';
import { looksLikeProxyLog } from './proxy/log.ts';
import { looksLikeEntry, looksLikeRubric } from './roles/documents.ts';
import { looksLikeTranscript, readTranscript, type Transcript } from './transcript/transcript.ts';

export type PinnedPaths = Partial<Record<PinnedRole, string>>;

export interface Candidate {
  readonly path: string;
  readonly size: number;
  /** The whole file or, of a large one, its start. Absent if the bytes are not at hand. */
  readonly head: Uint8Array | undefined;
  /** Whether it is a proxy log, if that has been judged already. */
  readonly isLog?: boolean;
}

export interface Roles {
  readonly byPath: ReadonlyMap<string, Role>;
  readonly transcript: Transcript | undefined;
  /** Whether a pin ties a file to the transcript, as its entry or its rubric. */
  isTied(role: PinnedRole, file: Candidate): boolean;
  /** Roles that several files could have, and that none was given. */
  readonly ties: readonly { readonly role: PinnedRole; readonly paths: readonly string[] }[];
}

const SNIFFERS: Record<PinnedRole, (file: TextFile) => boolean> = {
  transcript: looksLikeTranscript,
  entry: looksLikeEntry,
  rubric: looksLikeRubric,
  profile: () => false,
};

/** Editors' and merge tools' leftovers look like the file that they copy. */
const LEFTOVER = /(?:~|\.(?:bak|orig|old|swp|tmp))$|(?:^|\/)(?:\._|\.#|~\$)[^/]*$/i;

function sniff(role: PinnedRole, { path, size, head }: Candidate): boolean {
  if (!head || !isText(head) || LEFTOVER.test(path)) return false;
  return (role === 'transcript' || size <= LIMITS.documentBytes) && SNIFFERS[role](new TextFile(path, head));
}

function looseRole({ path, head, isLog }: Candidate): Role {
  if (isLog ?? (head && looksLikeProxyLog(head))) return 'proxy-log';
  return parseStepName(path) ? 'step' : 'other';
}

/** The digest by which an entry pins its transcript. */
export const transcriptPinIn = ({ path, head }: Candidate): string | undefined =>
  head && readEntry(path, head).value.transcript?.sha256?.toLowerCase();

const stemOf = (path: string): string => path.replace(/\.[^./]*$/, '');
const folderOf = (path: string): string => path.slice(0, path.lastIndexOf('/') + 1);

/** The files at the path that a transcript names or, if the run lies in a subfolder, at that path below it. */
function atNamedPath(files: readonly Candidate[], named: string | undefined): Candidate[] {
  if (named === undefined) return [];
  const exact = files.filter(({ path }) => foldPath(path) === named);
  const below = files.filter(({ path }) => named.includes('/') && foldPath(path).endsWith(`/${named}`));
  return exact.length > 0 ? exact : below;
}

/** Whether a file lies beside the named one under another name, as another target's entry or an older rubric does. */
function isSibling(path: string, named: string | undefined): boolean {
  const folded = foldPath(path);
  return !!named?.includes('/') && folderOf(folded) === folderOf(named) && stemOf(folded) !== stemOf(named);
}

/**
 * A role comes from `given`, else from the path that the transcript names, else from a step file's name, else from content,
 * where a pin that holds settles any doubt. A proxy log is known by content whatever its name, so that renaming one cannot
 * hide it. `parsed` saves reading a transcript twice.
 */
export function deriveRoles(files: readonly Candidate[], given: PinnedPaths, parsed?: Transcript): Roles {
  const byPath = new Map(files.map((file) => [file.path, looseRole(file)]));
  const ties: { role: PinnedRole; paths: string[] }[] = [];

  let transcript: Transcript | undefined;
  let whole: Uint8Array | undefined;
  let digest: string | undefined;

  const isTied = (role: PinnedRole, file: Candidate): boolean => {
    if (!whole || !file.head) return false;
    if (role === 'rubric') return platform.sha256Hex(file.head) === transcript?.rubricPins[0]?.value;
    digest ??= platform.sha256Hex(whole);
    return transcriptPinIn(file) === digest;
  };

  const candidates = (role: PinnedRole): Candidate[] => {
    const chosen = files.find(({ path }) => path === given[role]);
    if (chosen) return [chosen];
    const free = files.filter(({ path }) => !Object.values(given).includes(path));
    const written = role === 'transcript' || role === 'profile' ? undefined : transcript?.[`${role}Path`]?.value;
    const named = written && foldPath(written.replace(/^\.\//, ''));
    const there = atNamedPath(free, named);
    if (there.length === 1) return there;
    // A transcript that quotes a log is still a transcript.
    const open = (path: string) =>
      byPath.get(path) === 'other' || (role === 'transcript' && byPath.get(path) === 'proxy-log');
    const likely = there.length > 0 ? there : free.filter((file) => open(file.path) && sniff(role, file));
    const pinned = likely.filter((file) => isTied(role, file));
    return pinned.length > 0 ? pinned : likely.filter(({ path }) => !isSibling(path, named));
  };

  const assign = (role: PinnedRole): Candidate | undefined => {
    const found = candidates(role);
    if (found.length > 1) ties.push({ role, paths: found.map(({ path }) => path) });
    const file = found.length === 1 ? found[0] : undefined;
    if (!file || isPinned(byPath.get(file.path) ?? 'other')) return undefined;
    byPath.set(file.path, role);
    return file;
  };

  const file = assign('transcript');
  whole = file?.head?.length === file?.size ? file?.head : undefined;
  transcript = file && whole && (parsed ?? readTranscript(new TextFile(file.path, whole)));
  assign('entry');
  assign('rubric');
  return { byPath, transcript, isTied, ties };
}

export function refuseTies({ ties: [tie] }: Roles, where: string): void {
  if (!tie) return;
  throw new ProbesealError('ambiguous', `${where}: ${listOf(tie.paths)} could each be the ${tie.role}`, {
    hint: `Name the right one with --${tie.role}, or leave the others out with --exclude. Several runs need a folder each.`,
  });
}
