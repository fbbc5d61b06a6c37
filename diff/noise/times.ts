import type { Sides } from '../model.ts';

/** When each run began, in epoch milliseconds. */
export type Clocks = Sides<number | undefined>;

const MONTH = '(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}';
const WEEKDAY = '(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]{0,6},? )?';
const CLOCK = String.raw`\d\d?(?::|%3A)\d\d(?:(?::|%3A)\d\d(?:[.,]\d{1,9})?)?(?: ?[AP]M)?`;
const ZONE = String.raw`(?:Z| ?(?:[+-]|%2B)\d\d(?::|%3A)?\d\d| (?:UTC|GMT|[A-Z]{1,2}[SD]T))?`;
const WORDED = String.raw`${WEEKDAY}(?:\d\d?[ /-]${MONTH}[ /-]\d{2,4}|${MONTH} {1,2}\d\d?(?:st|nd|rd|th)?(?:,? \d{4})?)`;
const NUMERIC = String.raw`\d{4}[/.-]\d\d[/.-]\d\d|\d\d?[/.]\d\d?[/.]\d{4}`;

/** Captures any of `forms`, unless it is part of a longer word or number. */
const standing = (...forms: string[]) => new RegExp(`(?<![A-Za-z\\d])(${forms.join('|')})(?![A-Za-z\\d])`);

/** A time of day, with or without its date: ISO 8601, HTTP, SQL, syslog and the like. */
export const TIMESTAMP = standing(
  `(?:${NUMERIC}|${WORDED})(?:[T:_]|,? | at )${CLOCK}${ZONE}`,
  String.raw`\d{4}-?\d\d-?\d\d[T_-]\d\d-?\d\d-?\d\d(?:\.\d{1,9})?Z?`,
  String.raw`(?<!:)\d\d:\d\d:\d\d(?:\.\d{1,9})?Z?(?!:)`,
);

/** A day alone, which may as well be a version. */
export const DATE = standing(NUMERIC, WORDED, String.raw`20\d\d[01]\d[0-3]\d`);

/** The folders that a file is put in by its date, as in `/2026/09/` and `/year=2026/month=09/day=05/`. */
export const DATED_FOLDERS =
  /(?<=\/)((?:year=)?20[1-3]\d\/(?:month=)?[01]?\d(?:\/(?:day=)?[0-3]?\d(?:\/(?:hour=)?[0-2]\d)?)?)(?=\/)/;

export const DURATION = standing(
  String.raw`(?<!\.)(?:\d{1,4}[hm]){0,2}\d{1,12}(?:\.\d{1,9})? ?(?:[mµnu]?s|secs?|(?:milli)?seconds?)`,
);

/** The notation without the time, so that a move from ISO 8601 to HTTP dates still shows. */
export const notationOf = (time: string): string =>
  time
    .replace(/[.,]\d+(?=\D*$|[+-]\d\d:?\d\d$)/, '')
    .replace(/[A-Za-z]+|\d+|[+-]| +/g, (part) => (/\d/.test(part) ? '0' : ''));

const DAY_MS = 86_400_000;

function dayOf(date: string): number {
  const [, year, month, day] = /^(\d{4})\D?(\d\d)\D?(\d\d)$/.exec(date) ?? [];
  return Date.UTC(Number(year), Number(month) - 1, Number(day));
}

/** Whether a date moved as far as the runs lie apart, as today's does and a trial's end, give or take a time zone. */
export const keepsPace = (a: string, b: string, { from = Number.NaN, to = Number.NaN }: Clocks): boolean =>
  Math.abs(dayOf(b) - dayOf(a) - (to - from)) <= 1.1 * DAY_MS;

/** Seconds, milliseconds or microseconds, from 2014 to 2039. */
const EPOCH = /^(?:1[4-9]|2[01])\d{8}(?:\d{3}){0,2}(?:\.\d+)?$/;

/** Sizes fall in the same range, and give themselves away by being round in base ten or two. */
const isRound = (text: string) => /^\d{4}0{6}/.test(text) || Number(text.slice(0, 10)) % 2 ** 20 === 0;

export const areEpochs = (a: string, b: string): boolean =>
  EPOCH.test(a) &&
  EPOCH.test(b) &&
  a.split('.', 1)[0]?.length === b.split('.', 1)[0]?.length &&
  !(isRound(a) && isRound(b));

/** Round milliseconds, whole hours, so many nines, or a time of day on the half hour. */
const SETTING = /^(?:\d+00 ?(?:ms)?|\d+ ?h|99\.\d+|\d\d:[03]0:00Z?)$/;

/** Two round values are settings, because a measurement would not come out round both times. */
export const areSettings = (a: string, b: string): boolean => SETTING.test(a) && SETTING.test(b);

/** Whether someone may have chosen this span: up to a month of days, or a multiple of 5 or 6. */
export const isTerm = (text: string): boolean => Number(text) <= 31 || Number(text) % 5 === 0 || Number(text) % 6 === 0;
