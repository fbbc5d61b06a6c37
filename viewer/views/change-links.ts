// From a row of a comparison to the bytes that each run has for it.
import type { Change, Plain } from '../../diff/model.ts';
import { proofsOf } from '../../evidence/proof.ts';
import type { Run } from '../../evidence/run.ts';
import type { Step } from '../../evidence/steps/steps.ts';
import { Body, type Span } from '../../schema/body.ts';
import { atPointer, equalJson, membersAt, parseJson, parsePointer } from '../../schema/exact-json.ts';
import { foldStepName, parseLabel, stepFinder } from '../../schema/step-name.ts';
import { placeOf } from '../../schema/words.ts';
import { groundsOf } from '../../verifiers/core/grounds.ts';
import { type Content, html } from '../html.ts';
import { spanOfCitation } from './proof.ts';
import { hrefOf, type ShownRun } from './shown-run.ts';

type Spot = Partial<Span> | undefined;

/** Beyond this, finding a member for each of many rows would hold up the page. */
const MOST_SEARCHED = 1_000_000;

/** A change gives the second run's label, and the first may have numbered that step otherwise. */
function stepOf({ steps }: Run, label = ''): Step | undefined {
  const name = foldStepName(parseLabel(label)?.name ?? '');
  const namesakes = steps.filter((step) => name !== '' && foldStepName(step.name) === name);
  return namesakes.length === 1 ? namesakes[0] : stepFinder(steps)(label);
}

/** A list's item may have moved, and the pointer is the second run's. So the place must hold the very value. */
function memberOf(body: Body, pointer: string, value: Plain): Spot {
  const { text = '' } = body;
  if (text.length > MOST_SEARCHED) return undefined;
  const [held, wanted] = [atPointer(body.json, pointer), parseJson(JSON.stringify(value))?.value];
  if (held === undefined || wanted === undefined || !equalJson(held, wanted)) return undefined;
  let [start, end] = [0, text.length];
  for (const key of parsePointer(pointer) ?? []) {
    const member = membersAt(text.slice(start, end)).find(([name]) => String(name) === key);
    if (!member) return body.locate(pointer);
    [start, end] = [start + member[1], start + member[2]];
  }
  return body.spanOf(start, end);
}

function bodyOf(run: Run, { steps, file }: Change): Body | undefined {
  const step = steps && stepOf(run, steps[0]);
  if (file === undefined) return step?.response?.body ?? step?.quoted?.body;
  const whole = step ? step.files.find(({ path }) => path.endsWith(file)) : run.files.find(({ path }) => path === file);
  return whole && Body.ofFile(whole);
}

function inBody(run: Run, change: Change, side: 'from' | 'to'): Spot {
  const { pointer, line, how } = change;
  const body = bodyOf(run, change);
  if (!body) return undefined;
  const isLineOfThisRun = line !== undefined && (side === 'to' || how === 'removed');
  if (isLineOfThisRun) return { file: body.place.file, line: body.place.line + line - 1 };
  const value = change[side];
  const at = line !== undefined && typeof value === 'string' ? (body.text?.indexOf(value) ?? -1) : -1;
  const found = at >= 0 ? body.spanOf(at, at) : pointer !== undefined && memberOf(body, pointer, value);
  return found || (body.whole ? { file: body.place.file } : body.place);
}

function spotOf(run: Run, change: Change, side: 'from' | 'to'): Spot {
  const { kind, subject, steps } = change;
  const step = steps && stepOf(run, steps[0]);
  switch (kind) {
    case 'rung':
    case 'bonus':
    case 'finding': {
      const cited = proofsOf(run)
        .of(kind, subject)
        .find(({ cited }) => cited)?.cited;
      return cited ? spanOfCitation(run, cited) : run.assessment.locate(kind, subject);
    }
    case 'task': {
      const test = subject.slice(subject.indexOf(' '));
      const [tested, ...alike] = groundsOf(run).passWhen.filter(({ text }) => text.endsWith(test));
      return alike.length === 0 && tested?.cited ? spanOfCitation(run, tested.cited) : tested?.place;
    }
    case 'step':
    case 'status':
      return (step?.response ?? step?.quoted)?.place;
    case 'header': {
      const headers = [...(step?.response?.headers ?? []), ...(step?.quoted?.headers ?? [])];
      return (headers.find(({ name }) => name === subject) ?? step?.response ?? step?.quoted)?.place;
    }
    case 'body':
      return inBody(run, change, side);
    case 'egress':
      return run.egress.connections.find(({ host }) => run.scrub(host) === subject)?.place;
    default:
      return undefined;
  }
}

/** A link for each run that has something to show. A point leads to the bytes that it cites, or else to its claim. */
export function evidenceLinks(shownRuns: readonly ShownRun[], change: Change | undefined): Content {
  const links = shownRuns.map((shownRun) => {
    const [side, letter, lacks] =
      shownRun.index === 0 ? (['from', 'A', 'added'] as const) : (['to', 'B', 'removed'] as const);
    const spot = shownRun.live && change && change.how !== lacks ? spotOf(shownRun.run, change, side) : undefined;
    const href = hrefOf(shownRun, spot);
    return spot && href && html`<a href="${href}">${letter}: ${shownRun.run.scrub(placeOf(spot) ?? '')}</a>`;
  });
  return links.some(Boolean) && html`<div class="evidence">${links}</div>`;
}
