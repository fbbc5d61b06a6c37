// Compares each entry that a repository publishes with the sealed run that it reports.
import { repeatsAmong } from '../../diff/repeats.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { Outcome } from '../../schema/report.ts';
import { withRuns } from '../../store/open.ts';
import type { IndexedRun, RunIndex } from '../../store/sqlite/run-index.ts';
import { worstOutcome } from '../../verifiers/core/outcome.ts';
import { readAuditorFiles } from '../audit.ts';
import { inParallel } from '../bulk/pool.ts';
import { type AuditAllOptions, type AuditAllResult, type AuditedEntry, unopened } from '../common/audited.ts';
import { type Claim, entriesIn, type PublishedEntry } from './entries.ts';
import { outdated, unbacked, unreadable, withoutCopies } from './findings.ts';
import { gateTask, type Held, type Pairing } from './task.ts';

/** Every archive of the transcript that is pinned or, with no pin, the target's latest run; in the order of the log. */
function runsFor(index: RunIndex, { transcript, slug }: Claim): IndexedRun[] {
  return transcript ? index.withTranscript(transcript).flatMap((run) => index.get(run) ?? []) : index.latest(slug, 1);
}

type Chosen = (pairings: readonly Pairing[]) => Held | undefined;

function planFor(index: RunIndex, entry: PublishedEntry) {
  const claims = ('claims' in entry ? entry.claims : []).map((claim) => {
    const runs = runsFor(index, claim);
    const standing = runs.filter(({ retracted }) => !retracted);
    const repeats = repeatsAmong(standing);
    const countedFirst = standing.sort((a, b) => Number(repeats.has(a.run)) - Number(repeats.has(b.run)));
    const pairings = 'claims' in entry ? countedFirst.map(({ run }): Pairing => ({ run, entry })) : [];
    return { pairings, faults: pairings.length > 0 ? [] : [unbacked(claim, runs)] };
  });
  return { entry, claims };
}

function judge(index: RunIndex, { entry, claims }: ReturnType<typeof planFor>, chosen: Chosen, strict = false) {
  const { path: file } = entry;
  const faults = 'fault' in entry ? [unreadable(entry)] : claims.flatMap((claim) => claim.faults);
  const held = claims.flatMap(({ pairings }) => chosen(pairings) ?? []);
  const runs = held.map(({ audited }) => audited);
  const old = faults.length > 0 ? [] : outdated(index, file, runs);
  const own: Outcome = faults.length > 0 ? 'failed' : strict && old.length > 0 ? 'incomplete' : 'verified';
  const judged: AuditedEntry = {
    file,
    outcome: worstOutcome([own, ...runs.map(({ outcome }) => outcome)]),
    runs: runs.map(({ run }) => run),
    findings: [...faults, ...held.flatMap(({ findings }) => findings), ...old],
  };
  return { judged, runs };
}

/**
 * Audits only the runs that the entries report, so that an old failed run, which no entry reports, does not fail the
 * gate.
 */
export const auditPublished = (folder: string, options: AuditAllOptions): Promise<AuditAllResult> =>
  withRuns(options, async (opener) => {
    if (options.core) {
      throw new ProbesealError('usage', '--published is for a check that --core leaves out', {
        hint: 'Leave out --core.',
      });
    }
    const given = readAuditorFiles(options);
    const { index } = await opener.store();
    const plans = entriesIn(folder, options).map((entry) => planFor(index, entry));
    const pairings = plans.flatMap(({ claims }) => claims.flatMap((claim) => claim.pairings));
    const results = new Map<Pairing | undefined, Held>();
    const items = Array.from(pairings.keys(), String);
    for await (const attempt of inParallel(gateTask, items, opener, { ...given, pairings }, options.onProgress)) {
      const pairing = pairings[Number(attempt.item)];
      if ('result' in attempt) results.set(pairing, attempt.result);
      else if (pairing) {
        const { findings = [], ...audited } = unopened(pairing.run, attempt.error, true);
        results.set(pairing, { audited, findings: findings.map((each) => ({ ...each, file: pairing.entry.path })) });
      }
    }
    // Of several archives of one transcript, any that is verified backs the entry. If none is, the result is that of
    // the archive that counts as the target's run.
    const chosen: Chosen = (candidates) => {
      const held = candidates.flatMap((pairing) => results.get(pairing) ?? []);
      return held.find(({ audited }) => audited.outcome === 'verified') ?? held[0];
    };
    const judged = plans.map((plan) => judge(index, plan, chosen, options.strict));
    const runs = judged.flatMap((each) => each.runs);
    const entries = withoutCopies(
      judged.map((each) => each.judged),
      runs,
    );
    return { outcome: worstOutcome(entries.map(({ outcome }) => outcome)), runs, entries, warnings: [] };
  });
