import { diffRuns } from '../../diff/diff.ts';
import { outlineOf, type Row, type Section } from '../../diff/outline/outline.ts';
import { type Content, type Html, html } from '../html.ts';
import { notice, outcomeBadge } from './badge.ts';
import { checksCard } from './checks.ts';
import { filesCard } from './files.ts';
import { outcomeCard, targetTitle } from './outcome.ts';
import { atMost, folded, list, section } from './parts.ts';
import { fact, type Scene } from './scene.ts';

const MOST_ROWS = 500;
const TONES = { better: 'good', worse: 'bad' } as const;

function values({ from, to }: Row): Content {
  if (from === undefined || to === undefined) return from ?? to;
  return html`<span class="was">${from}</span> → <b>${to}</b>`;
}

const rowView = (row: Row): Html =>
  html`<div class="change ${row.tone && TONES[row.tone]}"><b class="sign">${row.sign}</b>
<div>${row.where && html`<span class="muted">${row.where}</span> `}${row.what}</div>
<div>${values(row)}${[row.remark, ...(row.notes ?? [])].map((words) => words && html`<div class="muted">${words}</div>`)}</div>
</div>`;

function sectionView({ title, rows, omitted }: Section): Html {
  const shown = atMost(MOST_ROWS, rows, (some) => some.map(rowView), 'probeseal diff --all');
  const more = omitted > 0 && html`<p class="muted">And ${omitted} more.</p>`;
  return html`<h3>${title}</h3><div class="card">${shown}${more}</div>`;
}

const tile = (row: Row): Html =>
  html`<div class="tile"><dt>${row.what}</dt><dd class="figure">${fact(`change of ${row.what}`, values(row))}</dd>
<dd>${row.remark}</dd></div>`;

/** What changed between two runs, and then the audit of each: a diff of evidence that fails its audit proves little. */
export function diffView(a: Scene, b: Scene): Html {
  // The page says what is wrong with a comparison, where the command would refuse to make it.
  const diff = diffRuns(a, b, { force: true });
  const { runs, alerts, headline, sections, uncompared, total, setAside } = outlineOf(diff);
  const scenes = [a, b];
  const sides = scenes.map(({ report, index }) => {
    const [letter, , started] = runs[index] ?? [];
    return html`<a href="#run-${index}">Run ${letter}</a>, ${started}: ${outcomeBadge(report)}${!a.live && ', as stated'}<br>`;
  });
  const audits = scenes.map((scene) => {
    const [letter, target, started] = runs[scene.index] ?? [];
    const checks = folded('Every check', checksCard(scene), scene.report.outcome !== 'verified');
    const files = scene.live && folded('Every file', filesCard(scene));
    const body = html`<div data-run="${letter}">${outcomeCard(scene)}${checks}${files}</div>`;
    return section(`run-${scene.index}`, `Run ${letter}`, `${target}, ${started}`, body);
  });
  const failed = scenes.some(({ report }) => report.outcome === 'failed');
  return html`<h1>${targetTitle(b.report)}: what changed</h1><p class="lead">${sides}</p>
${failed && notice('bad', html`<strong>A run fails its audit</strong>, so this comparison may mislead.`)}
${alerts.length > 0 && notice('warn', list(alerts))}
<div class="outcome quiet${!a.live && ' stated'}"><dl class="tiles compared">${headline.map(tile)}</dl>
<p class="closing">${fact('changes', total)}. ${setAside && `${setAside}.`}${!a.live && ' As stated, not rechecked.'}</p></div>
${diff.regressions.length > 0 && notice('warn', html`<strong>Regressions</strong>${list(diff.regressions)}`)}
${section('changes', 'Changes', 'From run A to run B. Ids, times, masks and latency are set aside.', [
  sections.length > 0 ? sections.map(sectionView) : notice('info', `${total}.`),
  uncompared.length > 0 && html`<h3>Not compared</h3>${list(uncompared)}`,
  a.live && folded('Every change in full, and what was set aside', outlineOf(diff, true).sections.map(sectionView)),
])}
${audits}`;
}
