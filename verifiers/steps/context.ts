import { mayBeTwoAttempts } from '../../evidence/quotes/attempts.ts';
import type { JudgedQuote } from '../../evidence/quotes/quotation.ts';
import type { Quote } from '../../evidence/steps/accounts.ts';
import type { Step } from '../../evidence/steps/steps.ts';
import type { FindingContext, Findings } from '../check.ts';

export type Code =
  | 'status'
  | 'exit'
  | 'body'
  | 'not-identical'
  | 'header'
  | 'size'
  | 'text'
  | 'not-compared'
  | 'no-stored-file'
  | 'several-bodies';

export const CORRECT_THE_QUOTE =
  'The stored file is the evidence. Quote it as it is, and mark what is left out with "…".';

export const ANOTHER_ATTEMPT = 'the step is quoted twice, so this may be from an attempt that was not kept';

/** What one quote gets wrong. */
export interface Mismatch extends FindingContext {
  readonly code: Code;
  readonly message: string;
  /** Why this may be no contradiction. */
  readonly doubt?: string | undefined;
}

/**
 * The result of comparing one quote with the files: undefined if the quote says nothing on the matter, and an empty
 * list if it is right.
 */
export type Trial = readonly Mismatch[] | undefined;

export interface Context {
  readonly findings: Findings<Code>;
  /** Evidence as it may stand in a message: masked first, so that cutting it short cannot leave half a secret. */
  show(text: string): string;
  isOverwritten(quote: Quote | JudgedQuote): boolean;
  /** Records that something quoted could not be compared with the files. */
  skip(step: Step, quote: Quote, reason: string): void;
}

/**
 * Tries each quote of a step. A step that is quoted twice may have been run twice with only one attempt stored,
 * so if one quote is right, another that is wrong only warns, unless its timing shows it to be the same attempt.
 */
export function tryQuotes(step: Step, { findings, isOverwritten }: Context, attempt: (quote: Quote) => Trial): void {
  const trials = step.quotes.map((quote) => ({ quote, mismatches: attempt(quote) }));
  const right = trials.find(({ mismatches }) => mismatches?.length === 0)?.quote;
  for (const { quote, mismatches = [] } of trials) {
    const retried = isOverwritten(quote) || (right && mayBeTwoAttempts(quote, right));
    for (const { code, message, doubt: own, ...context } of mismatches) {
      const doubt =
        own ??
        (step.inferred ? 'no label ties the quote to that file' : undefined) ??
        (retried ? ANOTHER_ATTEMPT : undefined);
      if (doubt) findings.warn(code, `${message}; ${doubt}`, context);
      else findings.error(code, message, context);
    }
  }
}
