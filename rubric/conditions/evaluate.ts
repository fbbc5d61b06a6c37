// Tests conditions on stored responses alone. A request, the transcript and the entry are claims, and never sources.

import type { Body, Span } from '../../schema/body.ts';
import { parseJson, stringifyJson } from '../../schema/exact-json.ts';
import type { Exchange, Traffic } from '../../schema/exchange.ts';
import type { StoredFile } from '../../schema/sealed-run.ts';
import { extensionsOf, stepFinder } from '../../schema/step-name.ts';
import { listOf } from '../../schema/words.ts';
import { passes, type Readable, testQuote, testValue } from './body.ts';
import { type Condition, isNegative, type ValueTest } from './condition.ts';
import { cite, decided, firstOf, type Outcome, unchecked } from './outcome.ts';
import { maskedIn, overlap, type Range } from './reading.ts';
import { matchesUrl } from './url.ts';

/** Opens the reason why a condition was not tested, if the evidence is there and the core does not read it. */
export const BEYOND_THE_CORE = 'only the full audit can read';

interface Evidence extends Traffic {
  readonly format: number;
  readonly files: readonly StoredFile[];
  /** Some files were not read, and might hold exchanges that are not among these. */
  readonly partial: boolean;
  /** The proxy wrote records that are not at hand. */
  readonly lacksCaptures: boolean;
}

export interface Evaluated extends Outcome {
  readonly condition: Condition;
  /** The exchanges that it picked, and of those the ones that passed all its tests. */
  readonly read: readonly Exchange[];
  readonly passed: readonly Exchange[];
}

/** The HTTP status or, for a command, its exit status. */
const statusOf = ({ status, exit }: Exchange): number | undefined => status ?? exit;

function testHeader(exchange: Exchange, name: string, test: ValueTest, masks: readonly Span[]): Outcome {
  if (exchange.headers.length === 0) return unchecked('no stored file holds its headers');
  const headers = exchange.headers.filter((header) => header.name === name.toLowerCase());
  const [first] = headers;
  if (!first) return decided(test.test === 'exists' && isNegative(test), 'absent');
  const value = headers.map((header) => header.value).join(', ');
  const line = `${first.name}: ${value}`;
  const decide = (holds: boolean) =>
    decided(holds, JSON.stringify(value), cite(first.place, line, line.length - value.length, line.length));
  if (test.test === 'exists') return decide(test.operand === true);
  if (headers.some(({ place }) => masks.some((mask) => overlap(mask, place))))
    return unchecked(`the value is masked in ${first.place.file}`);
  // A header is text, so `equals: 60` is met by "60".
  if (typeof test.operand === 'string') return decide(passes(value, test));
  return decide(
    test.test === 'contains'
      ? passes(value, { ...test, operand: stringifyJson(test.operand) })
      : passes(parseJson(value)?.value ?? value, test),
  );
}

