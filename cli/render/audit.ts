import type { AuditReport, CheckReport, CheckStatus, Finding } from '../../schema/report.ts';
import { excerpt, listOf, placeOf } from '../../schema/words.ts';
import { headline, paintOutcome } from './outcome.ts';
import { type Line, line, type Piece, paint } from './text.ts';

export const STATUS: Record<CheckStatus, Line> = {
  pass: paint('green', 'pass     '),
  fail: paint('red', 'FAIL     '),
  unchecked: paint('yellow', 'unchecked'),
  'not-applicable': paint('dim', 'n/a      '),
};

const INDENT = ' '.repeat(13);

/** The score in the headline is the one that the evidence gives, and a different claim stands beside it. */
export function reportHeadline({ target, verdict, blocker, score }: AuditReport): string {
  const notes = [
    score.total === null && score.rungs !== null && `rungs ${score.rungs}`,
    score.published !== null && score.published !== score.total && `published ${score.published}`,
  ].filter(Boolean);
  return headline(target, verdict, score.total, blocker) + (notes.length > 0 ? ` (${notes.join(', ')})` : '');
}

/** How to reach `evidenced`, for one who asked for a higher level, or who can still edit the run. */
export function citingRemedy({ outcome, level, grounds, score, masking }: AuditReport): string[] {
  const isShort = level !== null && outcome !== 'verified';
  const isDryRun = masking !== undefined && score.total !== null && outcome !== 'failed';
  if (grounds.uncited.length === 0 || !(isShort || isDryRun)) return [];
  const keys = grounds.uncited.map((key) => `\`${excerpt(key, 40)}\``);
  return [
    `To reach the level evidenced, add ${listOf(keys, 20)} under \`because\`, in the entry or the run's file of conditions, as in \`${excerpt(grounds.uncited[0] ?? '', 40)}: [{ step: STEP, quote: TEXT }]\`.`,
  ];
}

export function renderFinding(finding: Finding, indent = INDENT): Line[] {
  const { severity, message, code, claimed, computed, hint } = finding;
  const facts = { at: placeOf(finding), claimed, computed, hint };
  return [
    line`${indent}${paint(severity === 'error' ? 'red' : 'yellow', severity)}: ${message} ${paint('dim', `[${code}]`)}`,
    ...Object.entries(facts).flatMap(([name, value]) =>
      value === undefined ? [] : line`${indent}  ${paint('dim', name.padEnd(8))} ${value}`,
    ),
  ];
}

const renderCheck = ({ id, status, summary, details = [], findings }: CheckReport): Line[] => [
  line`  ${STATUS[status]}  ${paint('bold', id.padEnd(9))}  ${summary}`,
  ...details.map((detail) => line`${INDENT}${' '.repeat(11)}${paint('dim', detail)}`),
  ...findings.flatMap((finding) => renderFinding(finding)),
];

/** Every check, with all its working and findings. */
export const renderAudit = (report: AuditReport): Piece[] => [
  paint('bold', reportHeadline(report)),
  paint('dim', `run ${report.run}`),
  paint('dim', `probeseal ${report.versions.probeseal}, secret rules version ${report.versions.secretRules}`),
  '',
  ...report.checks.flatMap(renderCheck),
  '',
  ...(report.level ? [`Level ${report.level}, ${report.grounds.meaning}.`] : []),
  ...citingRemedy(report),
  paintOutcome(report.outcome, report.summary),
];
