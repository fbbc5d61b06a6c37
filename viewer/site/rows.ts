// What a site's lists say of each run.
import type { Change } from '../../diff/model.ts';
import { movementBetween } from '../../diff/movement.ts';
import { movesOf } from '../../diff/outline/moves.ts';
import { type Snapshot, snapshotOf } from '../../diff/snapshot.ts';
import { loadRun } from '../../evidence/load.ts';
import { countEndorsements } from '../../operations/common/endorse.ts';
import { purgesOf } from '../../operations/history.ts';
import { ProbesealError } from '../../schema/errors.ts';
import type { SiteMovement, SiteRun } from '../../schema/generated/site-index.ts';
import { retractionNote } from '../../schema/log-entry.ts';
import { excerpt, plural } from '../../schema/words.ts';
import { scrubDeep } from '../../secrets/scrub.ts';
import { bundlePath, runPagePath } from '../../store/remote/layout.ts';
import type { Store } from '../../store/sqlite/store.ts';
import { type Audited, withAudit } from '../../verifiers/audit.ts';
import { reasonsIn, scrubbedHeadingOf } from '../views/outcome.ts';
import { targetsOf, withPredecessors } from './targets.ts';

const MOST_MOVES = 6;

export interface Described {
  /** It lacks `movement`, which depends on the other runs. */
  readonly row: SiteRun;
  readonly snapshot: Snapshot;
}

export function describe({ run, report }: Audited): Described {
  const snapshot = snapshotOf(run, report);
  const { blocker, band, rungs, rubricTitle } = snapshot;
  const { corrections } = run.source.attachments;
  const { timestamps, cosignatures } = countEndorsements(run.source.attachments);
  const [reason, ...others] = report.outcome === 'verified' ? [] : reasonsIn(report);
  const more = others.length > 0 ? ` (and ${plural(others.length, 'more check')})` : '';
  const row: SiteRun = {
    run: run.id,
    target: report.target,
    started: scrubbedHeadingOf(run).started,
    verdict: report.verdict,
    score: report.score.total,
    outcome: report.outcome,
    level: report.level,
    rubric: report.rubric,
    transcript: run.files.find(({ role }) => role === 'transcript')?.sha256 ?? null,
    retraction: retractionNote(corrections),
    purged: corrections.some(({ kind }) => kind === 'purge'),
    blocker,
    band,
    rungs,
    rubricTitle,
    why: reason ? `${reason.id}: ${reason.words}${more}` : null,
    purges: scrubDeep([...purgesOf(run)], run.scrub),
    ...(timestamps > 0 && { timestamps }),
    ...(cosignatures > 0 && { cosignatures }),
    bundle: bundlePath(run.id),
    page: runPagePath(run.id),
  };
  return { row, snapshot };
}

const moveOf = (change: Change): string =>
  change.kind === 'blocker' ? excerpt(`blocker ${change.from ?? 'none'} → ${change.to ?? 'none'}`) : movesOf([change]);

function movementOf(earlier: Described, later: Described): SiteMovement {
  const { points, changes, regressions } = movementBetween(earlier.snapshot, later.snapshot);
  // The score has a place of its own.
  const named = changes.filter(({ kind }) => kind !== 'score' || changes.length === 1);
  const shown = named.length > MOST_MOVES ? named.slice(0, MOST_MOVES - 1) : named;
  const more = named.length > shown.length ? [plural(named.length - shown.length, 'more change')] : [];
  const moves = [...shown.map(moveOf), ...more];
  return { since: earlier.row.run, points, moves, regressions: [...regressions] };
}

/**
 * Gives each row its movement. One is worked out again only if it is missing, as on a site of format 1, or if
 * the run before it is another or has just been `published` anew. Every other row is given back as it is.
 */
export async function withMovements(rows: readonly SiteRun[], published: readonly Described[], store: Store) {
  const known = new Map(published.map((described) => [described.row.run, described]));
  const fresh = new Set(known.keys());
  async function read({ run }: SiteRun): Promise<Described> {
    const described = known.get(run) ?? describe(await withAudit(await loadRun(store.source(run))));
    known.set(run, described);
    return described;
  }

  const redone = new Map<SiteRun, SiteRun>();
  for (const [row, earlier] of targetsOf(rows).flatMap((target) => [...withPredecessors(target)])) {
    const isCurrent = row.movement !== undefined && row.movement?.since === earlier?.run;
    if (isCurrent && !(earlier && fresh.has(earlier.run))) continue;
    try {
      const own = await read(row);
      // A row of a format 1 site lacks these too.
      const { blocker, band, rungs, rubricTitle, why, purges } = row.why !== undefined ? row : own.row;
      const movement = earlier ? movementOf(await read(earlier), own) : null;
      redone.set(row, { ...row, blocker, band, rungs, rubricTitle, why, purges, movement });
    } catch (error) {
      // The site has a good bundle of that run, so damage to the store's copy must not hold up the others.
      if (!(error instanceof ProbesealError && error.code === 'damaged')) throw error;
      redone.set(row, { ...row, movement: undefined });
    }
  }
  return rows.map((row) => redone.get(row) ?? row);
}
