import { loadRun } from '../../evidence/load.ts';
import type { FileState } from '../../evidence/run.ts';
import { scrubDeep } from '../../evidence/scrub.ts';
import type { Correction } from '../../schema/log-entry.ts';
import type { Role, Waiver } from '../../schema/manifest.ts';
import { formatTime } from '../../schema/words.ts';
import { signerOf } from '../../verifiers/signature.ts';
import { type StoreLocation, withRuns } from '../open.ts';
import { manifestOf } from '../verified.ts';

/** What a run claims and holds. Its files are rehashed, but its claims are not checked. */
export interface RunDescription {
  readonly run: string;
  readonly target: string | null;
  readonly started: string | null;
  readonly verdict: string | null;
  readonly blocker: string | null;
  readonly score: number | null;
  readonly published: number | null;
  readonly rungs: Readonly<Record<string, number>>;
  readonly bonuses: readonly string[];
  readonly findings: readonly string[];
  readonly rubric: string | null;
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
    const { target, judgement, scorecard, publishedScore, rubricPin } = run.assessment;
    const description: RunDescription = {
      run: run.id,
      target: target ?? null,
      started: run.timeline.start === undefined ? null : formatTime(run.timeline.start),
      verdict: judgement.verdict ?? null,
      blocker: judgement.blocker ?? null,
      score: scorecard?.total ?? null,
      published: publishedScore ?? null,
      rungs: Object.fromEntries([...judgement.rungs].map(([name, points]) => [run.scrub(name), points])),
      bonuses: judgement.bonuses,
      findings: judgement.findings,
      rubric: rubricPin ?? null,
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
