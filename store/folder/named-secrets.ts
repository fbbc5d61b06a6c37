import { isDistinctive } from '../../evidence/secrets/needles.ts';

const ALWAYS_SECRET = 'PROBE_WALLET_KEY';

/** The values of the variables that the operator calls secret. `notes` is told of each that cannot be searched for. */
export function namedSecrets(names: Iterable<string>, notes: string[]): string[] {
  const named = new Set(names);
  return [...new Set([ALWAYS_SECRET, ...named])].flatMap((name) => {
    const value = process.env[name]?.trim();
    if (!value && named.has(name)) notes.push(`$${name} is not set, so no value of it was searched for`);
    if (value && !isDistinctive(value)) notes.push(`$${name} is too short or common a value to search for`);
    return value || [];
  });
}
