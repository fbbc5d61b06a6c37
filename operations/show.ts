import { headingOf, type RunHeading } from '../evidence/heading.ts';
import { loadRun } from '../evidence/load.ts';
import type { Correction } from '../schema/log-entry.ts';
import type { Role, Waiver } from '../schema/manifest.ts';
import type { FileState } from '../schema/sealed-run.ts';
import { scrubDeep } from '../secrets/scrub.ts';
import { type StoreLocation, withRuns } from '../store/open.ts';
import { manifestOf } from '../store/verified.ts';
import { auditRun } from '../verifiers/audit.ts';
import { signerOf } from '../verifiers/core/signature.ts';
import { type OutcomeAndLevel, outcomeAndLevelOf } from '../verifiers/levels.ts';

/** What a run claims and holds, with the outcome of an audit that trusts no key. */
export interface RunDescription extends RunHeading, OutcomeAndLevel {
  readonly score: number | null;
  readonly published: number | null;
  readonly rungs: Readonly<Record<string, number>>;
  readonly bonuses: readonly string[];
  readonly findings: readonly string[];
  readonly rubric: string | null;
  readonly profile: string | null;
  readonly signer: string | null;
  readonly corrections: readonly Correction[];
  readonly excludes: readonly string[];
  readonly waivers: readonly Waiver[];
  readonly faults: readonly string[];
  readonly files: readonly {
    readonly path: string;
    readonly role: Role;
    readonly state: FileState;
    readonly size: number;
    readonly sha256: string | null;
    readonly masks: number;
  }[];
}

export const describeRun = (reference: string, location: StoreLocation = {}): Promise<RunDescription> =>
  withRuns(location, async (runs) => {
    const source = await runs.open(reference);
    const { excludes, waivers } = manifestOf(source);
    const run = await loadRun(source);
    const { judgement, scorecard, publishedScore, rubricPin } = run.assessment;
    const description: RunDescription = {
      ...headingOf(run),
      ...outcomeAndLevelOf(await auditRun(run)),
      score: scorecard?.total ?? null,
      published: publishedScore ?? null,
      rungs: Object.fromEntries([...judgement.rungs].map(([name, points]) => [run.scrub(name), points])),
      bonuses: judgement.bonuses,
      findings: judgement.findings,
      rubric: rubricPin ?? null,
      profile: run.profile?.sha256 ?? null,
      signer: signerOf(run) ?? null,
      corrections: source.attachments.corrections,
      excludes,
      waivers,
      faults: source.faults,
      files: run.files.map(({ path, role, state, size, sha256, masks }) => ({
        path,
        role,
        state,
        size,
        sha256: sha256 ?? null,
        masks: masks.length,
      })),
    };
    return scrubDeep(description, run.scrub);
  });
