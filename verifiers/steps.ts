import { hasTooManyStepLines } from '../evidence/steps/line.ts';
import type { Step } from '../evidence/steps/steps.ts';
import { LIMITS } from '../schema/limits.ts';
import { stepFinder } from '../schema/step-name.ts';
import { excerpt, listOf, plural } from '../schema/words.ts';
import { type Check, Findings } from './check.ts';
import { checkBodies, checkIdentical } from './steps/bodies.ts';
import type { Code, Context } from './steps/context.ts';
import { checkHeaders, checkSize, checkWords } from './steps/oddities.ts';
import { checkStatuses } from './steps/status.ts';

const labels = (steps: readonly Step[]): string => listOf(steps.map(({ label }) => label));

/** Holds what the transcript quotes of each step against the files that the step left. */
export const checkSteps: Check = (run) => {
  const findings = new Findings<Code>('steps', { required: false });
  if (!run.transcript) return findings.unchecked('there is no transcript to hold against the files');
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

  const skipped = new Set<Step>();
  const context: Context = {
    findings,
    show: (text) => excerpt(run.scrub(text.slice(0, 4096)), 120),
    skip(step, { place }, reason) {
      skipped.add(step);
      findings.warn('not-compared', `what is quoted of ${step.label} was not compared: ${reason}`, {
        at: place,
        hint: 'Compare the two by eye. A body is compared if it is stored as plain, valid JSON and quoted as JSON.',
      });
    },
  };
  const find = stepFinder(run.steps);
  for (const step of backed) {
    checkStatuses(step, context);
    checkBodies(step, context);
    checkIdentical(step, run.steps, find, context);
    // These only warn, and each reads the stored file, so a step that is quoted without end costs no more than four.
    for (const quote of step.quotes.slice(-4)) {
      checkHeaders(step, quote, context);
      checkSize(step, quote, context);
      checkWords(step, quote, context);
    }
  }

  const unbacked = quoted.filter((step) => !step.response);
  if (unbacked.length > 0) {
    findings.warn('no-stored-file', `no stored file is behind ${labels(unbacked)}`, {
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
  return findings.pass(`${share}, and no quote contradicts one`);
};
