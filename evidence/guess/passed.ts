// Guesses which of an index's verdicts mean that the task passed.
import { foldName } from '../../rubric/names.ts';
import { listOf } from '../../schema/words.ts';
import type { GuessedEntry } from './entry.ts';
import { wordsOf } from './outline.ts';
import { PASSED, STOPPED } from './words.ts';

export const unique = (names: readonly string[]): string[] => [
  ...new Map(names.map((name) => [foldName(name), name])).values(),
];

/** For an index in which nothing has passed yet. */
const OPPOSITES = new Map(
  Object.entries({ fail: 'pass', failed: 'passed', failure: 'success', unverified: 'verified' }),
);

/** `stated` are the verdicts of which a rubric says that they passed. `doubt` says what the operator must check. */
export function guessPassed(
  stated: readonly string[],
  entries: readonly GuessedEntry[],
): { passed: string[]; doubt?: string } {
  const given = unique(entries.flatMap(({ verdict }) => verdict ?? []));
  const passed = unique([...stated, ...given.filter((verdict) => PASSED.test(wordsOf(verdict)))]);
  if (passed.length > 0) return { passed };
  if (given.length === 0) return { passed, doubt: 'no verdict was found: put your word for a pass under `passed`' };

  const blocked = entries.flatMap(({ verdict, hasBlocker }) => (verdict && hasBlocker ? foldName(verdict) : []));
  const [open, ...more] = given.filter((name) => !STOPPED.test(wordsOf(name)) && !blocked.includes(foldName(name)));
  if (!open) {
    const assumed = given.map((verdict) => OPPOSITES.get(foldName(verdict))).find(Boolean) ?? 'completed';
    return {
      passed: [assumed],
      doubt: `no entry has passed yet, so \`${assumed}\` is assumed: put your own word for a pass under \`passed\``,
    };
  }
  if (more.length === 0 && blocked.length > 0) {
    return {
      passed: [open],
      doubt: `\`${open}\` is assumed to mean a pass, since it never comes with a blocker: if not, correct \`passed\``,
    };
  }
  const choices = listOf(given.map((verdict) => `\`${verdict}\``));
  return {
    passed,
    doubt: `the entries give ${choices}: list under \`passed\` the verdicts which mean that the task passed`,
  };
}
