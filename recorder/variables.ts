/** The variables through which `record` speaks to `step`. */
export const RUN_VARIABLE = 'PROBESEAL_RUN';
export const SECRET_NAMES_VARIABLE = 'PROBESEAL_SECRET_ENV';

/** Those of `names` that are set, with their values. */
export const valuesOf = (names: readonly string[], env: NodeJS.ProcessEnv): Record<string, string> =>
  Object.fromEntries(names.flatMap((name) => (typeof env[name] === 'string' ? [[name, env[name]]] : [])));
