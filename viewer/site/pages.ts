// The front page and each target's history. Neither has a script.

import type { LogState } from '../../schema/checkpoint.ts';
import type { SiteRun } from '../../schema/generated/site-index.ts';
import { excerpt, plural, shortId } from '../../schema/words.ts';
import { bundlePath, CHECKPOINT, FRONT_PAGE, JSON_INDEX, PUBLIC_KEY, runPagePath } from '../../store/remote/layout.ts';
import { LEVEL_MEANINGS, levelsIn } from '../../verifiers/levels.ts';
import { type Content, type Html, html } from '../html.ts';
import { pageOf } from '../shell.ts';
import { badge, outcomeBadge } from '../views/badge.ts';
import { code, section, table, terms } from '../views/parts.ts';
import { dayOf, scoreChart } from './chart.ts';
import { type Target, targetPagePath } from './targets.ts';

/** By this, a later publish knows the front page for its own. */
const MARK = 'probeseal-targets';

export const isOurFrontPage = (page: string): boolean => page.includes(`id="${MARK}"`);

const titleOf = ({ name }: Target): string => excerpt(name ?? 'Unknown target');
const verdictOf = ({ verdict }: SiteRun): string => excerpt(verdict ?? 'no verdict', 24);
const scoreOf = ({ score }: SiteRun): Content => score ?? html`<span class="muted">unknown</span>`;

/** `top` leads from the page to the top of the site. */
const linkTo = (run: string, words: Content, top = '../'): Html =>
  html`<a href="${top}${runPagePath(run)}">${words}</a>`;

function levelLegend(runs: readonly SiteRun[]): Content {
  const lines = levelsIn(runs).map((level) => html`<span class="level">${level}</span> ${LEVEL_MEANINGS[level]}<br>`);
  return lines.length > 0 && html`<p class="muted levels">${lines}</p>`;
}

function targetRow(target: Target): Content[] {
  const { runs, standing } = target;
  const name = html`<a href="${targetPagePath(target.name)}">${titleOf(target)}</a>`;
  const counts = {
    failed: runs.filter(({ outcome }) => outcome === 'failed').length,
    retracted: runs.filter(({ retraction }) => retraction).length,
  };
  const remarks = Object.entries(counts).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  const tally = [runs.length, remarks.length > 0 && html` <span class="muted">(${remarks.join(', ')})</span>`];
  const latest = standing.at(-1);
  if (!latest) return [name, badge('quiet', 'retracted'), false, false, false, tally];
  const probed = linkTo(latest.run, dayOf(latest), '');
  return [name, verdictOf(latest), scoreOf(latest), outcomeBadge(latest), probed, tally];
}

/** `signer` is the fingerprint of the site's key, and `style` the path of its stylesheet. */
export function frontPageOf(targets: readonly Target[], log: LogState, signer: string, style: string): string {
  const runs = targets.reduce((sum, target) => sum + target.runs.length, 0);
  const facts = terms({
    Log: html`${code(log.origin)}, with ${plural(log.size, 'entry', 'entries')}`,
    Key: code(signer),
    Files: [CHECKPOINT, PUBLIC_KEY, JSON_INDEX].map((path, at) => html`${at > 0 && ', '}<a href="${path}">${path}</a>`),
  });
  const check = html`<p>This list is its publisher's word. Each run's page audits that run's evidence in your browser. To audit every run, and to notice later if one is changed or removed:</p>
<pre>probeseal pull URL-OF-THIS-SITE --key publisher.pub
probeseal audit --all</pre>
<p class="muted">Get the key from the publisher, by a way that you trust: a key that comes with a site proves nothing.</p>
${facts}`;
  const body = html`<h1>Verdicts</h1>
<p class="lead">${plural(runs, 'run')} of ${plural(targets.length, 'target')}. Each row shows a target's latest run.</p>
<div class="card targets" id="${MARK}">${table(['Target', 'Verdict', 'Score', 'Audit', 'Probed', 'Runs'], targets.map(targetRow))}</div>
${levelLegend(targets.flatMap(({ standing }) => standing.slice(-1)))}
${section('recheck', 'Check it yourself', '', check)}`;
  return pageOf({ title: 'Verdicts · probeseal', assets: { linked: { style } }, body });
}

function remarksOn(run: SiteRun, stands: boolean): Content {
  const { retraction, purged } = run;
  const successor = retraction?.supersededBy;
  const remarks = [
    retraction && html`<strong>Retracted</strong> on ${retraction.time.slice(0, 10)}: ${retraction.reason}`,
    successor && html`Superseded by ${linkTo(successor, code(shortId(successor)))}`,
    !retraction && !stands && 'A second archive of the same transcript',
    purged && 'A file was purged',
  ].filter(Boolean);
  return remarks.length > 0 && remarks.map((remark) => html`<span class="remark">${remark}</span>`);
}

export function historyPageOf(target: Target, style: string): string {
  const standing = new Set(target.standing);
  const rows = target.runs.toReversed().map((run) => {
    const claim = (content: Content) => (run.retraction ? html`<s>${content}</s>` : content);
    return [
      linkTo(run.run, run.started?.replace(/T(\d\d:\d\d).*/, ' $1') ?? 'undated'),
      claim(verdictOf(run)),
      claim(scoreOf(run)),
      outcomeBadge(run),
      html`<a href="../${bundlePath(run.run)}" download>${code(shortId(run.run))}</a>`,
      remarksOn(run, standing.has(run)),
    ];
  });
  const latest = target.standing.at(-1);
  const lead = latest
    ? html`Latest: ${linkTo(latest.run, [verdictOf(latest), ', score ', scoreOf(latest)])}, ${dayOf(latest)}. Its audit: ${outcomeBadge(latest)}`
    : 'No run of this target stands.';
  const about = 'Newest first. Each score is recomputed from the evidence, and each audit is as it was at publication.';
  const runs = table(['Started (UTC)', 'Verdict', 'Score', 'Audit', 'Bundle', 'Notes'], rows);
  const body = html`<h1>${titleOf(target)}</h1>
<p class="lead">${lead}</p>
${scoreChart(target)}
${runs && section('runs', plural(rows.length, 'run'), about, html`<div class="card history">${runs}</div>${levelLegend(target.runs)}`)}`;
  return pageOf({
    title: `${titleOf(target)}: history · probeseal`,
    assets: { linked: { style: `../${style}` } },
    nav: [['All targets', `../${FRONT_PAGE}`]],
    body,
  });
}
