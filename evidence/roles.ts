import { readEntry } from '../rubric/entry.ts';
import { PROFILE_NAME, type ProfileFile, readProfile } from '../rubric/profile/profile.ts';
import { isCapturePath } from '../schema/capture-files.ts';
import { ProbesealError } from '../schema/errors.ts';
import { LIMITS } from '../schema/limits.ts';
import { FORMAT, isPinned, type PinnedRole, type Role } from '../schema/manifest.ts';
import { foldPath } from '../schema/paths.ts';
import { parseStepName } from '../schema/step-name.ts';
import { isText, TextFile } from '../schema/text.ts';
import { listOf } from '../schema/words.ts';
import { looksLikeProxyLog } from './proxy/find.ts';
import type { Candidate } from './roles/candidate.ts';
import { looksLikeConditions, looksLikeEntry, looksLikeRubric } from './roles/documents.ts';
import { atNamedPath, isSibling } from './roles/named-paths.ts';
import { digestOf, isDocument, pinnedTranscripts, wholeOf } from './roles/pins.ts';
import { looksLikeTranscript, readTranscript, type Transcript } from './transcript/transcript.ts';

export type PinnedPaths = Partial<Record<PinnedRole, string>>;

export interface Roles {
  readonly byPath: ReadonlyMap<string, Role>;
  readonly transcript: Transcript | undefined;
  /** Roles that several files could have, and that none was given. */
  readonly ties: readonly { readonly role: PinnedRole; readonly paths: readonly string[] }[];
}

/** What is known of a file that is being sought. */
export interface Clues {
  /** The path that the transcript or the entry gives for it. */
  readonly named: string | undefined;
  readonly profile: ProfileFile | undefined;
  readonly transcript: Candidate | undefined;
  /** The file of the run that would otherwise have the role. */
  readonly own: Candidate | undefined;
  /** Whether a pin ties a file to the run. */
  isTied(file: Candidate): boolean;
}

/** The repository around a run's folder, and the operator's flags. */
export interface Surroundings {
  /** The file that is to have the role, if it is not the run's own. It joins the run. */
  bring(role: PinnedRole, clues: Clues): Candidate | undefined;
  entries(profile: ProfileFile | undefined): Candidate[];
}

interface RoleOptions {
  /** Format 1 has no profile and no file of conditions. */
  readonly format?: number;
  readonly around?: Surroundings;
}

const SNIFFERS: Record<PinnedRole, (file: TextFile) => boolean> = {
  transcript: looksLikeTranscript,
  entry: looksLikeEntry,
  rubric: looksLikeRubric,
  profile: ({ path }) => path === PROFILE_NAME,
  conditions: looksLikeConditions,
};

