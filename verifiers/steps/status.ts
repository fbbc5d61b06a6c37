import type { Fragment, Quote } from '../../evidence/steps/accounts.ts';
import type { Step } from '../../evidence/steps/steps.ts';
import { CORRECT_THE_QUOTE, type Context, type Mismatch, type Trial, tryQuotes } from './context.ts';

/**
 * Finds a file that contradicts a claim. Headers, traces and step lines must each agree with it. Several files of one
 * kind are separate attempts, so it is enough that one of them agrees.
 */
function contradicting(witnesses: readonly Fragment[], agrees: (witness: Fragment) => boolean): Fragment | undefined {
  const satisfied = new Set(witnesses.filter(agrees).map(({ kind }) => kind));
  return witnesses.findLast(({ kind }) => !satisfied.has(kind));
}

const spell = (status: number | undefined): string => String(status).padStart(3, '0');

function tryStatus(step: Step, { statuses }: Quote): Trial {
  const witnesses = step.fragments.filter(({ status }) => status !== undefined);
  if (statuses.length === 0 || witnesses.length === 0) return undefined;
  // When a proxy refuses a tunnel, its own status stands in the headers, and curl reports 000 with no body.
  const answered = step.bodies.some(({ text }) => text !== '');
  const refusal = answered ? undefined : witnesses.find(({ maybeProxy }) => maybeProxy)?.status;
  const alike = (a: number, b: number | undefined) => a === b || [a, b].every((one) => one === 0 || one === refusal);
  return statuses.flatMap(({ value, place, inferred }): Mismatch[] => {
    const witness = contradicting(witnesses, ({ status }) => alike(value, status));
    if (!witness) return [];
    const [claimed, computed] = [spell(value), spell(witness.status)];
    const message = `${step.label} is quoted with status ${claimed}, but ${witness.file.path} has ${computed}`;
    const doubt = inferred ? 'the quote may be of another request' : undefined;
    return [{ code: 'status', message, doubt, at: place, claimed, computed, hint: CORRECT_THE_QUOTE }];
  });
}

function tryExit(step: Step, { exit: claimed, place }: Quote): Trial {
  const witnesses = step.fragments.filter(({ exit }) => exit !== undefined);
  if (claimed === undefined || witnesses.length === 0) return undefined;
  const witness = contradicting(witnesses, ({ exit }) => exit === claimed);
  if (!witness) return [];
  const message = `${step.label} is quoted with exit status ${claimed}, but ${witness.file.path} has ${witness.exit}`;
  return [{ code: 'exit', message, at: place, claimed, computed: witness.exit, hint: CORRECT_THE_QUOTE }];
}

export function checkStatuses(step: Step, context: Context): void {
  tryQuotes(step, context, (quote) => tryStatus(step, quote));
  tryQuotes(step, context, (quote) => tryExit(step, quote));
}
