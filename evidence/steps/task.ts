// Evaluates the entry's `pass_when` again, on stored files alone: a quote is the claim under test, not evidence for it.

import type { Condition, EntryFile } from '../../rubric/entry.ts';
import type { Body } from '../../schema/body.ts';
import {
  atPointer,
  equalJson,
  isJsonArray,
  isJsonObject,
  type Json,
  parseJson,
  parsePointer,
  stringifyJson,
} from '../../schema/exact-json.ts';
import { stepFinder } from '../../schema/step-name.ts';
import type { Place } from '../../schema/text.ts';
import { excerpt } from '../../schema/words.ts';
import { whyUnread } from '../quotes/judge.ts';
import type { Run } from '../run.ts';
import { hasMask, unmaskedParts } from './match.ts';
import type { Step } from './steps.ts';

export interface ConditionResult {
  /** Such as `05-get /sandbox equals false`. */
  readonly text: string;
  /** As the entry names it. */
  readonly step: string;
  readonly result: 'true' | 'false' | 'unchecked';
  /** What the stored file holds instead or as well, or why the condition is unchecked. */
  readonly found: string;
  /** In the entry. */
  readonly place: Place;
}

type Outcome = Pick<ConditionResult, 'result' | 'found'>;

const BODY_TESTS = ['equals', 'not_equals', 'contains', 'exists'] as const;
type BodyTest = (typeof BODY_TESTS)[number];

const unchecked = (found: string): Outcome => ({ result: 'unchecked', found });
const decided = (holds: boolean, found: string): Outcome => ({ result: holds ? 'true' : 'false', found });

/** A string contains a string, a list contains an item, and an object contains a key or some members. */
function contains(whole: Json, part: Json): boolean {
  if (typeof whole === 'string') return typeof part === 'string' && whole.includes(part);
  if (isJsonArray(whole)) {
    return whole.some((item) => (isJsonObject(part) ? contains(item, part) : equalJson(item, part)));
  }
  if (!isJsonObject(whole)) return false;
  if (typeof part === 'string') return whole.has(part);
  return isJsonObject(part) && [...part].every(([key, member]) => equalJson(whole.get(key), member));
}

/** Whether the test holds of a value that has masks in it, if what is left of the value settles that. */
function despiteMasks(value: Json, test: BodyTest, operand: Json): boolean | undefined {
  if (test === 'contains') {
    const parts = typeof value === 'string' ? unmaskedParts(value) : [value];
    return (!hasMask(stringifyJson(operand)) && parts.some((part) => contains(part, operand))) || undefined;
  }
  // A mask stands for some text or digits, so what it hides is not empty, null or a boolean.
  const start = typeof value === 'string' ? (unmaskedParts(value)[0] ?? '') : '';
  const differs =
    typeof operand === 'string'
      ? operand === '' || !operand.startsWith(start)
      : operand === null || typeof operand === 'boolean';
  return differs ? test === 'not_equals' : undefined;
}

function testBody(body: Body, path: string, test: BodyTest, operand: Json): Outcome {
  const { text, json, documents } = body;
  const { file } = body.place;
  if (text === undefined) return unchecked(whyUnread(body));
  const [repeated] = documents.flatMap(({ duplicates }) => duplicates);
  if (repeated !== undefined) return unchecked(`${file} repeats the key at ${repeated}`);
  const asText = path === '' && typeof operand === 'string' && (test === 'contains' || json === undefined);
  if (!asText && json === undefined && (documents.length > 1 || test === 'exists' || /^\s*[{[]/.test(text))) {
    return unchecked(`${file} is not one JSON value`);
  }

  const value = asText ? text.trim() : atPointer(json, path);
  if (value === undefined) return decided(test === 'exists' && operand === false, 'absent');
  const found = stringifyJson(value);
  // That a member exists is plain whatever it holds.
  if (test === 'exists') return decided(operand === true, found);
  if (hasMask(found)) {
    const holds = despiteMasks(value, test, operand);
    return holds === undefined ? unchecked(`the value is masked in ${file}`) : decided(holds, found);
  }
  return decided(
    test === 'contains' ? contains(value, operand) : equalJson(value, operand) === (test === 'equals'),
    found,
  );
}

/** Stored files that tell of several attempts decide a test only if they agree. */
function ofAll(outcomes: readonly Outcome[], missing: string): Outcome {
  const [first = unchecked(missing)] = outcomes;
  return outcomes.every(({ result }) => result === first.result) ? first : unchecked("the step's files disagree on it");
}

function testStatus({ fragments, response, label }: Step, expected: number): Outcome {
  const key = response?.status === undefined ? 'exit' : 'status';
  const statuses = fragments
    .filter(({ maybeProxy }) => !maybeProxy || response?.status !== 0)
    .flatMap((one) => one[key] ?? []);
  return ofAll(
    statuses.map((status) => decided(status === expected, String(status))),
    `no stored file gives the status of ${label}`,
  );
}

/** A test that any body would pass. */
const isVacuous = (path: string, test: BodyTest, operand: Json): boolean =>
  test === 'exists'
    ? path === '' && operand === true
    : test === 'contains' && (operand === '' || (isJsonObject(operand) && operand.size === 0));

function evaluate(entry: EntryFile, condition: Condition, index: number, step: Step | undefined): ConditionResult {
  const { path = '', status } = condition;
  const tests = BODY_TESTS.filter((test) => condition[test] !== undefined).map((test) => {
    const written = entry.exactJson('pass_when', index, test) ?? JSON.stringify(condition[test]);
    return { test, written, operand: parseJson(written)?.value };
  });
  const words = tests.map(({ test, written }) =>
    test === 'exists'
      ? written === 'true'
        ? 'exists'
        : 'is absent'
      : `${test.replace('not_equals', 'differs from')} ${written}`,
  );
  const clauses = [
    ...(status === undefined ? [] : [`has status ${status}`]),
    ...(tests.length > 0 || path ? [`${path || 'body'} ${words.join(' and ')}`.trim()] : []),
  ];

  const outcomesOf = (): Outcome[] => {
    if (!step?.response) return [unchecked(`no stored file is step ${condition.step}`)];
    if (!parsePointer(path)) return [unchecked('its path is no JSON Pointer, such as /data/0/id')];
    const ofBody = tests.map(({ test, operand }) => {
      if (operand === undefined) return unchecked('its value is not JSON');
      if (isVacuous(path, test, operand)) return unchecked('any body would pass it');
      const outcomes = step.bodies.map((body) => testBody(body, path, test, operand));
      return ofAll(outcomes, `no stored file holds the body of ${step.label}`);
    });
    return status === undefined ? ofBody : [testStatus(step, status), ...ofBody];
  };
  const outcomes = outcomesOf();
  const worst = outcomes.find(({ result }) => result === 'false') ?? outcomes.find(({ result }) => result !== 'true');
  return {
    text: `${condition.step} ${clauses.join(' and ')}`.trim(),
    step: String(condition.step),
    ...(worst ?? outcomes.at(-1) ?? unchecked('it names no test')),
    place: entry.place('pass_when', index),
  };
}

/** One result for each condition, in the entry's order. */
export function evaluateTask({ entry, steps, scrub }: Pick<Run, 'entry' | 'steps' | 'scrub'>): ConditionResult[] {
  const find = stepFinder(steps);
  if (!entry?.value.pass_when) return [];
  return entry.value.pass_when.map((condition, index) => {
    const result = evaluate(entry, condition, index, find(String(condition.step)));
    return {
      ...result,
      text: excerpt(scrub(result.text), 200),
      found: excerpt(scrub(result.found.slice(0, 4096)), 120),
    };
  });
}
