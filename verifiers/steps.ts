import { append } from '../evidence/groups.ts';
import type { JudgedQuote } from '../evidence/quotes/quotation.ts';
import { quotesOf } from '../evidence/quotes/quotes.ts';
import { hasTooManyStepLines } from '../evidence/steps/line.ts';
import type { Step } from '../evidence/steps/steps.ts';
import { LIMITS } from '../schema/limits.ts';
import { stepFinder } from '../schema/step-name.ts';
import { listOf, plural } from '../schema/words.ts';
import { type Check, Findings } from './check.ts';
import { shownIn } from './quotes/counts.ts';
import type { Code, Context } from './steps/context.ts';
import { checkIdentical } from './steps/identical.ts';
import { checkOutputs } from './steps/outputs.ts';
import { checkSize } from './steps/size.ts';
import { checkStatuses } from './steps/status.ts';

const labels = (steps: readonly Step[]): string => listOf(steps.map(({ label }) => label));

/** Compares what the transcript quotes of each step with the files that the step left. */
export const checkSteps: Check = (run) => {
  const findings = new Findings<Code>('steps', { required: false });
  if (!run.transcript) return findings.unchecked('there is no transcript to compare with the files');
  const quoted = run.steps.filter((step) => step.quoted);
  const unquoted = run.steps.filter((step) => !step.quoted);
  if (unquoted.length > 0) findings.detail(`stored but not quoted: ${labels(unquoted)}`);
  const cut =
    hasTooManyStepLines(run.transcript.file.text) && `only the first ${LIMITS.stepLines} step lines were read`;
  if (quoted.length === 0)
    return cut ? findings.unchecked(cut) : findings.notApplicable('the transcript quotes no step');

  const backed = quoted.filter((step) => step.response);
  const share = `${backed.length} of ${plural(quoted.length, 'quoted step')} ${backed.length === 1 ? 'has' : 'have'} a stored file`;
  if (backed.length === 0) return findings.unchecked(`${share}, so the quotes rest on the transcript's word`);

  const { quotes, overwritten } = quotesOf(run);
  const outputs = new Map<string, JudgedQuote[]>();
  for (const quote of quotes) if (quote.line) append(outputs, quote.line.label, quote);
  const skipped = new Set<Step>();
  const context: Context = {
    findings,
    show: (text) => shownIn(run, text),
    isOverwritten: (one) => overwritten.has(one),
    skip(step, { place }, reason) {
      skipped.add(step);
      findings.warn('not-compared', `what is quoted of ${step.label} was not compared: ${reason}`, {
        at: place,
        hint: 'Compare the two by eye. A body is compared if it is stored as plain text.',
      });
    },
  };
  const find = stepFinder(run.steps);
  for (const step of backed) {
    checkStatuses(step, context);
    checkOutputs(step, outputs.get(step.label) ?? [], context);
    checkIdentical(step, run.steps, find, context);
    // It reads the stored file, so a step that is quoted without end costs no more than four.
    for (const quote of step.quotes.slice(-4)) checkSize(step, quote, context);
  }

  const unbacked = quoted.filter((step) => !step.response);
  if (unbacked.length > 0) {
    findings.warn('no-stored-file', `there is no stored file for ${labels(unbacked)}`, {
      at: unbacked[0]?.quoted?.place,
      hint: "What is quoted there rests on the transcript's word. Seal each step's raw output with the run.",
    });
  }
  const statusless = backed.filter(
    ({ quoted, response }) => quoted?.status !== undefined && response?.status === undefined,
  );
  if (statusless.length > 0) findings.detail(`no stored file gives the status of ${labels(statusless)}`);
  if (cut) return findings.unchecked(`${share}, but ${cut}`);
  if (skipped.size > 0) return findings.unchecked(`${share}, but ${labels([...skipped])} could not be compared`);
  const untold = new Set(statusless);
  const isBorneOut = (step: Step) =>
    !untold.has(step) && (outputs.get(step.label) ?? []).every(({ result }) => result === 'found');
  const open = backed.filter((step) => !isBorneOut(step));
  return findings.pass(
    open.length > 0
      ? `${share}; part of what is quoted from ${labels(open)} was not found in the files`
      : `${share}, and no quote contradicts one`,
  );
};
