import { constants } from 'node:os';
import { showHidden } from '../evidence/hidden.ts';
import { toUtf8 } from '../schema/bytes.ts';

/** The signals that ask a program to stop, and that it may catch. */
export const STOP_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

export const statusOfSignal = (signal: NodeJS.Signals): number => 128 + constants.signals[signal];

/** A child's end, as a shell reports it. */
export const exitStatus = (code: number | null, signal: NodeJS.Signals | null): number =>
  code ?? statusOfSignal(signal ?? 'SIGKILL');

/** The status and the words with which a shell reports a program that it could not start. */
export const startFailure = ({ code }: NodeJS.ErrnoException): { status: number; reason: string } =>
  code === 'ENOENT' ? { status: 127, reason: 'command not found' } : { status: 126, reason: 'cannot be run' };

const ESCAPES: Record<string, string> = { '\n': '\\n', '\t': '\\t', '\\': '\\\\', "'": "\\'" };

function escapeCharacter(character: string): string {
  const bytes = () => Array.from(toUtf8(character), (byte) => `\\x${byte.toString(16).padStart(2, '0')}`).join('');
  return ESCAPES[character] ?? (showHidden(character) === character ? character : bytes());
}

function quote(text: string): string {
  if (/^[\w@%+=:,./-]+$/.test(text)) return text;
  if (showHidden(text) !== text) return `$'${Array.from(text, escapeCharacter).join('')}'`;
  return `'${text.replaceAll("'", "'\\''")}'`;
}

type Variable = readonly [name: string, value: string];

/** The variables that are not empty, in the order in which to replace their values: one may hold another. */
export const longestFirst = (variables: Readonly<Record<string, string>>): Variable[] =>
  Object.entries(variables)
    .filter(([, value]) => value !== '')
    .sort(([, a], [, b]) => b.length - a.length);

function quoteWord(word: string, [variable, ...others]: readonly Variable[]): string {
  if (!variable) return word && quote(word);
  const [name, value] = variable;
  const parts = word.split(value).map((part) => quoteWord(part, others));
  return parts.join(`"$${name}"`);
}

/** A command on one line, as bash would take it. The value of each of `secrets` is written as its variable. */
export function commandLine(words: readonly string[], secrets: Readonly<Record<string, string>> = {}): string {
  const variables = longestFirst(secrets);
  return words.map((word) => quoteWord(word, variables) || "''").join(' ');
}
