import { diffRuns } from '../../diff/diff.ts';
import { outlineOf, type Row, type Section } from '../../diff/outline/outline.ts';
import { type Content, type Html, html } from '../html.ts';
import { fragmentOf } from '../location.ts';
import { downloadName } from '../names.ts';
import { notice, outcomeBadge } from './badge.ts';
import { evidenceLinks } from './change-links.ts';
import { checksCard } from './checks.ts';
import { filesCard } from './files.ts';
import { BAND_MEANING, capReason, outcomeCard, scrubbedHeadingOf, targetTitle } from './outcome.ts';
import { atMost, code, folded, hostName, list, section } from './parts.ts';
import { scoreCard } from './score.ts';
import { fact, type ShownRun } from './shown-run.ts';

const MOST_ROWS = 500;
const TONES = { better: 'good', worse: 'bad' } as const;

const letterOf = ({ index }: ShownRun): string => (index === 0 ? 'A' : 'B');

function values({ from, to }: Row): Content {
  if (from === undefined || to === undefined) return from ?? to;
  return html`<span class="was">${from}</span> → <b>${to}</b>`;
}

function rowView(shownRuns: readonly ShownRun[], row: Row): Html {
  const { sign, where, what = '', remark, notes = [], tone, change } = row;
  return html`<div class="change ${tone && TONES[tone]}"><b class="sign">${sign}</b>
<div>${where && html`<span class="muted">${where}</span> `}${change?.kind === 'egress' ? hostName(what) : what}</div>
<div>${values(row)}${[remark, ...notes].map((words) => words && html`<div class="muted">${words}</div>`)}${evidenceLinks(shownRuns, change)}</div>
</div>`;
}

function sectionView(shownRuns: readonly ShownRun[], { title, rows, omitted }: Section): Html {
  const shown = atMost(MOST_ROWS, rows, (some) => some.map((row) => rowView(shownRuns, row)), 'probeseal diff --all');
  const more = omitted > 0 && html`<p class="muted">And ${omitted} more.</p>`;
  return html`<h3>${title}</h3><div class="card">${shown}${more}</div>`;
}

const tile = (row: Row): Html =>
  html`<div class="tile"><dt>${row.what}</dt><dd class="figure">${fact(`change of ${row.what}`, values(row))}</dd>
<dd>${row.remark}</dd></div>`;

/** Which run a letter stands for, and which file it came from. */
function sideView(shownRun: ShownRun, started: string | undefined): Html {
  const { run, report, index, live, file = downloadName(scrubbedHeadingOf(run)) } = shownRun;
  return html`<li class="side"><a href="#run-${index}">Run ${letterOf(shownRun)}</a><div>${started} · ${outcomeBadge(report)}${!live && ', as stated'}<br>${code(file)}</div></li>`;
}

function auditOf(shownRun: ShownRun, lead: string): Html {
  const { live, name, report } = shownRun;
  const checks = folded('Every check', checksCard(shownRun), report.outcome !== 'verified');
  const evidence = live && [folded('Every point', scoreCard(shownRun)), folded('Every file', filesCard(shownRun))];
  const whole = live && html` · <a href="${fragmentOf({ runs: [name] })}">See this run alone</a>`;
  const body = html`<div data-run="${letterOf(shownRun)}">${outcomeCard(shownRun)}${checks}${evidence}</div>`;
  return section(`run-${shownRun.index}`, `Run ${letterOf(shownRun)}`, [lead, whole], body);
}

/** What changed between two runs, and then the audit of each: a diff of evidence that fails its audit proves little. */
export function diffView(a: ShownRun, b: ShownRun): Html {
  // The page says what is wrong with a comparison, where the command would refuse to make it.
  const diff = diffRuns(a, b, { force: true });
  const { runs, alerts, headline, sections, uncompared, total, setAside } = outlineOf(diff);
  const shownRuns = [a, b];
  const sectionsView = (shown: readonly Section[]) => shown.map((one) => sectionView(shownRuns, one));
  const swap = a.live && html`<a href="${fragmentOf({ runs: [b.name, a.name] })}">Swap A and B</a>`;
  const glosses = [
    ...shownRuns.map((shownRun) => capReason(shownRun) && `In run ${letterOf(shownRun)}, ${capReason(shownRun)}.`),
    diff.from.band !== diff.to.band && `The word beside the score is its band: ${BAND_MEANING}.`,
  ];
  const failed = shownRuns.some(({ report }) => report.outcome === 'failed');
  return html`<h1>${targetTitle(b.report)}: what changed</h1>
<ul class="sides-of-diff">${shownRuns.map((shownRun) => sideView(shownRun, runs[shownRun.index]?.[2]))}</ul>
${failed && notice('bad', html`<strong>A run fails its audit</strong>, so this comparison may mislead.`)}
${alerts.length > 0 && notice('warn', list(alerts))}
<div class="outcome quiet${!a.live && ' stated'}"><dl class="tiles compared">${headline.map(tile)}</dl>
<p class="closing">${glosses.map((words) => words && html`${words}<br>`)}${fact('changes', total)}. ${setAside && `${setAside}.`}${!a.live && ' As stated, not rechecked.'}</p></div>
${diff.regressions.length > 0 && notice('warn', html`<strong>Regressions</strong>${list(diff.regressions)}`)}
${section(
  'changes',
  'Changes',
  ['From run A to run B. Ids, times, masks and latency are set aside. ', swap],
  [
    sections.length > 0 ? sectionsView(sections) : notice('info', `${total}.`),
    uncompared.length > 0 && html`<h3>Not compared</h3>${list(uncompared)}`,
    a.live && folded('Every change in full, and what was set aside', sectionsView(outlineOf(diff, true).sections)),
  ],
)}
${shownRuns.map((shownRun) => auditOf(shownRun, runs[shownRun.index]?.slice(1, 3).join(', ') ?? ''))}`;
}
