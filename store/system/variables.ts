import { usageError } from '../../schema/errors.ts';
import { randomCharacters } from '../../secrets/randomness.ts';

export const isShellName = (name: string): boolean => /^[A-Za-z_]\w*$/.test(name);

/** Refuses a name that no variable has. It may be the value, given by mistake, so it is repeated only if it reads as a name. */
export function requireVariable(option: string, name: string, env: NodeJS.ProcessEnv = process.env): void {
  if (typeof env[name] === 'string') return;

  if (!isShellName(name)) {
    throw usageError(
      `${option} takes the name of a variable, with no value`,
      `Export NAME, and give "${option} NAME".`,
    );
  }
  const subject = name === name.toUpperCase() && randomCharacters(name) === 0 ? `${option} ${name}` : option;
  throw usageError(`${subject}: no such variable is set`, 'Export it first, and give its name with no "$".');
}
