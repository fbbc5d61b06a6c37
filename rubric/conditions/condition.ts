// The grammar of `pass_when`, `because` and `requires`. docs/conditions.md states it for users.
import { isJsonObject, type Json, parseJson, parsePointer, stringifyJson } from '../../schema/exact-json.ts';
import type { Condition as Written } from '../../schema/generated/condition.ts';
import { validate } from '../../schema/generated/validate-condition.js';
import { isRecord } from '../../schema/plain-data.ts';
import type { Place } from '../../schema/text.ts';
import { conform } from '../document/conform.ts';
import { type Document, exactJson, type Keys, valueAt } from '../document/document.ts';

const VALUE_TESTS = ['equals', 'not_equals', 'contains', 'exists'] as const;
const SHORTEST_QUOTE = 12;

export interface ValueTest {
  readonly test: (typeof VALUE_TESTS)[number];
  readonly operand: Json;
}

export interface Condition extends Pick<Written, 'url' | 'status' | 'quote' | 'path' | 'header'> {
  readonly step: string | undefined;
  /** Of the value at `path`, of `header`, or else of the whole body. */
  readonly tests: readonly ValueTest[];
  /** Such as `05-get /sandbox equals false`. It starts with the step or the URL. With no key of the grammar, it lists the others. */
  readonly text: string;
  readonly place: Place;
  /** Why it cannot be tested, whatever is stored. */
  readonly fault: string | undefined;
  /** Says which key is not of the grammar, or has no value. Format 1 ignores such keys. */
  readonly keyFault: string | undefined;
}

export const foldSpace = (text: string): string => text.replace(/\s+/g, ' ');

/** A test that holds where something is absent, and so also where nothing happened. */
export const isNegative = ({ test, operand }: ValueTest): boolean =>
  test === 'not_equals' || (test === 'exists' && operand === false);

export const isOnlyNegative = ({ status, quote, tests }: Condition): boolean =>
  status === undefined && quote === undefined && tests.every(isNegative);

function faultIn({ step, url, status, quote, path, header }: Written, tests: readonly ValueTest[]): string | undefined {
  const isVacuous = ({ test, operand }: ValueTest) =>
    test === 'exists'
      ? !path && header === undefined && operand === true
      : test === 'contains' && (operand === '' || (isJsonObject(operand) && operand.size === 0));
  if ((step === undefined) === (url === undefined)) return 'it needs either `step` or `url`';
  if (path !== undefined && header !== undefined) return 'it has both `path` and `header`';
  if (path !== undefined && !parsePointer(path)) return 'its path is not a JSON Pointer, such as /data/0/id';
  if (tests.length === 0 && (path || header !== undefined)) return `its \`${path ? 'path' : 'header'}\` has no test`;
  if (tests.length === 0 && status === undefined && quote === undefined) return 'it names no test';
  if (quote !== undefined && [...foldSpace(quote).trim()].length < SHORTEST_QUOTE)
    return `its quote has fewer than ${SHORTEST_QUOTE} characters: quote more, or use \`path\` and \`equals\``;
  return tests.some(isVacuous) ? 'any body would pass it' : undefined;
}

function describe({ step, url, status, quote, path, header }: Written, tests: readonly ValueTest[]): string {
  const words = tests.map(({ test, operand }) => {
    if (test === 'exists') return operand ? 'exists' : 'is absent';
    return `${test.replace('not_equals', 'differs from')} ${stringifyJson(operand)}`;
  });
  const subject = header === undefined ? path || (tests.length > 0 ? 'body' : '') : `header ${header}`;
  const clauses = [
    status !== undefined && `has status ${status}`,
    quote !== undefined && `says "${foldSpace(quote).trim()}"`,
    `${subject} ${words.join(' and ')}`.trim(),
  ];
  return `${step ?? url ?? ''} ${clauses.filter(Boolean).join(' and ')}`.trim();
}

function readCondition(document: Document, keys: Keys): Condition {
  const value = structuredClone(valueAt(document.value, keys));
  const within = (more: Keys) => [...keys, ...more];
  const alone: Document = {
    value,
    faults: [],
    place: (more) => document.place(within(more)),
    written: (more) => document.written(within(more)),
  };
  const { faults } = conform(alone, validate);
  const unknown = faults.filter(({ isUnknownKey }) => isUnknownKey).flatMap((fault) => fault.keys);
  const wrong = faults.find(({ isUnknownKey }) => !isUnknownKey);
  for (const key of isRecord(value) ? unknown : []) Reflect.deleteProperty(Object(value), key);
  const written = validate(value) ? value : {};
  const empty = Object.keys(Object(valueAt(document.value, keys))).find((key) => !Object.hasOwn(Object(value), key));
  const operands = VALUE_TESTS.filter((test) => written[test] !== undefined).map((test) => ({
    test,
    operand: parseJson(exactJson(alone, [test]) ?? '')?.value,
  }));
  const tests = operands.flatMap(({ test, operand }) => (operand === undefined ? [] : { test, operand }));
  return {
    ...written,
    step: written.step === undefined ? undefined : String(written.step),
    tests,
    text: describe(written, tests) || `{${unknown.join(', ')}}`,
    place: (wrong ?? faults[0])?.place ?? document.place(keys),
    fault:
      wrong?.message.replace('the top level', 'it') ??
      (tests.length < operands.length ? 'its value is not JSON' : faultIn(written, tests)),
    keyFault:
      unknown.length > 0 ? `it has the unknown key \`${unknown[0]}\`` : empty && `its \`${empty}\` has no value`,
  };
}

/** The conditions at `keys`: a list, or one alone. Plain text in their place is a remark, and gives no conditions. */
export function readConditions(document: Document | undefined, keys: Keys): Condition[] {
  const value = valueAt(document?.value, keys);
  if (document && isRecord(value)) return [readCondition(document, keys)];
  return document && Array.isArray(value) && value.some(isRecord)
    ? value.map((_, index) => readCondition(document, [...keys, index]))
    : [];
}
