// An audit as a page shows it and as the command reports it, in one shape.
import { inPageTerms } from '../../viewer/views/advice.ts';

/** Runs in the browser. */
export function auditIn(selector) {
  const view = document.querySelector(selector);
  return {
    run: view.querySelector('[data-fact=run]').textContent,
    outcome: view.querySelector('[data-fact=outcome]').textContent.split(' ').at(-1),
    level: view.querySelector('.outcome h2 .level')?.textContent ?? null,
    score: view.querySelector('[data-fact=score]').textContent,
    summary: view.querySelector('.closing').firstChild.textContent,
    checks: [...view.querySelectorAll('.check')].map((check) => ({
      id: check.querySelector('h3').textContent,
      status: check.querySelector('[data-fact]').textContent.replace('n/a', 'not-applicable'),
      summary: (check.querySelector('.answer summary') ?? check.querySelector('.answer')).textContent,
      findings: [...check.querySelectorAll('.finding > p')].map(({ textContent }) => textContent).sort(),
    })),
  };
}

export const auditExpected = ({ run, outcome, level, score, summary, checks }) => ({
  run,
  outcome,
  level,
  score: String(score.total ?? 'unknown'),
  summary,
  checks: checks.map(({ id, status, summary, findings }) => ({
    id,
    status,
    summary: inPageTerms(summary),
    findings: findings.map(({ severity, message, code }) => `${severity} ${message} ${code}`).sort(),
  })),
});
