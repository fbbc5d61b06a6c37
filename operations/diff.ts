import { diffRuns } from '../diff/diff.ts';
import type { DiffRules, RunDiff } from '../diff/model.ts';
import { loadRun } from '../evidence/load.ts';
import { ProbesealError } from '../schema/errors.ts';
import { kindOfPath, type RunOpener, type StoreLocation, withRuns } from '../store/open.ts';
import { resolveRun } from '../store/sqlite/resolve.ts';
import { withAudit } from '../verifiers/audit.ts';

export interface DiffOptions extends DiffRules, StoreLocation {}

async function lastTwo(runs: RunOpener, slug: string): Promise<[string, string]> {
  const oneRun = new ProbesealError('usage', `"${slug}" names one run, and a diff needs two`, {
    hint: "Add the other run, or give a target's slug alone for its last two runs.",
  });
  if (/@(?:latest|prev)$|^bafyrei|[/\\]/i.test(slug)) throw oneRun;
  // A folder with the same name as a target must not hide that target.
  const isPath = kindOfPath(slug) !== undefined;
  const store = await runs.store().catch((error) => Promise.reject(isPath ? oneRun : error));
  if (isPath && store.index.latest(slug, 1).length === 0) throw oneRun;
  return [resolveRun(store, `${slug}@prev`), resolveRun(store, `${slug}@latest`)];
}

/** What changed between two runs or, given a slug alone, between that target's last two. */
export const diff = (
  [a, b]: readonly [slugOrRun: string, run?: string | undefined],
  options: DiffOptions = {},
): Promise<RunDiff> =>
  withRuns(options, async (runs) => {
    const [from, to] = b === undefined ? await lastTwo(runs, a) : [a, b];
    const open = async (reference: string) => withAudit(await loadRun(await runs.open(reference)));
    return diffRuns(await open(from), await open(to), options);
  });
