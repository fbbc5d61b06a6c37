import type { Run } from '../evidence/run.ts';
import type { Fragment } from '../evidence/steps/accounts.ts';
import type { Step } from '../evidence/steps/steps.ts';
import { extensionsOf } from '../schema/step-name.ts';
import { nameOfRequest } from '../verifiers/core/steps/join.ts';
import { type ChangeCollector, changeOf, type StepTitle, union, whichRun } from './collector.ts';
import { type ComparedBody, contentDifferences, extentOf } from './contents.ts';
import { compareFiles } from './files.ts';
import { headerDifferences } from './headers.ts';
import { CURL_CHATTER } from './lines.ts';
import type { Sides } from './model.ts';
import { exitOf, pairSteps, type StepPair, statusOf } from './step-pairs.ts';

function compareOutcome(collector: ChangeCollector, { from, to }: Sides<Step>, { key, label }: StepTitle): void {
  const steps = [label];
  const [statusA, statusB, exitA, exitB] = [statusOf(from), statusOf(to), exitOf(from), exitOf(to)];
  const answered = statusA !== undefined && statusB !== undefined;
  if (answered && statusA !== statusB) collector.add({ ...changeOf('status', key, statusA, statusB), steps });
  else if (exitA !== undefined && exitB !== undefined) {
    if (exitA !== exitB) collector.add({ ...changeOf('status', `${key} exit`, exitA, exitB), steps });
  } else if (!answered && (statusA ?? exitA ?? statusB ?? exitB) !== undefined) {
    collector.skip(label, 'a status that only one run shows');
  }
  const [msA, msB] = [from, to].map(({ response, quoted }) => response?.durationMs ?? quoted?.durationMs);
  if (msA !== undefined && msB !== undefined && msA !== msB)
    collector.add({ ...changeOf('step', key, msA, msB), steps, rule: 'latency' });
}

function compareHeaders(collector: ChangeCollector, { from, to }: Sides<Step>, step: StepTitle): void {
  const [storedA, storedB] = [from.response?.headers ?? [], to.response?.headers ?? []];
  const selected = { from: storedA.length === 0, to: storedB.length === 0 };
  const headers = {
    from: selected.from ? (from.quoted?.headers ?? []) : storedA,
    to: selected.to ? (to.quoted?.headers ?? []) : storedB,
  };
  for (const found of headerDifferences(collector.comparer, headers, selected))
    collector.addDifference({ ...found, kind: 'header', step });
  if ((selected.from || selected.to) && headers.from.length + headers.to.length > 0)
    collector.skip(step.label, `headers beyond those quoted in ${whichRun(selected.from, selected.to)}`);
}

/** A body whose file is damaged or purged counts as absent. */
function storedContent({ response }: Step): ComparedBody | undefined {
  const body = response?.body;
  return body && (body.whole?.state ?? 'intact') === 'intact' ? { body, form: 'stored' } : undefined;
}

function quotedContent({ quoted, quotes }: Step): ComparedBody | undefined {
  const body = quoted?.body;
  const shown = quotes.flatMap(({ bodies }) => bodies).find((candidate) => candidate.body === body);
  return body && { body, form: shown && !shown.excerpt && !shown.inferred ? 'quote' : 'excerpt' };
}

/** Stored bodies where there are some. An excerpt is better compared with the other transcript's than with a file. */
function contentsOf({ from, to }: Sides<Step>): Sides<ComparedBody | undefined> {
  const quoted = { from: quotedContent(from), to: quotedContent(to) };
  const best = { from: storedContent(from) ?? quoted.from, to: storedContent(to) ?? quoted.to };
  const loose = best.from?.form === 'excerpt' || best.to?.form === 'excerpt';
  return loose && quoted.from && quoted.to ? quoted : best;
}

function compareBodies(collector: ChangeCollector, steps: Sides<Step>, step: StepTitle): void {
  const { from, to } = contentsOf(steps);
  if (!from || !to) {
    if (from || to) collector.skip(step.label, `no body in ${whichRun(!from, !to)}`);
    return;
  }
  const found = contentDifferences(collector.comparer, { from, to });
  for (const difference of found ?? []) collector.addDifference({ ...difference, step });
  const [cutA, cutB] = [extentOf(from) === 'elided', extentOf(to) === 'elided'];
  if (!found) collector.skip(step.label, 'a body that one run only quotes, in another form');
  else if (cutA || cutB) collector.skip(step.label, `parts left out of a quoted body in ${whichRun(cutA, cutB)}`);
}

/** A step's files of errors and of further output, by what follows the step's name. */
function sideFiles({ fragments, response, own }: Step): Map<string, Fragment> {
  const answer = own?.status === undefined ? response : own;
  const side = fragments.filter(
    ({ kind, file }) => (kind === 'trace' || kind === 'body') && file.path !== answer?.body?.place.file,
  );
  return new Map(side.map((fragment) => [`.${extensionsOf(fragment.file.path).join('.')}`, fragment]));
}

function compareSideFiles(collector: ChangeCollector, steps: Sides<Step>, step: StepTitle): void {
  const [a, b] = [sideFiles(steps.from), sideFiles(steps.to)];
  for (const suffix of union(a.keys(), b.keys())) {
    const [from, to] = [a.get(suffix), b.get(suffix)];
    const skip = from?.kind === 'trace' || to?.kind === 'trace' ? CURL_CHATTER : undefined;
    if (from && to) compareFiles(collector, { from: from.file, to: to.file }, suffix, step, skip);
    else if ((from ?? to)?.file.size) collector.skip(step.label + suffix, `no such file in ${whichRun(!from, !to)}`);
  }
}

/** Whether a run would show this step if it had made it: a bare transcript need not quote every step. */
const wouldShow = ({ steps }: Run, step: Step): boolean =>
  steps.some(({ files, quoted }) => (files.length > 0 && step.files.length > 0) || (quoted && step.quoted));

function compareStep(collector: ChangeCollector, runs: Sides<Run>, pair: StepPair): void {
  const { from, to, key, label } = pair;
  if (from && to) {
    for (const compare of [compareOutcome, compareHeaders, compareBodies, compareSideFiles])
      compare(collector, { from, to }, pair);
  } else if (from ? wouldShow(runs.to, from) : to && wouldShow(runs.from, to)) {
    collector.add({ ...changeOf('step', key, from?.label, to?.label), steps: [label] });
  } else {
    collector.skip(label, `steps that ${whichRun(!from, !to)} may have made, but keeps no such record of`);
  }
}

/** A step's captured requests besides its last, each as a step that is named for both. */
const furtherRequests = (step: Step): Step[] =>
  step.captures
    .filter(({ place }) => place !== step.response?.place)
    .map((response) => {
      const [suffix, command] = [` ${nameOfRequest(response)}`, `${response.method} ${response.url}`];
      const alone = { response, command, own: undefined, quoted: undefined, quotes: [], fragments: [] };
      return { ...step, ...alone, name: step.name + suffix, label: step.label + suffix };
    });

/** Returns the pairs, by which task conditions find each other. */
export function compareSteps(collector: ChangeCollector, runs: Sides<Run>): StepPair[] {
  const pairs = pairSteps(collector.comparer, { from: runs.from.steps, to: runs.to.steps });
  const [from = [], to = []] = [runs.from, runs.to].map(({ steps }) => steps.flatMap(furtherRequests));
  const bothCaptured = runs.from.captures.sessions.size > 0 && runs.to.captures.sessions.size > 0;
  const further = bothCaptured ? pairSteps(collector.comparer, { from, to }) : [];
  for (const pair of [...pairs, ...further]) compareStep(collector, runs, pair);
  return pairs;
}
