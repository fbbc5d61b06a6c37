import type { Body } from '../../schema/body.ts';
import { isCapturePath } from '../../schema/capture-files.ts';
import type { Exchange, StoredStep, Traffic } from '../../schema/exchange.ts';
import { compareStepNames, keyOfStep, labelOf } from '../../schema/step-name.ts';
import { type Capture, type Captures, readCaptures } from '../../verifiers/core/steps/captures.ts';
import { tieCaptures, withCaptures } from '../../verifiers/core/steps/join.ts';
import { purposeOf, readPlainSteps } from '../../verifiers/core/steps/plain.ts';
import type { RunFile } from '../run-file.ts';
import type { Transcript } from '../transcript/transcript.ts';
import type { Account, Fragment, Quote } from './accounts.ts';
import type { StepEvidence } from './entries.ts';
import { readAllFragments } from './fragments.ts';
import { labelsOf, parseInstant } from './line.ts';
import { mergeFragments } from './merge.ts';
import { bodiesOf, gatherSteps } from './pair.ts';
import { readQuotes } from './quotes.ts';

export type { Body } from '../../schema/body.ts';

/** A step as its files hold it and as the transcript tells it. At least one of `response` and `quoted` is present. */
export interface Step extends StoredStep {
  /** The request or command, as shown after `$`. */
  readonly command: string | undefined;
  /** Epoch milliseconds, if any evidence dates the step. */
  readonly at: number | undefined;
  readonly quoted: Account | undefined;
  readonly files: readonly RunFile[];
  /** The accounts behind `response` and `quoted`, one by one. A step that was tried again has several of a kind. */
  readonly fragments: readonly Fragment[];
  readonly quotes: readonly Quote[];
  /** The stored body, or one for each attempt or rival file. */
  readonly bodies: readonly Body[];
  /** Only a likeness ties the quotes to the files, so a difference between them proves nothing. */
  readonly inferred: boolean;
  /** What the proxy captured of it, and the answer that its own files give, whose place a capture takes in `response`. */
  readonly captures: readonly Capture[];
  readonly own: Exchange | undefined;
}

const dateOf = (account: Account | undefined): number | undefined =>
  account?.at ?? parseInstant(account?.headers.find(({ name }) => name === 'date')?.value);

/** Where a step's own files give the answer, quotes are compared with those, and those with the capture. */
function captured(step: Step, fragments: readonly Fragment[]): Step {
  const seen = fragments.filter(({ capture }) => capture);
  const captures = seen.flatMap(({ capture }) => capture ?? []);
  const joined = withCaptures(step, captures);
  const isTold = step.own?.status !== undefined;
  const body = step.bodies.some(({ text }) => text !== '') ? undefined : joined.response?.body;
  return {
    ...joined,
    captures,
    command: step.command ?? joined.response?.command,
    at: step.own?.at ?? captures[0]?.at,
    files: [...step.files, ...captures.flatMap(({ files }) => files)],
    fragments: isTold ? step.fragments : fragments,
    bodies: body ? [body] : step.bodies,
    inferred: step.inferred || seen.some((one) => !one.label && one.step && keyOfStep(one.step) !== keyOfStep(step)),
  };
}

function toStep({ step, quotes, fragments: all, inferred }: StepEvidence, plain: StoredStep | undefined): Step {
  const label = labelOf(step);
  const fragments = all.filter(({ capture }) => !capture);
  const files = [...new Set(fragments.map(({ file }) => file))];
  // The core's reading is kept unless other files add to it, so that the core audit and the full audit test the same
  // bytes.
  const isTraced =
    fragments.some(({ kind }) => kind === 'trace') && !files.some(({ path }) => purposeOf(path) === 'record');
  const isPlain = plain?.response && !isTraced && files.every((file) => plain.files.includes(file));
  const { exchanges, response, rivals, output } = isPlain ? plain : mergeFragments(fragments, label);
  const quoted = quotes.findLast(({ body }) => body) ?? quotes.at(-1);
  const told: Step = {
    number: step.number,
    name: step.name,
    label,
    command: quoted?.command ?? response?.command,
    at: dateOf(response) ?? dateOf(quoted),
    exchanges,
    response,
    rivals,
    output,
    quoted,
    files,
    fragments,
    quotes,
    bodies: bodiesOf(fragments),
    inferred,
    captures: [],
    own: response,
  };
  return fragments.length < all.length ? captured(told, all) : told;
}

/** Every step that the transcript quotes or a file records, and every exchange. `asked` are the steps that conditions name. */
export function readTraffic(
  transcript: Transcript | undefined,
  files: readonly RunFile[],
  asked: readonly string[] = [],
): Traffic<Step> & { readonly captures: Captures } {
  const plain = new Map(readPlainSteps(files).steps.map((step) => [keyOfStep(step), step]));
  const captures = readCaptures(files);
  const tied = [...tieCaptures([...plain.values()], captures.exchanges).values()];
  const stepOf = new Map(tied.flatMap(({ captures, ...step }) => captures.map((one) => [one, step] as const)));
  const seen = captures.exchanges.map(
    (capture): Fragment => ({
      ...capture,
      kind: 'capture',
      file: capture.files[0],
      step: stepOf.get(capture),
      capture,
    }),
  );
  const fragments = readAllFragments(
    files.filter(({ path }) => !isCapturePath(path)),
    asked,
  );
  const stored = labelsOf(fragments.flatMap(({ step }) => step ?? []));
  const steps = gatherSteps(transcript ? readQuotes(transcript, stored) : [], [
    ...fragments,
    ...seen.filter(({ step }) => step),
  ])
    .map((evidence) => toStep(evidence, plain.get(keyOfStep(evidence.step))))
    .sort(compareStepNames);
  const placed = new Set(steps.flatMap((step) => step.fragments));
  return {
    steps,
    exchanges: [
      ...steps.flatMap((step) => step.exchanges),
      ...fragments.filter((one) => !placed.has(one)),
      ...seen.filter(({ step }) => !step),
    ],
    captures,
  };
}
