import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ProbesealError } from '../../schema/errors.ts';

const GIVEN = /^(?:(\d{1,3})([a-z]?)-)?([A-Za-z0-9][\w-]{0,63})$/;

/** The label of a step's file, in lower case. */
export const labelOfFile = (name: string): string | undefined => /^\d{2,}[a-z]?-[^.]+/i.exec(name)?.[0].toLowerCase();

const pad = (number: number | string): string => String(number).padStart(2, '0');

const numbersIn = (folder: string): number[] =>
  readdirSync(folder).flatMap((name) => (labelOfFile(name) ? [Number.parseInt(name, 10)] : []));

function createUnlessTaken(path: string, text: string): boolean {
  try {
    writeFileSync(path, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw error;
  }
}

/** Steps may start at the same moment, so a number is held while it is checked and used. */
function claimNextNumber(folder: string, name: string, opening: string): string {
  for (let number = Math.max(0, ...numbersIn(folder)) + 1; ; number++) {
    const [label, hold] = [`${pad(number)}-${name}`, join(folder, `.step-${number}`)];
    if (!createUnlessTaken(hold, '')) continue;
    try {
      if (!numbersIn(folder).includes(number) && createUnlessTaken(join(folder, `${label}.step`), opening))
        return label;
    } finally {
      rmSync(hold);
    }
  }
}

/** Creates `LABEL.step` holding `opening`, and returns the label. A bare name gets the next number. */
export function claimLabel(folder: string, given: string, opening: string): string {
  const [, number, letter, name] = GIVEN.exec(given) ?? [];
  if (!name) {
    throw new ProbesealError('usage', `"${given}" cannot be a step's label`, {
      hint: 'Use up to 64 letters, digits, "-" and "_", as in "create", "04-create" or "04b-replay".',
    });
  }
  if (number === undefined) return claimNextNumber(folder, name, opening);
  const label = `${pad(number)}${letter}-${name}`;
  const taken = readdirSync(folder).some((file) => labelOfFile(file) === label.toLowerCase());
  if (!taken && createUnlessTaken(join(folder, `${label}.step`), opening)) return label;
  throw new ProbesealError('exists', `step ${label} is recorded already, so the command was not run`, {
    hint: `Evidence is never overwritten. Use another label, or just "${name}" for the next free number.`,
  });
}
