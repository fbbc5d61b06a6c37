import { baseName, compareText } from './paths.ts';

export interface StepName {
  /** Such as "05b", and "01" for `step1`. Empty for a step whose files have no number. */
  readonly number: string;
  /** Such as "create-replay"; empty for `step1`. */
  readonly name: string;
}

const LABEL = /^(step[-_ ]?)?(\d{1,3})([a-z]?)(?:[-_ –]+([^.]*)|(?=\.|$))/i;
/** The source of a pattern for a label that words refer to, with no group that captures. */
export const LABEL_IN_PROSE = String.raw`step ?\d{1,3}[a-z]?(?:-[\w-]{1,80})?|\d{2,3}[a-z]?-[a-z][\w-]{0,80}`;
const DATE = /^\d\d?[-_.]\d\d?[-_.](?:\d{4}|\d\d)(?!\d)/;

/** Reads a label as a transcript or an entry writes it: `05b-create-replay`, `step1`, `5`. */
export function parseLabel(label: string): StepName | undefined {
  const [, , digits, letter = '', name = ''] = LABEL.exec(label) ?? [];
  if (digits === undefined || DATE.test(label)) return undefined;
  return { number: String(Number(digits)).padStart(2, '0') + letter.toLowerCase(), name: name.trim().normalize() };
}

/** Reads the name of a step file, `NN[a-z]-name.ext`, in any folder. */
export function parseStepName(path: string): StepName | undefined {
  const base = baseName(path);
  // One digit is not enough: "1.png" and "3 ideas.txt" are not steps.
  return /^\d[a-z]?(?:[. ]|$)/i.test(base) ? undefined : parseLabel(base);
}

/** In lower case: ["headers", "txt"] for `05-get.headers.txt`. */
export const extensionsOf = (path: string): string[] => baseName(path).toLowerCase().split('.').slice(1);

export const labelOf = ({ number, name }: StepName): string =>
  name ? (number ? `${number}-${name}` : name) : `step${number.replace(/^0/, '')}`;

/** A name without what people vary: letter case, accents, and the marks between words. */
export const foldStepName = (name: string): string =>
  name
    .normalize('NFD')
    .toLowerCase()
    .replace(/[\u0300-\u036f\s_–-]/g, '');

export function compareStepNames(a: StepName, b: StepName): number {
  const [first, second] = [`${a.number} ${a.name}`, `${b.number} ${b.name}`];
  return Number.parseInt(`0${first}`, 10) - Number.parseInt(`0${second}`, 10) || compareText(first, second);
}

/** Equal for two names of one step. */
export const keyOfStep = ({ number, name }: StepName): string => `${number}-${foldStepName(name)}`;

/** Returns a search for the step that a label, a number or a bare name means. It finds none if several could be meant. */
export function stepFinder<Step extends StepName>(steps: readonly Step[]): (label: string) => Step | undefined {
  const index = new Map<string, Step | undefined>();
  for (const step of steps) {
    for (const key of new Set([keyOfStep(step), step.number, keyOfStep({ number: '', name: step.name })]))
      index.set(key, index.has(key) ? undefined : step);
  }
  return (label) => {
    const { number = '', name = label } = parseLabel(label) ?? {};
    return name ? (index.get(keyOfStep({ number, name })) ?? index.get(`${number}-`)) : index.get(number);
  };
}