/** Returns the test of conditions on one run's evidence. */
export function evaluator(evidence: Evidence): (condition: Condition) => Evaluated {
  const { steps, exchanges, files, format, partial, lacksCaptures } = evidence;
  const find = stepFinder(steps);
  const masks = files.flatMap(({ path, masks }) =>
    masks.flatMap(({ member, offset, length }): Span[] => (member ? [] : [{ file: path, line: 0, offset, length }])),
  );
  const masksOf = ({ substituted = [] }: Exchange) => (substituted.length > 0 ? [...masks, ...substituted] : masks);
  const readables = new Map<Body, Readable>();

  function withBody(exchange: Exchange, test: (readable: Readable) => Outcome): Outcome {
    const { body, headers } = exchange;
    if (!body) return unchecked(`no stored file holds the body of ${exchange.label ?? exchange.url}`);
    const { text } = body;
    if (text === undefined) return unchecked(`${body.place.file} is not text, or is too large to read`);
    const type = headers.find(({ name }) => name === 'content-type')?.value;
    const isHtml =
      type === undefined
        ? extensionsOf(body.place.file).some((extension) => /^x?html?$/.test(extension))
        : /^\s*(?:text\/html|application\/xhtml)/i.test(type);
    // Format 1 recognises a mask by its text, so one that the operator wrote by hand counts too.
    const looks = () =>
      Array.from(
        format === 1 ? text.matchAll(/…?\[redacted\]/g) : [],
        ({ 0: mask, index }): Range => [index, index + mask.length],
      );
    const readable = readables.get(body) ?? {
      body,
      text,
      isHtml,
      masked: [...maskedIn(body, masksOf(exchange)), ...looks()].sort(([a], [b]) => a - b),
    };
    readables.set(body, readable);
    return test(readable);
  }

  /**
   * One outcome for each test. The status comes first and the quote last, because the last outcome is the one that is
   * cited.
   */
  function testsOf({ status, quote, path = '', header, tests }: Condition, exchange: Exchange) {
    const stored = statusOf(exchange);
    const ofStatus = () =>
      stored === undefined
        ? unchecked(`no stored file gives the status of ${exchange.label ?? exchange.url}`)
        : decided(stored === status, String(stored), cite(exchange.place, `status ${stored}`, 7, 99));
    const ofValue = (test: ValueTest) =>
      header === undefined
        ? withBody(exchange, (readable) => testValue(readable, path, test, format))
        : testHeader(exchange, header, test, masksOf(exchange));
    return [
      ...(status === undefined ? [] : [{ ...ofStatus(), negative: false }]),
      ...tests.map((test) => ({ ...ofValue(test), negative: isNegative(test) })),
      ...(quote === undefined
        ? []
        : [{ ...withBody(exchange, (readable) => testQuote(readable, quote)), negative: false }]),
    ];
  }
  const ofAll = (outcomes: readonly Outcome[]): Outcome =>
    firstOf(outcomes, 'false', 'unchecked') ?? outcomes.at(-1) ?? unchecked('it names no test');

  function byStep(condition: Condition, label: string): Omit<Evaluated, 'condition'> {
    const step = find(label);
    if (!step?.response) {
      const why = partial && step ? `${BEYOND_THE_CORE} the files of ${step.label}` : `no stored file is step ${label}`;
      return { ...unchecked(why), read: [], passed: [] };
    }
    const read = [step.response, ...step.rivals];
    const [first = unchecked(''), ...others] = read.map((exchange) => ofAll(testsOf(condition, exchange)));
    const outcome = others.every(({ result }) => result === first.result)
      ? first
      : unchecked("the step's files disagree on it");
    return { ...outcome, read, passed: outcome.result === 'true' ? read : [] };
  }

  function byUrl(condition: Condition, pattern: string): Omit<Evaluated, 'condition'> {
    const read = exchanges.filter(({ url }) => matchesUrl(pattern, url));
    const tested = read.map((exchange) => testsOf(condition, exchange));
    const each = tested.map(ofAll);
    const negatives = tested.flat().filter(({ negative }) => negative);
    const best = firstOf(each, 'true', 'unchecked', 'false') ?? unchecked(`no stored exchange has the URL ${pattern}`);
    // A step without its `.step` record has no URL. Deleting that record must not hide the step from a negative test.
    const unplaced = steps.filter(({ response }) => response?.status !== undefined && response.url === undefined);
    const isShort = negatives.length > 0 && unplaced.length > 0 && read.some(({ origin }) => origin === 'step-files');
    const doubt =
      (isShort &&
        `no file gives the URL of ${listOf(
          unplaced.map(({ label }) => label),
          3,
        )}`) ||
      (partial && (negatives.length > 0 || best.result === 'false') && `${BEYOND_THE_CORE} every exchange`);
    const outcome =
      firstOf(negatives, 'false') ??
      (doubt ? unchecked(doubt) : best.result === 'true' ? (firstOf(negatives, 'unchecked') ?? best) : best);
    return { ...outcome, read, passed: read.filter((_, index) => each[index]?.result === 'true') };
  }

  return (condition) => {
    const { step, url = '', keyFault } = condition;
    const untested = (why: string) => ({ condition, ...unchecked(why), read: [], passed: [] });
    const fault = (format > 1 && keyFault) || condition.fault;
    if (fault) return untested(fault);
    const tested = step === undefined ? byUrl(condition, url) : byStep(condition, step);
    // A lost record may have held a step's last answer, or the one exchange that would fail a negative test.
    const isShort = lacksCaptures && (step === undefined || tested.read.some(({ origin }) => origin === 'capture'));
    return isShort ? untested("some of the proxy's records are missing") : { condition, ...tested };
  };
}
