// What can be wrong with a published entry, besides what the audit of its run finds.
import { basename } from 'node:path';
import { groupBy } from '../../evidence/groups.ts';
import type { Finding } from '../../schema/report.ts';
import type { Place } from '../../schema/text.ts';
import { excerpt, shortDigest, shortId } from '../../schema/words.ts';
import type { IndexedRun, RunIndex } from '../../store/sqlite/run-index.ts';
import type { AuditedEntry, AuditedRun } from '../common/audited.ts';
import type { Claim, PublishedEntry } from './entries.ts';

const errorAt = (place: Partial<Place>, code: string, message: string, hint: string): Finding => ({
  code: `entry.${code}`,
  severity: 'error',
  message,
  ...(place.file !== undefined && { file: place.file }),
  ...(place.line !== undefined && { line: place.line }),
  hint,
});

export function unreadable({ path, line, fault }: Extract<PublishedEntry, { fault: string }>): Finding {
  const hint = 'Make it a plain YAML or JSON file. If it is not an entry, leave it out with --exclude.';
  return errorAt({ file: path, ...(line && { line }) }, 'unreadable', `the entry cannot be read: ${fault}`, hint);
}

export function unbacked({ transcript, slug, place }: Claim, [retracted]: readonly IndexedRun[]): Finding {
  if (retracted) {
    const message = `the entry reports run ${shortId(retracted.run)}, which is retracted`;
    return errorAt(
      place,
      'retracted',
      message,
      'Publish the entry of a run that is not retracted, or remove this one.',
    );
  }
  const sought = transcript ? `holds the transcript ${shortDigest(transcript)}` : `is of "${excerpt(slug)}"`;
  const hint =
    'Archive or import the run that this entry reports. If the file is not an entry, leave it out with --exclude.';
  return errorAt(place, 'unsealed', `the entry has no sealed run: none in the store ${sought}`, hint);
}

/** An entry that reports an older run of its target is only a warning, because that run is still valid. */
export function outdated(index: RunIndex, path: string, runs: readonly AuditedRun[]): Finding[] {
  const transcripts = runs.map(({ run }) => index.get(run)?.transcript);
  const [latest] = runs[0]?.target ? index.latest(runs[0].target, 1) : [];
  if (!latest || transcripts.includes(latest.transcript)) return [];
  const message = `the entry does not report the target's latest run, ${shortId(latest.run)}`;
  const hint = "Publish that run's entry, or retract that run.";
  return [{ ...errorAt({ file: path }, 'outdated', message, hint), severity: 'warning' }];
}

/** A run may back only one entry: the one that is named for its target, or else the first. The others fail. */
export function withoutCopies(entries: readonly AuditedEntry[], runs: readonly AuditedRun[]): AuditedEntry[] {
  const owners = new Map<string, string>();
  const reports = entries.flatMap(({ file, runs }) => runs.map((run) => ({ file, run })));
  const targets = new Map(runs.map(({ run, target }) => [run, target]));
  for (const group of groupBy(reports, ({ run }) => run)) {
    const isNamed = ({ file, run }: (typeof group)[0]) => basename(file).replace(/\.\w+$/, '') === targets.get(run);
    owners.set(group[0].run, (group.find(isNamed) ?? group[0]).file);
  }
  return entries.map((entry) => {
    const owner = entry.runs.map((run) => owners.get(run)).find((file) => file !== entry.file);
    if (!owner) return entry;
    const message = `the entry has no sealed run of its own: it reports the run of ${owner}`;
    const copy = errorAt({ file: entry.file }, 'unsealed', message, 'Remove the copy, or archive a run for it.');
    return { ...entry, outcome: 'failed', findings: [copy, ...entry.findings] };
  });
}