/** Editors' and merge tools' leftovers look like the file that they copy. */
const LEFTOVER = /(?:~|\.(?:bak|orig|old|swp|tmp))$|(?:^|\/)(?:\._|\.#|~\$)[^/]*$/i;

function sniff(role: PinnedRole, { path, size, head }: Candidate): boolean {
  if (!head || !isText(head) || LEFTOVER.test(path)) return false;
  return (role === 'transcript' || size <= LIMITS.documentBytes) && SNIFFERS[role](new TextFile(path, head));
}

function looseRole({ path, head, isLog }: Candidate): Role {
  if (isCapturePath(path)) return 'other';
  if (isLog ?? (head && looksLikeProxyLog(head))) return 'proxy-log';
  return parseStepName(path) ? 'step' : 'other';
}

/**
 * A role comes from `given`, else from the path that the transcript names, else from a pin, else from a step file's name, else
 * from content. A proxy log is known by content whatever its name, so that renaming one cannot hide it.
 */
export function deriveRoles(
  files: readonly Candidate[],
  given: PinnedPaths,
  { format = FORMAT, around }: RoleOptions = {},
): Roles {
  const byPath = new Map(files.map((file) => [file.path, looseRole(file)]));
  const ties: { role: PinnedRole; paths: string[] }[] = [];
  const free = files.filter(({ path }) => !Object.values(given).includes(path) && !isCapturePath(path));
  const open = (...roles: Role[]) =>
    free.filter(({ path }) => roles.includes(byPath.get(path) ?? 'other') && !LEFTOVER.test(path));
  const sniffed = (role: PinnedRole) => open('other').filter((file) => sniff(role, file));
  const found: Partial<Record<PinnedRole, Candidate>> = {};
  let profile: ProfileFile | undefined;

  function assign(role: PinnedRole, seek: () => Candidate[], named?: string, isTied: Clues['isTied'] = () => false) {
    const chosen = files.find(({ path }) => path === given[role]);
    const likely = chosen ? [chosen] : seek();
    const own = likely.length === 1 ? likely[0] : undefined;
    const file = around?.bring(role, { named, profile, transcript: found.transcript, own, isTied }) ?? own;
    if (!file && likely.length > 1) ties.push({ role, paths: likely.map(({ path }) => path) });
    if (!file || isPinned(byPath.get(file.path) ?? 'other')) return undefined;
    byPath.set(file.path, role);
    found[role] = file;
    const bytes = wholeOf(file);
    return bytes && ([file.path, bytes] as const);
  }

  function seekTranscript(): Candidate[] {
    // A transcript that quotes a log is still a transcript.
    const texts = open('other', 'proxy-log');
    const likely = texts.filter((file) => sniff('transcript', file));
    const entries = [...files.filter(({ path }) => path === given.entry), ...open('other').filter(isDocument)];
    const [inside, choices] = [pinnedTranscripts(texts, entries, profile), open('other', 'proxy-log', 'step')];
    const pinned =
      inside.length > 0 || likely.length === 1
        ? inside
        : pinnedTranscripts(choices, [...entries, ...(around?.entries(profile) ?? [])], profile);
    const both = pinned.filter((file) => likely.includes(file));
    return [both, pinned].find(({ length }) => length > 0) ?? likely;
  }

  function assignDocument(role: 'entry' | 'rubric', written: string | undefined, isTied: Clues['isTied']) {
    const named = written?.replace(/^\.\//, '');
    const seek = () => {
      const folded = named && foldPath(named);
      const there = atNamedPath(free, folded);
      if (there.length === 1) return there;
      const likely = there.length > 0 ? there : sniffed(role);
      const pinned = [likely, open('other').filter(isDocument)]
        .map((some) => some.filter(isTied))
        .find(({ length }) => length > 0);
      return pinned ?? likely.filter(({ path }) => !isSibling(path, folded));
    };
    return assign(role, seek, named, isTied);
  }

  const profileFile = format > 1 && assign('profile', () => sniffed('profile'), PROFILE_NAME);
  if (profileFile) profile = readProfile(...profileFile);
  const transcriptFile = assign('transcript', seekTranscript);
  const transcript = transcriptFile && readTranscript(new TextFile(...transcriptFile));
  const pinsTranscript = (file: Candidate) =>
    !!found.transcript && pinnedTranscripts([found.transcript], [file], profile).length > 0;
  const entryFile = assignDocument('entry', transcript?.entryPath?.value, pinsTranscript);
  const { path, sha256 } =
    (entryFile && readEntry(...entryFile, profile, digestOf(found.transcript)).value.rubric) ?? {};
  const pin = transcript?.rubricPins[0]?.value ?? sha256?.toLowerCase();
  assignDocument(
    'rubric',
    transcript?.rubricPath?.value ?? path,
    (file) => pin !== undefined && digestOf(file) === pin,
  );
  if (format > 1) assign('conditions', () => sniffed('conditions'));
  return { byPath, transcript, ties };
}

export function refuseTies({ ties: [tie] }: Roles, where: string): void {
  if (!tie) return;
  throw new ProbesealError('ambiguous', `${where}: ${listOf(tie.paths)} could each be the ${tie.role}`, {
    hint: `${tie.role === 'conditions' ? 'Keep one, and' : `Name the right one with --${tie.role}, or`} leave the others out with --exclude. Several runs need a folder each.`,
  });
}
