import { showHidden } from '../../evidence/hidden.ts';
import type { Audited } from '../../verifiers/audit.ts';
import { type Content, html } from '../html.ts';
import { checksCard } from './checks.ts';
import { diffView } from './diff.ts';
import { heading, outcomeCard, targetTitle } from './outcome.ts';
import { section } from './parts.ts';
import { scoreSection } from './score.ts';
import type { ShownRun } from './shown-run.ts';

/** A script sets the title as plain text, so hidden characters are spelled out here. */
export function pageTitleOf([a, b]: readonly Audited[]): string {
  if (!a) return 'Audit a bundle · probeseal';
  return `${showHidden(targetTitle((b ?? a).report))}: ${b ? 'what changed' : a.report.outcome} · probeseal`;
}

/** What a page shows with or without scripts: one run's result, or two runs' diff. `contents` follows the outcome. */
export function summaryView([a, b]: readonly ShownRun[], contents?: Content): Content {
  if (!a) return false;
  if (b) return diffView(a, b);
  const { probeseal, secretRules } = a.report.versions;
  const lead = `Every check, whatever it found. Made by probeseal ${probeseal}, with version ${secretRules} of its secret rules.`;
  return html`${heading(a)}${outcomeCard(a)}${contents}${scoreSection(a)}${section('checks', 'Checks', lead, checksCard(a))}`;
}
