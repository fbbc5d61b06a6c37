// A retry may overwrite its file. What a transcript shows of an attempt that was not kept contradicts nothing.

import { groupBy } from '../groups.ts';
import type { Quote } from '../steps/accounts.ts';
import type { Step } from '../steps/steps.ts';
import type { JudgedQuote } from './quotation.ts';
import type { StatusClaim } from './statuses.ts';

export interface JudgedStatus extends StatusClaim {
  /** `untold` means that the step's files give no status; `overwritten`, that it is of an attempt that they do not hold. */
  readonly result: 'found' | 'different' | 'not-stored' | 'untold' | 'overwritten';
  /** What the files give, the final answer last. */
  readonly stored: readonly number[];
}

/** A status after which a client would retry. */
const isTransient = (status: number): boolean => [408, 409, 425, 429].includes(status) || status >= 500;

export const storedOf = (step: Step | undefined, kind: StatusClaim['kind']): number[] =>
  [...(step?.fragments ?? []), ...(step?.exchanges ?? [])].slice(-100).flatMap((one) => one[kind] ?? []);

export function judgeStatuses(claims: readonly StatusClaim[]): JudgedStatus[] {
  return groupBy(claims, ({ named, kind }) => `${kind} ${named.step?.label ?? named.name}`).flatMap((group) => {
    const [{ named, kind }] = group;
    const stored = storedOf(named.step, kind);
    const agrees = ({ values }: StatusClaim) => values.some((value) => stored.includes(value));
    const isConfirmed = group.some(agrees) || named.step?.quotes.some((line) => stored.includes(line[kind] ?? -1));
    const isRetried = group.some(({ retried }) => retried);
    return group.map((claim): JudgedStatus => {
      if (stored.length === 0) return { ...claim, stored, result: named.step?.response ? 'untold' : 'not-stored' };
      const hasFailed = claim.values.every((value) => (kind === 'exit' ? value > 0 : value >= 400));
      const isEarlier = claim.retried || (hasFailed && isRetried) || claim.values.every(isTransient);
      const isOverwritten = isEarlier && (isConfirmed || (claim.retried && claim.values.every(isTransient)));
      return { ...claim, stored, result: agrees(claim) ? 'found' : isOverwritten ? 'overwritten' : 'different' };
    });
  });
}

/** Two step lines with the same timing describe one attempt. */
export const mayBeTwoAttempts = (one: Quote, other: Quote): boolean =>
  one !== other && (one.durationMs === undefined || one.durationMs !== other.durationMs);

/** The step lines of earlier attempts: their status is not the stored one, and the transcript gives the stored one too. */
export function overwrittenLines(steps: readonly Step[], statuses: readonly JudgedStatus[]): Set<Quote> {
  const retried = new Set(
    statuses.filter((claim) => claim.retried && claim.result === 'found').map(({ named }) => named.step),
  );
  return new Set(
    steps.flatMap((step) => {
      const stored = storedOf(step, 'status');
      const isKept = ({ status = -1 }: Quote) => stored.includes(status);
      const others = step.quotes.filter((line) => line.status !== undefined && !isKept(line));
      if (stored.length === 0 || others.length === 0) return [];
      const kept = step.quotes.findLast(isKept);
      return others.filter((line) =>
        kept ? mayBeTwoAttempts(line, kept) : retried.has(step) && (line.status ?? 0) >= 400,
      );
    }),
  );
}

/** The quotes that differ from a step's files, and may be of another attempt at it. */
export function overwrittenQuotes(
  quotes: readonly JudgedQuote[],
  statuses: readonly JudgedStatus[],
  lines: ReadonlySet<Quote>,
): Set<JudgedQuote> {
  if (!quotes.some(({ result }) => result === 'different')) return new Set();
  const stepOf = ({ named }: JudgedQuote) => (named.length === 1 ? named[0]?.step : undefined);
  const failed = ({ result, values, stored }: JudgedStatus) =>
    result === 'overwritten' ||
    (result === 'found' && values.some((value) => isTransient(value) && !stored.includes(value)));
  const retried = new Set(statuses.filter(failed).map(({ named }) => named.step));
  const isJson = ({ line, text }: JudgedQuote) => line?.body !== undefined || /^[{[]/.test(text);
  const ofSteps = quotes.filter((quote) => stepOf(quote) && quote.tie !== 'cited');
  return new Set(
    groupBy(ofSteps, stepOf).flatMap((group) => {
      const found = group.filter(({ result, form, leads }) => result === 'found' && form === 'fence' && leads);
      const kept = [found.findLast(isJson), found.findLast((one) => !isJson(one))];
      return group.filter((quote) => {
        const { line, result, start } = quote;
        const right = kept[isJson(quote) ? 0 : 1];
        if (result !== 'different') return false;
        if (line) return lines.has(line.quote) || (right?.line && mayBeTwoAttempts(line.quote, right.line.quote));
        return retried.has(stepOf(quote)) || (isJson(quote) && right && right.start > start);
      });
    }),
  );
}
