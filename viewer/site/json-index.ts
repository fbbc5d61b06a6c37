// index.json. Its rows say what each run's page says, and spare the next publish from auditing every run again.

import { escapeHiddenInJson } from '../../evidence/hidden.ts';
import { fromBase64, fromUtf8, toBase64 } from '../../schema/bytes.ts';
import type { LogState } from '../../schema/checkpoint.ts';
import type { SiteIndex, SiteRun } from '../../schema/generated/site-index.ts';
import { validate } from '../../schema/generated/validate-site-index.js';
import { parseJsonQuietly } from '../../schema/plain-data.ts';
import { levelOfFormat1 } from '../../verifiers/levels.ts';
import { targetPagePath } from '../names.ts';
import { targetsOf } from './targets.ts';

export function encodeIndex({ origin, size, root }: LogState, runs: SiteRun[]): string {
  const targets = targetsOf(runs).map(({ name, standing }) => ({
    target: name,
    page: targetPagePath(name),
    latest: standing.at(-1)?.run ?? null,
  }));
  const index: SiteIndex = { version: 1, origin, size, root: toBase64(root), targets, runs };
  return `${escapeHiddenInJson(JSON.stringify(index, null, 1))}\n`;
}

/** Gives nothing for a file that is not such an index. */
export function decodeIndex(bytes: Uint8Array): (LogState & Pick<SiteIndex, 'runs'>) | undefined {
  const index = parseJsonQuietly(fromUtf8(bytes));
  if (!validate(index)) return undefined;
  const runs = index.runs.map((run) => ({ ...run, level: run.level ?? levelOfFormat1(run.outcome) }));
  return { ...index, runs, root: fromBase64(index.root) ?? new Uint8Array() };
}
