import { isDistinctive } from '../../secrets/needles.ts';
import { requireVariable } from '../system/variables.ts';

const ALWAYS_SECRET = 'PROBE_WALLET_KEY';

/** To go on without a variable that the operator names would leave its value unmasked. */
export function requireSecretNames(names: readonly string[] = []): void {
  for (const name of names) requireVariable('--secret-env', name);
}

/**
 * The values of the variables that are called secret, now or in a recording. A note is added for each that cannot be
 * searched for.
 */
export function namedSecrets(given: readonly string[], notes: string[], recorded: readonly string[] = []): string[] {
  requireSecretNames(given);
  const named = new Set([...given, ...recorded]);
  return [...new Set([ALWAYS_SECRET, ...named])].flatMap((name) => {
    const value = Object.hasOwn(process.env, name) ? process.env[name]?.trim() : undefined;
    if (!value && named.has(name)) notes.push(`$${name} has no value, so none was searched for`);
    if (value && !isDistinctive(value)) notes.push(`$${name} is too short or common a value to search for`);
    return value || [];
  });
}
