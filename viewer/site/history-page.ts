// One target's runs, newest first.
import type { SiteRun } from '../../schema/generated/site-index.ts';
import { excerpt, listOf, plural, shortDigest, shortId } from '../../schema/words.ts';
import { bundlePath, FEED } from '../../store/remote/layout.ts';
import { type Content, type Html, html } from '../html.ts';
import { badgePath, downloadName, targetPagePath } from '../names.ts';
import { type Assets, pageOf } from '../shell.ts';
import { outcomeBadge } from '../views/badge.ts';
import { siteLinks } from '../views/nav.ts';
import { code, section, table } from '../views/parts.ts';
import { badgeWords } from './badge.ts';
import {
  comparisonPath,
  dayOf,
  feedLink,
  levelLegend,
  linkTo,
  scoreOf,
  titleOf,
  trendView,
  verdictOf,
} from './cells.ts';
import { scoreChart } from './chart.ts';
import type { Target } from './targets.ts';

const TOP = '../';
const MOST_PURGES = 3;

const runLink = (run: string): Html => linkTo(TOP, run, code(shortId(run)));

function movementView(run: SiteRun): Content {
  const { movement } = run;
  if (!movement) return movement === null && html`<div class="muted">No earlier run to compare with</div>`;
  const { moves, regressions, points } = movement;
  // A lower score is already shown in its own column. Any other regression needs its reason.
  const why = (points ?? 0) >= 0 && regressions.length > 0 && html`<div>${excerpt(listOf(regressions, 3), 200)}</div>`;
  return html`<div class="moves">${trendView(movement)}${moves.map((move) => html` <span>${move}</span>`)}</div>${why}<a class="compare" href="${TOP}${comparisonPath(run, movement)}">Compare with the run before</a>`;
}

function remarksOn(run: SiteRun, { repeats }: Target): Content {
  const { outcome, why, retraction, purged, purges = [] } = run;
  const [successor, counted] = [retraction?.supersededBy, repeats.get(run.run)];
  const remark = (tone: string, words: Content) => html`<div class="remark ${tone}">${words}</div>`;
  return [
    why &&
      outcome !== 'verified' &&
      remark(
        outcome === 'failed' ? 'bad' : 'open',
        html`<strong>${outcome === 'failed' ? 'Fails' : 'Unchecked'}</strong> ${why}`,
      ),
    retraction &&
      remark(
        'warn',
        html`<strong>Retracted</strong> on ${retraction.time.slice(0, 10)}: “${retraction.reason}”${successor && html`<br>Superseded by ${runLink(successor)}`}`,
      ),
    counted && remark('quiet', html`Another archive of this transcript counts in its place: ${runLink(counted)}`),
    purges
      .slice(0, MOST_PURGES)
      .map(({ path, time, reason }) =>
        remark('warn', html`<strong>Purged</strong> ${code(path)} on ${time.slice(0, 10)}: “${reason}”`),
      ),
    purges.length > MOST_PURGES && remark('warn', `And ${plural(purges.length - MOST_PURGES, 'more file')}`),
    purged && purges.length === 0 && remark('warn', 'A file was purged'),
  ];
}

function cellsOf(run: SiteRun, target: Target): Content[] {
  const { started, retraction, rubric, rubricTitle } = run;
  const claim = (content: Content) => (retraction ? html`<s>${content}</s>` : content);
  const time = started && html` <span class="muted">${started.slice(11, 16)}</span>`;
  return [
    [linkTo(TOP, run.run, dayOf(run)), time],
    claim(verdictOf(run)),
    claim(scoreOf(run)),
    outcomeBadge(run),
    [movementView(run), remarksOn(run, target)],
    rubric &&
      html`<span title="sha256 ${rubric}">${rubricTitle ? excerpt(rubricTitle, 40) : shortDigest(rubric)}</span>`,
    html`<a href="${TOP}${bundlePath(run.run)}" download="${downloadName(run)}">Download</a>`,
  ];
}

/** The snippet stays right as runs are added: the badge is replaced, and `#latest` leads on to the run that it shows. */
function badgeSection(target: Target): Html {
  const site = html`<span data-site-url>URL-OF-THIS-SITE/</span>`;
  const [image, link] = [html`${site}${badgePath(target.name)}`, html`${site}${targetPagePath(target.name)}#latest`];
  return section(
    'badge',
    'Badge',
    'It shows the latest run, and links to it.',
    html`<p><img src="${TOP}${badgePath(target.name)}" alt="${badgeWords(target)}"></p>
<h3>Markdown</h3><pre class="snippet">[![Probe verdict](${image})](${link})</pre>
<h3>HTML</h3><pre class="snippet">&lt;a href="${link}"&gt;&lt;img src="${image}" alt="Probe verdict"&gt;&lt;/a&gt;</pre>`,
  );
}

export function historyPageOf(target: Target, assets: Assets): string {
  const rows = target.runs.toReversed().map((run) => cellsOf(run, target));
  const latest = target.standing.at(-1);
  const lead = latest
    ? html`Latest: ${linkTo(TOP, latest.run, [verdictOf(latest), ', score ', scoreOf(latest)])}, ${dayOf(latest)}. Its audit: ${outcomeBadge(latest)}`
    : 'Every run of this target is retracted, or repeats another.';
  const about =
    'Newest first, with each audit as it was at publication. A row says what moved in the judgement, the rubric and the hosts; its comparison reads the steps too.';
  const runs = table(['Probed (UTC)', 'Verdict', 'Score', 'Audit', 'What moved', 'Rubric', 'Bundle'], rows);
  const body = html`<h1>${titleOf(target.name)}</h1>
<p class="lead" id="latest">${lead}</p>
${scoreChart(target)}
${runs && section('runs', plural(rows.length, 'run'), about, html`<div class="card history">${runs}</div>${levelLegend(target.runs)}`)}
${badgeSection(target)}`;
  return pageOf({
    title: `${titleOf(target.name)}: history · probeseal`,
    assets: { linked: assets, top: TOP },
    head: feedLink(TOP),
    nav: [siteLinks(TOP), html`<a href="${TOP}${FEED}">Feed of changes</a>`],
    body,
  });
}
