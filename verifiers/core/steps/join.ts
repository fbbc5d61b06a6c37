// Assigns each capture to a step. The capture is then used in place of that step's own files.

import type { Exchange, StoredStep, Traffic } from '../../../schema/exchange.ts';
import { LIMITS } from '../../../schema/limits.ts';
import { compareStepNames, keyOfStep, labelOf, parseLabel, type StepName } from '../../../schema/step-name.ts';
import type { Capture } from './captures.ts';

interface CapturedStep extends StepName {
  readonly captures: Capture[];
}

/** What a step's times may leave out at either end, as when a client takes a while to start. */
const SLACK_MS = 1000;

/** The method and the last word of the path, as in `post-keys`. An id, which the next run would not share, is no word. */
export function nameOfRequest({ method, url }: Capture): string {
  const segments = url
    .replace(/[?#].*/s, '')
    .split('/')
    .slice(3);
  const word = segments.findLast((segment) => /^[a-z][a-z._-]{0,30}$/i.test(segment)) ?? '';
  return (
    `${method.slice(0, 20)}-${word}`
      .toLowerCase()
      .replace(/[^a-z]+/g, '-')
      .replace(/^-|-$/g, '') || 'request'
  );
}

/** Whether a step's own files show this very request: its URL at its time, or else its answer byte for byte. */
function shows(own: Exchange, { url, at = 0, status, body }: Capture): boolean {
  if (own.url === undefined || own.at === undefined) {
    return body?.sha256 !== undefined && own.body?.sha256 === body.sha256 && (own.status ?? status) === status;
  }
  const same = URL.canParse(own.url) && URL.canParse(url) && new URL(own.url).href === new URL(url).href;
  return same && own.at <= at && at <= own.at + (own.durationMs ?? 0) + SLACK_MS;
}

/**
 * A capture belongs to the step whose label it bears, else to the latest step with no labelled capture that shows it. Any
 * other is a step of its own, numbered in order after the highest step. Keyed by `keyOfStep`.
 */
export function tieCaptures(steps: readonly StoredStep[], captures: readonly Capture[]): Map<string, CapturedStep> {
  const labels = new Map(captures.map((capture) => [capture, parseLabel(capture.label ?? '')]));
  const named = [...labels.values()].filter((name) => name !== undefined);
  const labelled = new Set(named.map(keyOfStep));
  const open = steps.filter((step) => step.response && !labelled.has(keyOfStep(step))).slice(0, LIMITS.stepNumber);
  let last = [...steps, ...named].reduce(
    (highest, { number }) => Math.max(highest, Number.parseInt(number, 10) || 0),
    0,
  );
  const tied = new Map<string, CapturedStep>();
  for (const [capture, label] of labels) {
    const showing = label ? [] : open.filter(({ response }) => response && shows(response, capture));
    const shown = showing.find((step) => !tied.has(keyOfStep(step))) ?? showing.at(-1);
    const own = () =>
      ++last <= LIMITS.stepNumber ? { number: String(last).padStart(2, '0'), name: nameOfRequest(capture) } : undefined;
    const name = label ?? shown ?? own();
    if (!name) continue;
    const step = tied.get(keyOfStep(name)) ?? { number: name.number, name: name.name, captures: [] };
    tied.set(keyOfStep(name), step);
    step.captures.push(capture);
  }
  return tied;
}

/**
 * The last of a step's captures that has the status which its own files give, and their body too if one has. Nothing if
 * none has it: the answer then came through a tunnel, or from the proxy itself, or the files are false.
 */
export function finalCapture(own: Exchange | undefined, captures: readonly Capture[]): Capture | undefined {
  const alike = captures.filter(({ status }) => own?.status === undefined || status === own.status);
  return alike.findLast(({ body }) => body?.sha256 !== undefined && body.sha256 === own?.body?.sha256) ?? alike.at(-1);
}

/** A step whose exchanges are its captures. Its command and exit status still come from its own files. */
export function withCaptures<Step extends StoredStep>(step: Step, captures: readonly Capture[]): Step {
  if (captures.length === 0) return step;
  const { label, response: own } = step;
  const final = finalCapture(own, captures);
  const others = captures.filter((capture) => capture !== final).map((capture) => ({ ...capture, label }));
  if (!final) return { ...step, exchanges: [...others, ...step.exchanges.slice(-1)] };
  const response = { ...final, label, command: own?.command ?? `${final.method} ${final.url}`, exit: own?.exit };
  return { ...step, exchanges: [...others, response], response, rivals: [] };
}

/** The steps that files describe, with the captures of each, and the steps that only captures describe. */
export function joinCaptures({ steps: fromFiles }: Traffic, captures: readonly Capture[]): Traffic {
  const tied = tieCaptures(fromFiles, captures);
  const keys = new Set(fromFiles.map(keyOfStep));
  const onlyCaptured = [...tied.values()].filter((step) => !keys.has(keyOfStep(step)));
  const empty = { files: [], exchanges: [], response: undefined, rivals: [], output: undefined };
  const steps = [
    ...fromFiles,
    ...onlyCaptured.map(({ number, name }) => ({ number, name, label: labelOf({ number, name }), ...empty })),
  ]
    .map((step) => withCaptures<StoredStep>(step, tied.get(keyOfStep(step))?.captures ?? []))
    .sort(compareStepNames);
  const placed = new Set([...tied.values()].flatMap((step) => step.captures));
  return {
    steps,
    exchanges: [...steps.flatMap(({ exchanges }) => exchanges), ...captures.filter((one) => !placed.has(one))],
  };
}
