import { platform } from '#platform';
import { groupBy } from '../../evidence/groups.ts';
import { toUtf8 } from '../../schema/bytes.ts';
import type { SiteRun } from '../../schema/generated/site-index.ts';
import { compareText } from '../../schema/paths.ts';

export interface Target {
  /** `null` gathers the runs that name no target. */
  readonly name: string | null;
  /** Oldest first. */
  readonly runs: readonly SiteRun[];
  /** Those that are neither retracted nor a second archive of one transcript, as for `SLUG@latest`. */
  readonly standing: readonly SiteRun[];
}

const PLAIN = /^[a-z\d][a-z\d.-]{0,63}$/;
const WINDOWS_DEVICE = /^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/;

/** A slug comes from the evidence. One that is not a plain file name gets a `_`, which no plain one has, and a hash. */
export function targetPagePath(name: string | null): string {
  if (name === null) return 'targets/_unknown.html';
  if (PLAIN.test(name) && !WINDOWS_DEVICE.test(name)) return `targets/${name}.html`;
  const readable = name.slice(0, 40).replace(/[^a-z\d]+/g, '-');
  return `targets/${readable.replace(/^-|-$/g, '')}_${platform.sha256Hex(toUtf8(name)).slice(0, 16)}.html`;
}

/** `logged` is in the order of the log. */
export function targetOf(name: string | null, logged: readonly SiteRun[]): Target {
  const firsts = new Map<string, SiteRun>();
  for (const run of logged.toReversed()) if (!run.retraction) firsts.set(run.transcript ?? run.run, run);
  const runs = logged.toSorted((a, b) => compareText(a.started ?? '', b.started ?? ''));
  return { name, runs, standing: runs.filter((run) => firsts.get(run.transcript ?? run.run) === run) };
}

/** By name, with the runs that name no target last. */
export function targetsOf(logged: readonly SiteRun[]): Target[] {
  return groupBy(logged, ({ target }) => target)
    .map((runs) => targetOf(runs[0].target, runs))
    .sort(({ name: a }, { name: b }) => Number(a === null) - Number(b === null) || compareText(a ?? '', b ?? ''));
}
