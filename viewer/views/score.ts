import { type Proofs, proofsOf, repeatsWording, taskWording } from '../../evidence/proof.ts';
import { lookUp } from '../../rubric/names.ts';
import type { AdjustmentLine, RungLine, Scorecard } from '../../rubric/scorecard.ts';
import { excerpt, signed } from '../../schema/words.ts';
import { scrubDeep } from '../../secrets/scrub.ts';
import { type Content, type Html, html } from '../html.ts';
import { badge, notice } from './badge.ts';
import { BAND_MEANING, capReason } from './outcome.ts';
import { atMost, code, percent, section } from './parts.ts';
import { profileNotice, proofView } from './proof.ts';
import type { ShownRun } from './shown-run.ts';

const MOST_LINES = 100;
const MOST_RUNGS = 24;

/** Each rung that the rubric offers, with the one that was given filled in. */
function ladderOf({ ladder, points }: RungLine): Content {
  const lowest = Math.max(0, ladder.findIndex((rung) => rung.points === points) - MOST_RUNGS / 2);
  const rungs = ladder.slice(lowest, lowest + MOST_RUNGS).map((rung) => {
    const given = rung.points === points;
    const below = points !== null && rung.points < points;
    const state = given ? html` class="given" aria-current="true"` : below && html` class="below"`;
    return html`<li${state} title="${rung.label}"><span>${rung.points}</span></li>`;
  });
  const astray = points !== null && ladder.length > 0 && !ladder.some((rung) => rung.points === points);
  return [
    rungs.length > 0 && html`<ol class="ladder" aria-label="Rungs">${rungs}</ol>`,
    astray && badge('warn', `${points} is not a known rung`),
  ];
}

const scoreRow = (name: Content, picture: Content, words: Content, points: Content): Html =>
  html`<div class="score-row"><b>${name}</b><div>${picture}</div><div class="why">${words}</div><b class="points">${points}</b></div>`;

/** The points against the rubric's maximum, with what the cap takes away drawn hollow. */
function gauge({ total, raw, cap, max, arithmetic }: Scorecard): Content {
  if (total === null || raw === null || !max) return false;
  const at = (points: number) => percent(points, 0, max);
  const anchor = cap !== null && cap < max / 5 ? 'start' : 'end';
  return html`<svg class="gauge" role="img" aria-label="${arithmetic}, of ${max}">
<rect class="track" y="22" width="100%" height="14" rx="3"/>
${raw > total && html`<rect class="lost" y="22.5" width="${at(raw)}" height="13" rx="3"/>`}
<rect class="earned" y="22" width="${at(total)}" height="14" rx="3"/>
${
  cap !== null &&
  html`<line x1="${at(cap)}" x2="${at(cap)}" y1="4" y2="42"/>
<text x="${at(cap)}" dx="${anchor === 'end' ? -6 : 6}" y="14" text-anchor="${anchor}">cap for this verdict: ${cap}</text>`
}
<text y="54">0</text><text x="100%" y="54" text-anchor="end">${max}</text></svg>`;
}

/** With no rubric at hand, there are still the rungs that the run claims. */
function linesOf({ run }: ShownRun): Pick<Scorecard, 'rungs' | 'bonuses' | 'findings'> {
  const { scorecard, judgement } = run.assessment;
  const unpriced = (id: string) => ({ id, points: null, label: null });
  return (
    scorecard ?? {
      rungs: [...judgement.rungs].map(([dimension, points]) => ({ dimension, points, label: null, ladder: [] })),
      bonuses: judgement.bonuses.map(unpriced),
      findings: judgement.findings.map(unpriced),
    }
  );
}

/** The verdict earns no points, but it sets the cap, and cites evidence as they do. */
function verdictRows(shownRun: ShownRun, { task, blocker }: Proofs): Content {
  const { verdict, blocker: kind } = shownRun.report;
  const label = lookUp(shownRun.run.assessment.rubric?.blockers, kind ?? undefined)?.label;
  const row = (name: string, value: string | null, wording: string, proof: Content) =>
    scoreRow(name, code(value && excerpt(value)), html`<div>${shownRun.run.scrub(wording)}</div>${proof}`, '');
  return [
    task && row('task', verdict, taskWording({ blocker }), proofView(shownRun, task, !blocker)),
    blocker &&
      row(
        kind ? 'blocker' : 'verdict',
        kind ?? verdict,
        label ?? 'What stopped the task',
        proofView(shownRun, blocker),
      ),
  ];
}

const CAVEATS = {
  pinned: undefined,
  auditor: undefined,
  shipped: 'The pinned rubric is not in the bundle. These ladders come from a restatement of it, and may lack rungs.',
  none: 'The pinned rubric is not in the bundle, or cannot be read, so these rungs cannot be compared with their ladders.',
};

export function scoreCard(shownRun: ShownRun): Html {
  const { scrub, assessment } = shownRun.run;
  const { scorecard, reasons, basis } = assessment;
  const { rungs, bonuses, findings } = scrubDeep(linesOf(shownRun), scrub);
  const proofs = proofsOf(shownRun.run);
  const why = (topic: 'rung' | 'bonus' | 'finding', name: string, label: string | null) => {
    const reason = excerpt(scrub(reasons.get(name) ?? ''), 600);
    return [
      label && html`<div>${label}</div>`,
      !repeatsWording(reason, label) && html`<div class="muted">${reason}</div>`,
      proofView(shownRun, proofs.of(topic, name)),
    ];
  };
  const adjustment = (kind: 'bonus' | 'finding', sign: number) => (line: AdjustmentLine) =>
    scoreRow(kind, code(line.id), why(kind, line.id, line.label), signed(line.points && sign * line.points));
  const rows = [
    ...rungs.map((line) =>
      scoreRow(line.dimension, ladderOf(line), why('rung', line.dimension, line.label), line.points ?? '?'),
    ),
    ...bonuses.map(adjustment('bonus', 1)),
    ...findings.map(adjustment('finding', -1)),
  ];
  const caveat = CAVEATS[basis];
  const band =
    scorecard?.band && html`<p class="muted">The band is “${scrub(scorecard.band)}”. That is ${BAND_MEANING}.</p>`;
  const cap = capReason(shownRun) && html`<span class="muted">: ${capReason(shownRun)}</span>`;
  const sum =
    scorecard &&
    html`<div class="score-sum"><p class="total"><span>${scorecard.arithmetic}${cap}</span><b>${scorecard.total ?? '?'}</b></p>
${gauge(scorecard)}${band}</div>`;
  return rows.length === 0
    ? notice('open', 'No rungs could be read from this run.')
    : html`${caveat && notice('open', caveat)}${profileNotice(shownRun)}<div class="card">${verdictRows(shownRun, proofs)}${atMost(MOST_LINES, rows, (shown) => shown, 'probeseal explain')}${sum}</div>`;
}

export const scoreSection = (shownRun: ShownRun): Html =>
  section(
    'score',
    'Score',
    'The probe chose one rung on each ladder. The audit checks the sum and the cited evidence, not whether each choice was fair.',
    scoreCard(shownRun),
  );
