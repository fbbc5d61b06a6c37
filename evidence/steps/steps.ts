import type { Body } from '../../schema/body.ts';
import type { Exchange } from '../../schema/exchange.ts';
import { compareStepNames, foldStepName, labelOf, parseLabel, type StepName } from '../../schema/step-name.ts';
import type { RunFile } from '../run-file.ts';
import type { Transcript } from '../transcript/transcript.ts';
import { readAllCaptures } from './capture.ts';
import type { Capture, CaptureKind, Quote } from './exchange.ts';
import { parseInstant } from './line.ts';
import { bodiesOf, gatherSteps, type StepEvidence } from './pair.ts';
import { readQuotes } from './quotes.ts';

export type { Body } from '../../schema/body.ts';
export type { Exchange } from '../../schema/exchange.ts';

export interface Step extends StepName {
  /** Such as "05b-create-replay". */
  readonly label: string;
  /** The request or command, as shown after `$`. */
  readonly command: string | undefined;
  /** Epoch milliseconds, if any evidence dates the step. */
  readonly at: number | undefined;
  /** What the step's files hold, and what the transcript says. At least one is present. */
  readonly stored: Exchange | undefined;
  readonly quoted: Exchange | undefined;
  readonly files: readonly RunFile[];
  /** The accounts behind `stored` and `quoted`, one by one. A step that was tried again has several of a kind. */
  readonly captures: readonly Capture[];
  readonly quotes: readonly Quote[];
  /** The stored body, or one for each attempt or rival file. */
  readonly bodies: readonly Body[];
  /** Only a likeness ties the quotes to the files, so a difference between them proves nothing. */
  readonly inferred: boolean;
}

/** Whose word counts first. A step line is curl's own verdict, where a head may be a proxy's. */
const PRECEDENCE: readonly CaptureKind[] = ['step-line', 'headers', 'har', 'trace', 'body'];

/** One account from several files. Of several attempts, the last speaks. */
export function mergeCaptures(captures: readonly Capture[]): { stored: Exchange | undefined; bodies: Body[] } {
  const ranked = captures.toReversed().sort((a, b) => PRECEDENCE.indexOf(a.kind) - PRECEDENCE.indexOf(b.kind));
  const stating = (key: keyof Exchange) => ranked.find((capture) => capture[key] !== undefined);
  const bodies = bodiesOf(captures);
  const lead = stating('status') ?? ranked[0];
  const stored = lead && {
    status: lead.status,
    exit: stating('exit')?.exit,
    durationMs: stating('durationMs')?.durationMs,
    size: stating('size')?.size,
    at: stating('at')?.at,
    command: stating('command')?.command,
    headers: ranked.find(({ headers }) => headers.length > 0)?.headers ?? [],
    body: bodies.at(-1),
    place: lead.place,
  };
  return { stored, bodies };
}

const dateOf = (exchange: Exchange | undefined): number | undefined =>
  exchange?.at ?? parseInstant(exchange?.headers.find(({ name }) => name === 'date')?.value);

function toStep({ step, quotes, captures, inferred }: StepEvidence): Step {
  const { stored, bodies } = mergeCaptures(captures);
  const quoted = quotes.findLast(({ body }) => body) ?? quotes.at(-1);
  return {
    number: step.number,
    name: step.name,
    label: labelOf(step),
    command: quoted?.command ?? stored?.command,
    at: dateOf(stored) ?? dateOf(quoted),
    stored,
    quoted,
    files: [...new Set(captures.map(({ file }) => file))],
    captures,
    quotes,
    bodies,
    inferred,
  };
}

/** Every step that the transcript quotes or a file records, in the order of their numbers. */
export function readSteps(transcript: Transcript | undefined, files: readonly RunFile[]): Step[] {
  return gatherSteps(transcript ? readQuotes(transcript) : [], readAllCaptures(files))
    .map(toStep)
    .sort(compareStepNames);
}

/** Returns a search for the step that a label, a number or a bare name means. It finds none if several could be meant. */
export function stepFinder(steps: readonly Step[]): (label: string) => Step | undefined {
  const index = new Map<string, Step | undefined>();
  for (const step of steps) {
    const name = foldStepName(step.name);
    for (const key of [`${step.number}-${name}`, step.number, `-${name}`])
      index.set(key, index.has(key) ? undefined : step);
  }
  return (label) => {
    const { number = '', name = label } = parseLabel(label) ?? {};
    return name ? (index.get(`${number}-${foldStepName(name)}`) ?? index.get(`${number}-`)) : index.get(number);
  };
}
