import { headingOf, type RunHeading } from '../../evidence/heading.ts';
import type { Run } from '../../evidence/run.ts';
import { lookUp } from '../../rubric/names.ts';
import type { AuditReport, Outcome } from '../../schema/report.ts';
import { excerpt, formatTime, shortDigest } from '../../schema/words.ts';
import { scrubDeep } from '../../secrets/scrub.ts';
import { runPagePath } from '../../store/remote/layout.ts';
import { type Content, type Html, html } from '../html.ts';
import { inPageTerms } from './advice.ts';
import { badge, icon, levelPill, notice, TONES } from './badge.ts';
import { code, list } from './parts.ts';
import { fact, type ShownRun } from './shown-run.ts';

const MOST_REASONS = 3;

const MEANINGS: Record<Outcome, [title: string, meaning: string]> = {
  verified: ['Evidence verified', 'The evidence is unaltered and consistent, and the score follows from the rubric.'],
  incomplete: ['Audit incomplete', 'No check failed, but the verdict and score could not be confirmed in full.'],
  failed: ['Audit failed', 'Do not rely on this verdict or score.'],
};

/** A rubric may call a band "verified" or "unverified", in a sense of its own. */
export const BAND_MEANING = "the rubric's grade of the target, not a result of the audit";

export const scrubbedHeadingOf = (run: Run): RunHeading => scrubDeep(headingOf(run), run.scrub);

/** Why the score is lower than the points that were earned, if a cap is the cause. */
export function capReason({ run, report }: ShownRun): string | undefined {
  const { raw = null, total, cap = null } = run.assessment.scorecard ?? {};
  if (raw === null || cap === null || total !== cap || raw <= cap) return undefined;
  return `the rubric allows at most ${cap} when the verdict is “${excerpt(report.verdict ?? '', 40)}”`;
}

export const targetTitle = ({ target }: AuditReport): string => excerpt(target ?? 'Unknown target');

export function heading({ run, report }: ShownRun): Html {
  const { target, reference_task: task } = run.entry?.value ?? {};
  const { start } = run.timeline;
  const said = [
    target && excerpt(run.scrub(target)),
    start !== undefined && html`<span class="tight">probed on ${formatTime(start).slice(0, 10)}</span>`,
  ];
  return html`<h1>${fact('target', targetTitle(report))}</h1>
<p class="lead">${said.filter(Boolean).map((words, at) => [at > 0 && ' · ', words])}${task && html`<br>Task: ${excerpt(run.scrub(task), 400)}`}</p>`;
}

function corrections({ run, top }: ShownRun): Content {
  return run.source.attachments.corrections.map((entry) => {
    const what =
      entry.kind === 'retract'
        ? fact('retraction', 'This run was retracted')
        : fact(`purge ${shortDigest(entry.sha256)}`, `A file (${shortDigest(entry.sha256)}) was purged`);
    const successor = entry.kind === 'retract' && entry.supersededBy;
    const linked = (id: string) =>
      top === undefined ? code(id) : html`<a href="${top}${runPagePath(id)}">${code(id)}</a>`;
    return notice(
      'warn',
      html`<strong>${what}</strong> on ${entry.time.slice(0, 10)}: “${run.scrub(entry.reason)}”
${successor && html`It is superseded by ${linked(successor)}.`}`,
    );
  });
}

/** The checks that decided an outcome other than `verified`, and what each found. */
export function reasonsIn({ outcome, checks }: AuditReport): { id: string; words: string }[] {
  const status = outcome === 'failed' ? 'fail' : 'unchecked';
  const deciding = checks.filter((check) => check.status === status && (check.required || status === 'fail'));
  return deciding.map(({ id, summary, findings }) => {
    const words = findings.find(({ severity }) => severity === 'error')?.message ?? inPageTerms(summary);
    return { id, words: excerpt(words, 200) };
  });
}

function reasons({ report, index }: ShownRun): Content {
  const items = reasonsIn(report).map(({ id, words }) => html`<a href="#check-${index}-${id}">${id}</a>: ${words}`);
  const more = items.length - MOST_REASONS;
  return list(more > 1 ? [...items.slice(0, MOST_REASONS), `and ${more} more checks`] : items);
}

