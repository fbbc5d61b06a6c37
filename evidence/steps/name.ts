export interface StepName {
  /** Such as "05b", and "01" for `step1`. */
  readonly number: string;
  /** Such as "create-replay"; empty for `step1`. */
  readonly name: string;
}

/** Reads the name of a step file, `NN[a-z]-name.ext`. */
export function parseStepName(path: string): StepName | undefined {
  const [, number, name] = /(?:^|\/)(\d\d[a-z]?)-([^/.]+)[^/]*$/.exec(path) ?? [];
  return number && name ? { number, name } : undefined;
}
