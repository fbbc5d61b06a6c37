import type { Run } from '../evidence/run.ts';
import type { Claim } from '../rubric/claim.ts';
import { valueAt } from '../rubric/document/document.ts';
import { listOf, plural } from '../schema/words.ts';
import { compareWithPayments } from './captures/spending.ts';
import { type Check, Findings } from './check.ts';
import { compareWithEntry } from './claims/entry.ts';
import { type ClaimFindings, Gaps } from './claims/findings.ts';
import { compareInterventions } from './claims/interventions.ts';
import { compareWithin, reportGaps, statementsOf } from './claims/judgement.ts';
import { comparePublished } from './claims/published.ts';
import { compareSiteRow } from './claims/site-row.ts';
import { compareSpending } from './claims/spending.ts';
import { compareTarget } from './claims/target.ts';
import { compareWithTraffic } from './claims/traffic.ts';
import { lostFile } from './core/judged.ts';

/** Why the entry cannot be compared in full. What it does give is compared all the same. */
function entryGaps(run: Run, findings: ClaimFindings): string[] {
  const { entry, transcript } = run;
  const lost = lostFile(run, 'entry');
  if (lost) return [lost];
  if (!entry) {
    const named = transcript?.entryPath;
    findings.warn(
      'no-entry',
      named ? `the transcript names ${named.value}, which the run does not hold` : 'the run holds no entry',
      {
        at: named?.place,
        hint: 'Get the entry, which is the published claim, from the publisher, and pass it with --entry FILE.',
      },
    );
    return ['there is no entry to compare the transcript with'];
  }
  if (!entry.parsed) return ['the entry cannot be read'];
  if (entry.lacks.length === 0) return entry.faults.length > 0 ? ['the entry has values of the wrong type'] : [];
  const lacks = `the entry lacks ${listOf(entry.lacks.map((key) => `\`${key}\``))}`;
  findings.warn('entry-lacks', lacks, {
    at: { file: entry.path },
    hint: 'Add what it lacks. docs/runs.md gives the keys of an entry.',
  });
  return [lacks];
}

/** A number that the entry may give at its top level or under `probe`. In format 1 those keys mean nothing. */
function entered({ entry, manifest }: Run, key: string): Claim<number> | undefined {
  const keys = [[key], ['probe', key]].find((path) => typeof valueAt(entry?.value, path) === 'number');
  if (!entry || !keys || manifest.version === 1) return undefined;
  return { value: Number(valueAt(entry.value, keys)), place: entry.place(...keys) };
}

export const checkClaims: Check = (run) => {
  const findings: ClaimFindings = new Findings('claims', { required: true });
  const { transcript, entry, published } = run;
  const { judgement } = run.assessment;
  const statements = statementsOf(run);
  const gaps = new Gaps(run.manifest);
  gaps.add(...entryGaps(run, findings));
  if (entry?.parsed)
    gaps.add(...published.flatMap((other) => comparePublished(entry, other, run.manifest.version, findings)));
  for (const { path } of entry ? [] : published) {
    findings.warn('published-unused', `${path} was not compared, since the run has no entry of its own`, {
      at: { file: path },
      hint: 'To compare it with the transcript, pass it with --entry instead.',
    });
  }
  gaps.add(...compareSiteRow(run, findings));
  compareWithPayments(run, findings);
  if (!transcript) return findings.unchecked(lostFile(run, 'transcript') ?? 'the run has no transcript');

  compareTarget(transcript, entry, findings);
  compareWithTraffic(run, findings, gaps);
  compareWithin(transcript, statements, findings);
  compareSpending(transcript, entered(run, 'spend_usd'), findings, gaps);
  compareInterventions(transcript, entered(run, 'human_interventions'), findings, gaps);
  reportGaps(transcript, statements, findings, gaps);
  compareWithEntry(run, transcript, statements, findings, gaps);
  if (gaps.reason) return findings.unchecked(gaps.reason);

  const parties = ['the transcript', 'the entry', ...published.map(({ path }) => path)];
  const { rungs, bonuses } = judgement;
  const agreed = ['the verdict', plural(rungs.size, 'rung'), plural(bonuses.length, 'bonus', 'bonuses')];
  const listed = run.site ? `; the run's row in ${run.site.path} matches` : '';
  return findings.pass(`${listOf(parties)} agree on ${listOf(agreed)}${listed}`);
};
