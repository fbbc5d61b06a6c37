// Times as people and programs write them. `Date.parse` is not used: it guesses, and takes a missing zone from the machine.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** From one instant to another, in epoch milliseconds. */
export interface Interval {
  readonly start: number;
  readonly end: number;
}

/** A time or a duration, and how finely it was written. */
export interface Reading {
  readonly ms: number;
  /** The unit of its last digit, and never under a second. */
  readonly grain: number;
}

export interface Time extends Reading {
  /** East of UTC. If it names no zone, `ms` takes it for UTC. */
  readonly offset: number | undefined;
  /** False of a bare time of day. */
  readonly dated: boolean;
}

/** Sources of patterns, with no group that captures. */
export const MONTH = 'jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec';
export const TIME = String.raw`\d\d:\d\d:\d\d(?:[.,]\d{1,9})?`;

const MONTHS = MONTH.split('|');
const YEAR_FIRST = /(?<!\d)(?<year>\d{4})[-/.](?<month>\d\d?)[-/.](?<day>\d\d?)(?!\d)/;
const DAY_FIRST = new RegExp(
  String.raw`(?<!\d)(?<day>\d\d?)(?:st|nd|rd|th)?[ -](?<month>${MONTH})[a-z]{0,6}[.,]?[ -](?<year>\d{4})`,
  'i',
);
const MONTH_FIRST = new RegExp(
  String.raw`\b(?<month>${MONTH})[a-z]{0,6}\.? {1,2}(?<day>\d\d?)(?:st|nd|rd|th)?,? (?:${TIME} (?:\w{1,5} )?)?(?<year>\d{4})`,
  'i',
);
const DATES = [YEAR_FIRST, DAY_FIRST, MONTH_FIRST];
const CLOCK =
  /(?<![\d:])((?:[01]?\d|2[0-3]):[0-5]\d(:[0-6]\d(?:[.,]\d{1,9})?)?)(?![\d:])(?: ?([ap])\.?m\b\.?)?(?: ?\(?((?:UTC|GMT) ?[+−-]\d\d?(?::?\d\d)?|[+−-](?:0\d|1[0-4])(?::?[0-5]\d)?(?![\d:])|Z\b|UTC|GMT))?/i;

export const monthIndex = (name: string): number => MONTHS.indexOf(name.toLowerCase());

/** Milliseconds since midnight of `13:12`, `13:12:18` or `13:12:18.495`. */
export function timeOfDay(text: string): number {
  const [hours = '', minutes = '', seconds = '0', fraction = ''] = text.split(/[:.,]/);
  const ms = Number(fraction.padEnd(3, '0').slice(0, 3));
  return Number(hours) * HOUR + Number(minutes) * MINUTE + Number(seconds) * SECOND + ms;
}

/** Milliseconds east of UTC of `Z`, `+0900`, `-03:30` or `UTC+2`. */
export function zoneOffset(zone: string): number {
  const [, sign, hours = 0, minutes = 0] = /([+−-])(\d\d?):?(\d\d)?$/.exec(zone) ?? [];
  const offset = Number(hours) * HOUR + Number(minutes) * MINUTE;
  return sign && sign !== '+' ? 0 - offset : offset;
}

function firstDate(text: string): RegExpExecArray | undefined {
  let first: RegExpExecArray | undefined;
  for (const form of DATES) {
    const match = form.exec(text);
    if (match && match.index < (first?.index ?? text.length)) first = match;
  }
  return first;
}

function dateOf(match: RegExpExecArray): number | undefined {
  const { year, month = '', day } = match.groups ?? {};
  const index = /\d/.test(month) ? Number(month) - 1 : monthIndex(month);
  const date = new Date(Date.UTC(Number(year), index, Number(day)));
  return date.getUTCMonth() === index ? date.getTime() : undefined;
}

/** The start, in UTC, of the first date in `text`. One such as 05/09/2026 could be either of two days, and is not read. */
export function parseDate(text: string): number | undefined {
  const match = firstDate(text);
  return match && dateOf(match);
}

/** The first time in `text`. If it has no date of its own, it falls on `day`. */
export function parseTime(text: string, day?: number): Time | undefined {
  const clock = CLOCK.exec(text);
  if (!clock) return undefined;
  const [, time = '', seconds, half, zone] = clock;
  const date = firstDate(text);
  const midnight = date ? dateOf(date) : /\d[/.]\d+[/.]\d/.test(text) ? undefined : day;
  if (midnight === undefined) return undefined;
  const written = timeOfDay(time);
  const sinceMidnight = half ? (written % (12 * HOUR)) + (half.toLowerCase() === 'p' ? 12 * HOUR : 0) : written;
  const offset = zone === undefined ? undefined : zoneOffset(zone);
  return {
    ms: midnight + sinceMidnight - (offset ?? 0),
    grain: seconds ? SECOND : MINUTE,
    offset,
    dated: Boolean(date),
  };
}

export const formatInstant = (ms: number): string => new Date(ms).toISOString().replace('.000', '');

export const formatDate = (ms: number): string => formatInstant(ms).slice(0, 10);

export const formatSeconds = (ms: number): string => `${Number((ms / SECOND).toFixed(3))} s`;

/** Seconds while they are easy to read, then the nearest larger unit. */
export function formatGap(ms: number): string {
  if (ms < 10 * MINUTE) return formatSeconds(ms < 10 * SECOND ? ms : Math.round(ms / SECOND) * SECOND);
  if (ms < 3 * HOUR) return `${Math.round(ms / MINUTE)} min`;
  return ms < 3 * DAY ? `${Math.round(ms / HOUR)} h` : `${Math.round(ms / DAY)} days`;
}

export const formatSide = (gap: number): string => `${formatGap(Math.abs(gap))} ${gap < 0 ? 'before' : 'after'}`;

export const formatOffset = (ms: number): string =>
  `UTC${ms < 0 ? '-' : '+'}${formatInstant(Math.abs(ms)).slice(11, 16)}`;

/** Two clocks, or one clock read twice, may differ by this much in an honest run. */
export const TOLERANCE = 2 * SECOND;

/** How far `at` lies outside `interval`: negative before it, positive after it, and 0 within. */
export const beyond = (at: number, { start, end }: Interval): number =>
  at < start ? at - start : Math.max(0, at - end);

export const isNear = (at: number, interval: Interval): boolean => Math.abs(beyond(at, interval)) <= TOLERANCE;

/** Every offset from UTC that a zone may have, the likeliest first: whole hours, then the nearest to UTC. */
export const zoneOffsets = (): number[] =>
  Array.from({ length: 105 }, (_, quarter) => (quarter - 48) * 15 * MINUTE).sort(
    (a, b) => Number(a % HOUR !== 0) - Number(b % HOUR !== 0) || Math.abs(a) - Math.abs(b),
  );
