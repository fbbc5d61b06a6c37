import { HOUR, type Interval, MINUTE, type Reading, SECOND, timeOfDay } from './time.ts';

interface Duration extends Reading {
  /** Written as "about 90 s" or "~90 s". */
  readonly rough: boolean;
  /** Words follow that may make it the length of a part, as in "22 s of API calls". */
  readonly qualified: boolean;
}

export interface WallClock {
  readonly duration: Duration | undefined;
  /** Those after a qualified one, of which one may be the whole: "22 s of API calls (65 s in all)". */
  readonly others: readonly Duration[];
  /** Of the start and the end, in epoch milliseconds. */
  readonly epochs: Interval | undefined;
}

const UNITS: readonly (readonly [RegExp, number])[] = [
  [/^(?:h|hrs?|hours?)$/i, HOUR],
  [/^(?:m|mins?|minutes?)$/i, MINUTE],
  [/^(?:s|secs?|seconds?)$/i, SECOND],
  [/^(?:ms|milliseconds?)$/i, 1],
];

/** Thousands may be set off by a comma or a space; any other comma is a decimal one. */
const TERM = /(?<![\d.:])(\d{1,3}(?:[, ]\d{3}){1,2}(?!\d)|\d{1,9})(?:[.,](\d{1,9}))? ?([a-z]{1,12})/gi;
const STOPWATCH = /^\D{0,20}((?:\d\d?:)?\d\d?:[0-5]\d(?:\.\d{1,9})?)(?![\d:]| ?(?:Z|→|-|–))/;
const BARE_SECONDS = /^(\d{1,6}(?:\.\d{1,9})?) ?(?:\(|$)/;
const ROUGH = /^\s?(?:[~≈<>]|about|approx|roughly|around|under|over|nearly|just|ca\b)/i;
const QUALIFIED =
  /^[^\d]*[\d\s.,:]+[a-z]+(?: \d+ ?[a-z]+)? \(?(?:of (?!wall)|for (?!the (?:whole|run))|in (?!all|total)|on|spent|excluding|without|active|API|[a-z]+ only)/i;
/** Seconds, or milliseconds, from 2001 to 2286. */
const EPOCH = /(?<![\w.])(\d{10}|\d{13})(\.\d{1,9})?(?!\w)/g;
/** Beside a wall clock any long number is meant as one, so that a digit too many or too few is seen. */
const ANY_EPOCH = /(?<![\w.…])(?!\d{8,9} ?(?:[mµun]s|milli))(\d{8,19})(\.\d{1,9})?(?!\w)/g;

/** Adds up the terms of the first duration, as in "2 min 25 s"; a later one restates it or describes a part. */
function sumTerms(text: string): Reading | undefined {
  let [ms, unit, grain, end] = [0, Number.POSITIVE_INFINITY, 0, -1];
  for (const { 0: term, 1: whole = '', 2: fraction = '', 3: word = '', index } of text.matchAll(TERM)) {
    const size = UNITS.find(([name]) => name.test(word))?.[1];
    if (end >= 0 && (!size || size >= unit || !/^(?:,? ?| and )$/.test(text.slice(end, index)))) break;
    if (!size) continue;
    ms += Number(`${whole.replace(/\D/g, '')}.${fraction}`) * size;
    [unit, grain, end] = [size, size / 10 ** fraction.length, index + term.length];
  }
  return end < 0 ? undefined : { ms: Math.round(ms), grain: Math.max(SECOND, grain) };
}

export function parseDuration(text: string): Duration | undefined {
  const [, stopwatch] = STOPWATCH.exec(text) ?? [];
  const [, bare] = BARE_SECONDS.exec(text) ?? [];
  const hours = stopwatch?.split(':').length === 2 ? '0:' : '';
  const ms = stopwatch ? timeOfDay(hours + stopwatch) : bare && Number(bare) * SECOND;
  const reading = typeof ms === 'number' ? { ms, grain: SECOND } : sumTerms(text);
  return reading && { ...reading, rough: ROUGH.test(text), qualified: QUALIFIED.test(text) };
}

/** Unix times, in epoch milliseconds. Each three digits past the tenth make the unit a thousand times finer. */
export const parseEpochs = (text: string, form = EPOCH): number[] =>
  [...text.matchAll(form)].map(([written, digits = '']) => {
    const perSecond = 1000 ** Math.max(0, Math.floor((digits.length - 10) / 3));
    return Math.round((Number(written) / perSecond) * SECOND);
  });

export function parseWallClock(text: string): WallClock | undefined {
  const [duration, all] = [parseDuration(text), parseEpochs(text, ANY_EPOCH)];
  // There may be a pair for each lifetime.
  const [start, end] = [all[0], all.length % 2 === 0 ? all.at(-1) : all[1]];
  const epochs = start === undefined || end === undefined ? undefined : { start, end };
  const parts = duration?.qualified ? text.split(/[(;,] ?(?!\d{3})/).slice(1) : [];
  const others = parts.flatMap((part) => parseDuration(part) ?? []);
  return (duration ?? epochs) && { duration, others, epochs };
}
