const UNIT_MS: Record<string, number> = { s: 1e3, m: 60e3, h: 3600e3, d: 86_400e3, w: 604_800e3 };

/** The milliseconds in a time such as "90s", "1.5h" or "30d". NaN if it is none, or lacks a unit and has no default. */
export function millisecondsIn(text: string, defaultUnit = ''): number {
  const [, amount, unit = defaultUnit] = /^(\d+(?:\.\d+)?)([a-z])?$/.exec(text) ?? [];
  return Number(amount) * (UNIT_MS[unit] ?? Number.NaN);
}