const tile = (name: string, value: Content, remark: Content): Html =>
  html`<div class="tile"><dt>${name}</dt><dd class="figure">${value}</dd><dd>${remark}</dd></div>`;

function verdictTile({ run, report: { verdict, blocker } }: ShownRun): Html {
  const { verdicts, blockers } = run.assessment.rubric ?? {};
  const label = lookUp(blockers, blocker ?? undefined)?.label ?? lookUp(verdicts, verdict ?? undefined)?.label;
  const remark = [blocker && `Blocker: ${blocker}`, label && excerpt(run.scrub(label), 160)]
    .filter(Boolean)
    .join(' · ');
  return tile("The probe's verdict", fact('verdict', excerpt(verdict ?? 'none')), remark);
}

/** The large number is the one that the evidence gives. A claim that differs stands below it. */
function scoreTile(shownRun: ShownRun): Html {
  const { run, report } = shownRun;
  const { total, rungs, published } = report.score;
  const { max, arithmetic, band } = run.assessment.scorecard ?? {};
  const value = html`${fact('score', total ?? 'unknown')}${total !== null && !!max && html`<small> / ${max}</small>`}`;
  const claim = published !== null && published !== total && `Published as ${published}`;
  const remark = total === null ? rungs !== null && `The rungs add up to ${rungs}` : excerpt(arithmetic ?? '');
  return tile('Score, recomputed', value, [
    claim && html`${badge(total === null ? 'open' : 'bad', claim)}<br>`,
    remark,
    capReason(shownRun) && `: ${capReason(shownRun)}`,
    band && html`<br>Band “${excerpt(run.scrub(band), 40)}”: ${BAND_MEANING}`,
  ]);
}

function signatureTile({ report: { signer, checks }, live }: ShownRun): Html {
  // The check is required only if a key was given, and it fails unless that key signed.
  const { status, required: keyed } = checks.find(({ id }) => id === 'signature') ?? {};
  if (status === 'fail') return tile('Signature', 'rejected', 'No trusted signature covers this run');
  if (!signer) return tile('Signature', 'unsigned', 'Anyone could have sealed this run');
  if (keyed && !live) return tile('Signature', 'signed', "By a key that this page's maker chose");
  if (status === 'pass') return tile('Signature', 'trusted', 'Made by a key that you gave');
  if (keyed) return tile('Signature', 'trusted', 'Made by a key that you gave, but not all it states could be checked');
  return tile('Signature', 'unconfirmed', html`Signed, but by whom? <a href="#recheck">Give a key that you trust</a>`);
}

/** What the verdict rests on. */
const levelLine = ({ report: { level, grounds } }: ShownRun): Content =>
  level && html`<p>Level <strong>${fact('level', level)}</strong>, ${grounds.meaning}.</p>`;

/** All that a reader needs at a glance: whether the evidence holds, and what it says. */
export function outcomeCard(shownRun: ShownRun): Html {
  const { outcome, level, summary, run, checks } = shownRun.report;
  const makersKey = !shownRun.live && checks.some(({ id, required }) => id === 'signature' && required);
  const [title, meaning] = MEANINGS[outcome];
  return html`${corrections(shownRun)}
<div class="outcome ${TONES[outcome]}${!shownRun.live && ' stated'}">
<div class="verdict-of-audit">${icon(TONES[outcome])}<div>
<h2>${fact('outcome', title)}${levelPill(level)}${!shownRun.live && html` <small>as stated, not rechecked</small>`}</h2>
<p>${meaning}</p>${levelLine(shownRun)}${reasons(shownRun)}
</div></div>
<dl class="tiles of-run">${[verdictTile, scoreTile, signatureTile].map((draw) => draw(shownRun))}</dl>
<p class="closing">${summary}<br>${makersKey && html`The key was given by this page's maker. It is not one that you have chosen to trust.<br>`}Run <code>${fact('run', run)}</code></p>
</div>`;
}
