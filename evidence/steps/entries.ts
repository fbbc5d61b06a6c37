// Gives a step to each entry of a HAR file or an agent's log that does not say which step it is.

import { LIMITS } from '../../schema/limits.ts';
import { keyOfStep, type StepName } from '../../schema/step-name.ts';
import { append } from '../groups.ts';
import type { Fragment, Quote } from './accounts.ts';
import { methodIn } from './curl/command.ts';

export interface StepEvidence {
  step: StepName;
  readonly quotes: Quote[];
  readonly fragments: Fragment[];
  /** No label says that the quotes and the files belong together; only a likeness does. */
  inferred: boolean;
}

/** Past these, likeness says nothing, and trying every pair would be slow. */
const [MOST_ALIKE, MOST_ASKERS] = [16, 1000];
const LONGEST_NAME = 40;

const nameOf = (title = ''): string =>
  title
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .slice(0, LONGEST_NAME)
    .replace(/^-|-$/g, '') || 'call';

/**
 * The label that each entry printed or else its number, in order, after the highest that any file gives. The transcript
 * has no say, so a label means the same entry before and after the transcript is written.
 */
function nameEntries(fragments: readonly Fragment[]): Map<Fragment, StepName> {
  const numberOf = ({ step, ownName }: Fragment) => Number.parseInt((step ?? ownName)?.number || '0', 10);
  let last = fragments.reduce((highest, fragment) => Math.max(highest, numberOf(fragment)), 0);
  const names = new Map<Fragment, StepName>();
  for (const entry of fragments.filter(({ step }) => !step)) {
    if (entry.ownName) names.set(entry, entry.ownName);
    else if (++last <= LIMITS.stepNumber)
      names.set(entry, { number: String(last).padStart(2, '0'), name: nameOf(entry.title) });
  }
  return names;
}

/** The method and the path that a command asks for. The path may be only the end of the real one. */
export function requestOf(command = ''): { method: string; path: string } | undefined {
  const words = command.slice(0, 2000);
  const path = /(?:https?:\/\/[^\s/'"]+|^[A-Z]{3,7} )(\/[^\s'"#]*)/.exec(words)?.[1];
  return path === undefined ? undefined : { method: methodIn(words), path };
}

/** Gives each quoted step that lacks a body the entries that made its request: its own, if the counts agree, or else all. */
function pairByRequest(
  steps: readonly StepEvidence[],
  lacksBody: (step: StepEvidence) => boolean,
  free: Set<Fragment>,
): void {
  const entries = [...free].map((entry) => ({ entry, request: requestOf(entry.command) }));
  const askers = new Map<string, StepEvidence[]>();
  let previous: string | undefined;
  for (const step of steps.slice(0, MOST_ASKERS)) {
    const command = step.quotes[0]?.command;
    const request = requestOf(command);
    previous = request ? `${request.method} ${request.path}` : /^\(?same\b/i.test(command ?? '') ? previous : undefined;
    if (previous) append(askers, previous, step);
  }
  for (const [asked, rivals] of askers) {
    const [method, path = ''] = asked.split(' ');
    const fits = (made: string) => (path.includes('?') ? made : made.replace(/\?.*/, '')).endsWith(path);
    const made = entries.filter(({ request }) => request && request.method === method && fits(request.path));
    rivals.forEach((step, index) => {
      const own = made.length === rivals.length ? made.slice(index, index + 1) : made.slice(0, MOST_ALIKE);
      for (const { entry } of own) free.delete(entry);
      if (!lacksBody(step)) return;
      // What a command printed may have been filtered, or be of several requests.
      step.inferred ||= own.some(({ entry }) => made.length < rivals.length || !entry.url);
      for (const { entry } of own) step.fragments.push(entry);
    });
  }
}

/**
 * An entry goes to the quoted step that has its label, else to one that shows its request, unless that step has files of its
 * own. The rest are returned as further steps, where no other step has their number.
 */
export function placeEntries(
  steps: readonly StepEvidence[],
  fragments: readonly Fragment[],
  lacksBody: (step: StepEvidence) => boolean,
): StepEvidence[] {
  const free = new Set(fragments.filter(({ step }) => !step));
  if (free.size === 0) return [];
  const names = nameEntries(fragments);
  const open = new Map(steps.filter((step) => step.fragments.length === 0).map((step) => [keyOfStep(step.step), step]));
  const labelled = new Set<StepEvidence>();
  for (const [entry, name] of names) {
    const step = open.get(keyOfStep(name));
    if (!step) continue;
    step.fragments.push(entry);
    labelled.add(step);
    free.delete(entry);
  }
  pairByRequest(
    steps.filter((step) => !labelled.has(step)),
    lacksBody,
    free,
  );

  const taken = new Set(steps.map(({ step }) => step.number));
  const further = new Map<string, StepEvidence>();
  for (const [entry, step] of names) {
    if (!free.has(entry) || taken.has(step.number)) continue;
    const own = further.get(keyOfStep(step)) ?? { step, quotes: [], fragments: [], inferred: false };
    further.set(keyOfStep(step), own);
    own.fragments.push(entry);
  }
  return [...further.values()];
}
