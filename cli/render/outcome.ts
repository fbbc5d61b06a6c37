import type { Level, Outcome } from '../../schema/report.ts';
import { excerpt, listOf, signed } from '../../schema/words.ts';
import type { AuditBrief } from '../../verifiers/brief.ts';
import { LEVEL_MEANINGS, levelsIn, type OutcomeAndLevel } from '../../verifiers/levels.ts';
import { type Line, line, type Piece, paint, type Style } from './text.ts';

const STYLES: Record<Outcome, Style> = { verified: 'green', incomplete: 'yellow', failed: 'red' };

export const paintOutcome = (outcome: Outcome, text: Piece = outcome): Line => paint(STYLES[outcome], text);

/** How far a score moved. Nothing if it stayed, or if that is unknown. */
export const paintMove = (points: number | null): Piece =>
  points ? paint(points > 0 ? 'green' : 'red', signed(points)) : '';

/** Such as "acme: blocked (sms), score 59". */
export function headline(
  target: string | null,
  verdict: string | null,
  score: number | null,
  blocker?: string | null,
): string {
  const judged = `${verdict ?? 'no verdict'}${blocker ? ` (${blocker})` : ''}`;
  return `${excerpt(target ?? 'unknown target')}: ${judged}, ${score === null ? 'score unknown' : `score ${score}`}`;
}

/** Says why a run is not verified, or which of its checks were not made. */
export function gapsOf({ failed, unchecked, retracted }: AuditBrief): string {
  if (failed.length > 0) return `${retracted ? 'retracted; ' : ''}fails ${listOf(failed, 14)}`;
  if (retracted) return 'retracted';
  return unchecked.length > 0 ? `not checked: ${listOf(unchecked, 14)}` : '';
}

export function briefLine(brief: AuditBrief): Line {
  const gaps = gapsOf(brief);
  return line`${headline(brief.target, brief.verdict, brief.score)}; ${paintOutcome(brief.outcome)}${gaps && ` (${gaps})`}`;
}

/** Such as "level stated, on the operator's word: 3 rungs cite no evidence". No line if the run has no level. */
export const levelLines = ({ level, meaning }: OutcomeAndLevel): string[] =>
  level ? [`level ${level}, ${meaning}`] : [];

/** What each level in a table means. */
export const levelLegend = (runs: readonly { readonly level?: Level | null }[]): string[] =>
  levelsIn(runs).map((level) => `${level}: ${LEVEL_MEANINGS[level]}`);
