// The parsers of options' values.
import { InvalidArgumentError } from 'commander';

const UNIT_MS: Record<string, number> = { s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3, w: 604_800e3 };

/** The milliseconds in a time such as "90s", "1.5h" or "30d". NaN if it is none, or lacks a unit and has no default. */
function millisecondsIn(text: string, defaultUnit = ''): number {
  const [, amount, unit = defaultUnit] = /^(\d+(?:\.\d+)?)([a-z])?$/.exec(text) ?? [];
  return Number(amount) * (UNIT_MS[unit] ?? Number.NaN);
}

export function parseDuration(text: string): number {
  const ms = millisecondsIn(text, 's');
  if (ms > 0 && ms < 2 ** 31) return ms;
  throw new InvalidArgumentError('Give a time such as 90, 90s, 5m or 1h, of under 24 days.');
}

/** Seconds and minutes are refused, since "6m" is likelier to mean months. */
export function parseAge(text: string): number {
  const age = millisecondsIn(text);
  if (age >= 0 && /[hdw]$/.test(text)) return age;
  throw new InvalidArgumentError('Give hours, days or weeks, such as 12h, 30d or 6w.');
}

export function parseSpendCap(text: string): string {
  if (/^\d{1,9}(?:\.\d{1,6})?$/.test(text)) return text;
  throw new InvalidArgumentError('Give US dollars as a number, such as 0 or 2.50.');
}

export function parseCount(text: string): number {
  if (/^[1-9]\d{0,8}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give a whole number, from 1 to 999999999.');
}
