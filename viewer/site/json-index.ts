// index.json. Its rows say what each run's page says, and spare the next publish from auditing every run again.

import { escapeHiddenInJson } from '../../evidence/hidden.ts';
import type { Run } from '../../evidence/run.ts';
import { countEndorsements } from '../../operations/common/endorse.ts';
import { fromBase64, fromUtf8, toBase64 } from '../../schema/bytes.ts';
import type { LogState } from '../../schema/checkpoint.ts';
import type { SiteIndex, SiteRun } from '../../schema/generated/site-index.ts';
import { validate } from '../../schema/generated/validate-site-index.js';
import { retractionNote } from '../../schema/log-entry.ts';
import { parseJsonQuietly } from '../../schema/plain-data.ts';
import type { AuditReport } from '../../schema/report.ts';
import { formatTime } from '../../schema/words.ts';
import { bundlePath, runPagePath } from '../../store/remote/layout.ts';
import { indexedRunOf } from '../../store/sqlite/run-index.ts';
import { levelOfFormat1 } from '../../verifiers/levels.ts';
import { targetPagePath, targetsOf } from './targets.ts';

export function siteRunOf(run: Run, report: AuditReport): SiteRun {
  const { target, started, verdict, score, outcome, level, transcript } = indexedRunOf(run, report);
  const { corrections } = run.source.attachments;
  const { timestamps, cosignatures } = countEndorsements(run.source.attachments);

  return {
    run: run.id,
    target,
    started: started === null ? null : formatTime(started),
    verdict,
    score,
    outcome,
    level,
    rubric: report.rubric,
    transcript,
    retraction: retractionNote(corrections),
    purged: corrections.some(({ kind }) => kind === 'purge'),
    ...(timestamps > 0 && { timestamps }),
    ...(cosignatures > 0 && { cosignatures }),
    bundle: bundlePath(run.id),
    page: runPagePath(run.id),
  };
}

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
