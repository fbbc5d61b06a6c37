// The times that a step's evidence carries, most of them from the server's clock.
import type { Claim } from '../../rubric/claim.ts';
import { formatPointer, isJsonObject } from '../../schema/exact-json.ts';
import { onceForEach } from '../../secrets/memo.ts';
import type { Account } from '../steps/accounts.ts';
import type { Step } from '../steps/steps.ts';
import { parseTime, SECOND } from './time.ts';

interface StepTime extends Claim<number> {
  readonly step: string;
  readonly source: 'date header' | 'request id';
  /** How long the answer may have lain in a cache, in milliseconds. */
  readonly age: number;
}

/** RFC 9562, section 5.7: the first 48 bits are epoch milliseconds. Those that start with 01 or 02 fall in 2004 to 2074. */
const UUID_V7 = /(?<![\da-f-])(0[12][\da-f]{6})-([\da-f]{4})-7[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}(?![\da-f])/i;
const REQUEST_ID = /(?:req(?:uest)?|correlation|trace)[-_]?id$/i;

/** A longer body is a page of data, and not worth parsing for an id. */
const LONGEST_BODY = 8192;

function timeOfId(id: string): number | undefined {
  const [, high, low] = UUID_V7.exec(id.slice(0, 200)) ?? [];
  return high ? Number.parseInt(high + low, 16) : undefined;
}

/** Only a member of the top level: one further down may belong to an earlier request that the body lists. */
function idsInBody({ body }: Account): Claim<string>[] {
  if (!body || (body.whole?.size ?? 0) > LONGEST_BODY || !UUID_V7.test(body.text ?? '')) return [];
  const { json } = body;
  return [...(isJsonObject(json) ? json : [])].flatMap(([key, value]) =>
    REQUEST_ID.test(key) && typeof value === 'string' ? [{ value, place: body.locate(formatPointer([key])) }] : [],
  );
}

function timesOf(step: string, exchange: Account): StepTime[] {
  const { headers } = exchange;
  // RFC 9111, section 5.1: a cache keeps the date of the answer that it stored, and says how long ago that was.
  const age = Number(/^\d{1,9}$/.exec(headers.find(({ name }) => name === 'age')?.value ?? '')?.[0] ?? 0) * SECOND;
  const dates = headers.filter(({ name }) => name === 'date');
  const ids = [...headers.filter(({ name }) => REQUEST_ID.test(name)), ...idsInBody(exchange)];
  const found = (source: StepTime['source'], at: number | undefined, { place }: Claim<string>): StepTime[] =>
    at === undefined ? [] : [{ step, source, value: at, place, age }];
  return [
    ...dates.flatMap((date) => found('date header', parseTime(date.value.slice(0, 200))?.ms, date)),
    ...ids.flatMap((id) => found('request id', timeOfId(id.value), id)),
  ];
}

/** Each time once, though it be both stored and quoted. */
export const stepTimes = onceForEach((steps: readonly Step[]): readonly StepTime[] => {
  const times = new Map<string, StepTime>();
  for (const { label, response, quoted } of steps) {
    for (const time of [response, quoted].flatMap((exchange) => (exchange ? timesOf(label, exchange) : []))) {
      const key = `${label} ${time.source} ${time.value}`;
      if (!times.has(key)) times.set(key, time);
    }
  }
  return [...times.values()];
});
