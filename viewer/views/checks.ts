import type { CheckId, CheckReport, CheckStatus, Finding } from '../../schema/report.ts';
import { placeOf, plural } from '../../schema/words.ts';
import { type Content, type Html, html } from '../html.ts';
import { inPageTerms, remedy } from './advice.ts';
import { badge, TONES } from './badge.ts';
import { code, folded, list, terms } from './parts.ts';
import { fact, linkTo, type ShownRun } from './shown-run.ts';

const MOST_UNFOLDED = 3;

const QUESTIONS: Record<CheckId, string> = {
  integrity: 'Are the files as they were sealed?',
  schema: 'Are the documents well formed?',
  rubric: 'Is the rubric the one that was pinned?',
  claims: 'Do the entry and the transcript agree?',
  score: 'Does the score follow from the rubric?',
  verdict: 'Does the rubric allow this verdict?',
  redaction: 'Is the evidence free of secrets?',
  egress: 'Did the probe keep to its allowed hosts?',
  timeline: 'Do the times agree?',
  steps: 'Do the steps match their stored files?',
  quotes: "Are the target's words in the evidence?",
  task: "Does the task's result fit the verdict?",
  basis: 'Does the cited evidence bear out each point?',
  safety: 'Is any text hidden, or aimed at a model?',
  signature: 'Who sealed the run?',
  log: "Is the run in its publisher's log?",
  time: 'Do others vouch for its date and its log?',
  notary: 'Did a third party see the traffic?',
};

const STATUS_WORDS: Record<CheckStatus, string> = {
  pass: 'pass',
  fail: 'fail',
  unchecked: 'unchecked',
  'not-applicable': 'n/a',
};

function findingView(shownRun: ShownRun, finding: Finding): Html {
  const { severity, message, claimed, computed, hint } = finding;
  const tone = severity === 'error' ? 'bad' : 'warn';
  const place = placeOf(finding);
  return html`<div class="finding ${tone}">
<p>${badge(tone, severity)} ${message} <code class="muted">${finding.code}</code></p>
${terms({ Claimed: code(claimed), Computed: code(computed), Where: place && linkTo(shownRun, finding, place), Remedy: remedy(hint) })}
</div>`;
}

/** Errors come first, and a long tail is folded away. */
function findingsView(shownRun: ShownRun, findings: readonly Finding[]): Content {
  const views = findings
    .toSorted((a, b) => a.severity.localeCompare(b.severity))
    .map((one) => findingView(shownRun, one));
  const rest = views.slice(MOST_UNFOLDED);
  return rest.length > 1 ? [views.slice(0, MOST_UNFOLDED), folded(plural(rest.length, 'more finding'), rest)] : views;
}

function checkView(shownRun: ShownRun, { id, status, summary, details = [], findings }: CheckReport): Html {
  const answer = inPageTerms(summary);
  return html`<div class="check" id="check-${shownRun.index}-${id}">
<div>${badge(TONES[status], fact(`${id} check`, STATUS_WORDS[status]))}</div>
<div><h3>${id}</h3><p class="question">${QUESTIONS[id]}</p></div>
<div class="answer">${details.length > 0 ? folded(answer, list(details.map(inPageTerms)), status === 'fail') : answer}</div>
${findings.length > 0 && html`<div class="findings">${findingsView(shownRun, findings)}</div>`}
</div>`;
}

export const checksCard = (shownRun: ShownRun): Html =>
  html`<div class="card">${shownRun.report.checks.map((check) => checkView(shownRun, check))}</div>`;
