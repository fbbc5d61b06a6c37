import type { AuditAllResult } from '../../operations/common/audited.ts';
import type { AuditReport, Finding } from '../../schema/report.ts';
import { placeOf } from '../../schema/words.ts';
import { citingRemedy, reportHeadline } from './audit.ts';
import { decisiveOf, subjectsOf, tallyOf } from './audit-many.ts';
import { codeSpan, escapeMarkdown, markdownTable } from './markdown.ts';
import { levelLegend } from './outcome.ts';

function findingItem(finding: Finding): string[] {
  const { severity, code, message, claimed, computed, hint } = finding;
  const place = placeOf(finding);
  const facts = Object.entries({ At: place, Claimed: claimed, Computed: computed });
  return [
    `- **${severity}** ${codeSpan(code)}: ${escapeMarkdown(message)}`,
    ...facts.flatMap(([name, value]) => (value === undefined ? [] : `  - ${name}: ${codeSpan(value)}`)),
    ...(hint ? [`  - Remedy: ${escapeMarkdown(hint)}`] : []),
  ];
}

/** A report to paste into a dispute: it says what was audited, with what, and how to audit it again. */
export function auditMarkdown(report: AuditReport): string[] {
  const findings = report.checks
    .flatMap((check) => check.findings)
    .toSorted((a, b) => a.severity.localeCompare(b.severity));
  const rows = report.checks.map(({ id, status, summary, details = [] }) => [
    id,
    status === 'fail' ? '**fail**' : status,
    [summary, ...details].map(escapeMarkdown).join('; '),
  ]);
  return [
    `## Audit: ${report.outcome}`,
    '',
    `**${escapeMarkdown(reportHeadline(report))}**`,
    '',
    escapeMarkdown(report.summary),
    '',
    `- Run: ${codeSpan(report.run)}`,
    ...(report.level ? [`- Level: **${report.level}**, ${escapeMarkdown(report.grounds.meaning ?? '')}`] : []),
    ...citingRemedy(report).map((remedy) => `- ${escapeMarkdown(remedy)}`),
    ...(report.rubric ? [`- Rubric sha256: ${codeSpan(report.rubric)}`] : []),
    ...(report.profile ? [`- Profile sha256: ${codeSpan(report.profile)}`] : []),
    '',
    ...markdownTable(['Check', 'Status', 'Summary'], rows),
    ...(findings.length > 0 ? ['', '### Findings', '', ...findings.flatMap(findingItem)] : []),
    '',
    `Made by probeseal ${report.versions.probeseal}, secret rules version ${report.versions.secretRules}.`,
    `To check it yourself: ${codeSpan(`probeseal audit BUNDLE.car --expect ${report.run}`)}, adding any key, entry or rubric that this audit was given.`,
  ];
}

export function manyAuditsMarkdown(audit: AuditAllResult): string[] {
  const subjects = subjectsOf(audit);
  const first = subjects.some(({ name }) => name !== undefined) ? [audit.entries ? 'Entry' : 'Given as'] : [];
  const rows = subjects.map(({ name = '', run, outcome, note }) => [
    ...first.map(() => escapeMarkdown(name)),
    run && run.run !== name ? codeSpan(run.run) : '-',
    ...[run?.target, run?.verdict, run?.score, outcome, outcome === 'verified' ? run?.level : null, note].map((cell) =>
      escapeMarkdown(String(cell ?? '-')),
    ),
  ]);
  const findings = subjects.flatMap(decisiveOf);
  return [
    `## Audit: ${audit.outcome}`,
    '',
    tallyOf(audit),
    '',
    ...(findings.length > 0 ? [...findings.flatMap(findingItem), ''] : []),
    ...markdownTable([...first, 'Run', 'Target', 'Verdict', 'Score', 'Outcome', 'Level', 'Note'], rows),
    ...audit.warnings.flatMap((found) => ['', ...findingItem({ ...found, severity: 'warning' })]),
    ...levelLegend(audit.runs).flatMap((text) => ['', `Level ${text}.`]),
  ];
}
