import { type ErrorCode, ProbesealError } from '../../schema/errors.ts';

type Explanation = readonly [code: ErrorCode, cause: string, hint: string];

const NO_ROOM: Explanation = [
  'io',
  'the disk is full',
  'Free some space, and run the command again. Nothing stored is lost.',
];
const DENIED: Explanation = ['io', 'permission denied', 'Check the permissions of the file and its folders.'];
const READ_ONLY: Explanation = ['io', 'it is read-only', 'Write somewhere else, or make it writable.'];
const BROKEN_DATABASE: Explanation = [
  'damaged',
  'the database is damaged',
  'Run "probeseal fsck" to see what is affected and how to repair it, or restore a backup.',
];

const EXPLANATIONS: Record<string, Explanation> = {
  ENOENT: ['not-found', 'no such file or folder', 'Check the path.'],
  ENOTDIR: ['not-found', 'a part of the path is not a folder', 'Check the path.'],
  EISDIR: ['usage', 'it is a folder, and a file is needed', 'Name a file.'],
  EEXIST: ['exists', 'it exists already', 'Choose another name, or remove it first.'],
  ELOOP: ['io', 'it is a symbolic link', 'Name the file itself.'],
  ENAMETOOLONG: ['io', 'the name is too long', 'Use a shorter path.'],
  EMFILE: ['io', 'too many files are open', 'Raise the limit with "ulimit -n".'],
  EFBIG: [
    'io',
    'the file would be larger than this system allows',
    'Raise the limit with "ulimit -f", or use another disk.',
  ],
  EIO: ['io', 'the disk reported an error', 'Check the disk, then run "probeseal fsck".'],
  EACCES: DENIED,
  EPERM: DENIED,
  EROFS: READ_ONLY,
  ENOSPC: NO_ROOM,
  EDQUOT: NO_ROOM,
  SQLITE_FULL: NO_ROOM,
  SQLITE_READONLY: READ_ONLY,
  SQLITE_CANTOPEN: ['io', 'the database cannot be opened or written', 'Check the permissions of the store.'],
  SQLITE_IOERR: [
    'io',
    'the disk refused a read or write',
    'Check its free space and health, and run the command again.',
  ],
  SQLITE_BUSY: [
    'busy',
    'another process has held the store for 30 s',
    'Wait for it to end, and run the command again.',
  ],
  SQLITE_CORRUPT: BROKEN_DATABASE,
  SQLITE_NOTADB: BROKEN_DATABASE,
};

/** Turns a failure of the system or of SQLite into an error that names the file, the cause and the remedy. Others pass. */
export function explainError(error: unknown, file?: string): unknown {
  if (!(error instanceof Error) || error instanceof ProbesealError || !('code' in error)) return error;
  const isBroken =
    error.code === 'SQLITE_ERROR' && /^(?:no such (?:table|column)|unsupported file format)/.test(error.message);
  const explanation = isBroken ? BROKEN_DATABASE : EXPLANATIONS[String(error.code).split('_', 2).join('_')];
  if (!explanation) return error;
  const [code, cause, hint] = explanation;
  const subject = file ?? ('path' in error ? String(error.path) : undefined);
  const fallback = String(error.code).startsWith('SQLITE') ? 'the store' : 'a file';
  return new ProbesealError(code, `${subject === '' ? 'an empty path' : (subject ?? fallback)}: ${cause}`, {
    hint,
    cause: error,
    ...(subject && { file: subject }),
  });
}

/** Runs `work`, and names `file` in any failure of the system. */
export function naming<T>(file: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw explainError(error, file);
  }
}
