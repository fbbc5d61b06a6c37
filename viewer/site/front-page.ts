// Each target's latest run. The filters work by CSS alone; viewer/browser/lists/ adds searching and sorting.
import type { LogState } from '../../schema/checkpoint.ts';
import { LEVELS } from '../../schema/report.ts';
import { plural } from '../../schema/words.ts';
import { CHECKPOINT, CSV_INDEX, FEED, JSON_INDEX, PUBLIC_KEY } from '../../store/remote/layout.ts';
import { type Content, type Html, html } from '../html.ts';
import { targetPagePath } from '../names.ts';
import { type Assets, pageOf } from '../shell.ts';
import { badge, outcomeBadge } from '../views/badge.ts';
import { code, section, table, terms } from '../views/parts.ts';
import {
  comparisonPath,
  dayOf,
  feedLink,
  levelLegend,
  linkTo,
  scoreOf,
  titleOf,
  trendOf,
  trendView,
  verdictOf,
} from './cells.ts';
import type { Target } from './targets.ts';

const ID = 'probeseal-targets';
export const FRONT_MARK = `id="${ID}"`;

const COLUMNS = ['Target', 'Verdict', 'Score', 'Moved', 'Audit', 'Probed', 'Runs'];

/** lists.css has a rule for each. */
const FILTERS = {
  regressed: 'Regressed',
  improved: 'Improved',
  failed: 'Audit failed',
  incomplete: 'Audit incomplete',
  corrected: 'Retracted or purged',
};

function filtersPassedBy({ runs, standing }: Target): string[] {
  const latest = standing.at(-1);
  const isCorrected = runs.some(({ retraction, purged }) => retraction || purged);
  const facts = [latest?.movement && trendOf(latest.movement), latest?.outcome, isCorrected && 'corrected'];
  return Object.keys(FILTERS).filter((filter) => facts.includes(filter));
}

function tallyOf({ runs }: Target): Content {
  const counts = {
    failed: runs.filter(({ outcome }) => outcome === 'failed').length,
    retracted: runs.filter(({ retraction }) => retraction).length,
    purged: runs.filter(({ purged }) => purged).length,
  };
  const remarks = Object.entries(counts).flatMap(([word, count]) => (count > 0 ? `${count}\u00a0${word}` : []));
  return [runs.length, remarks.length > 0 && html` <small class="muted">(${remarks.join(', ')})</small>`];
}

function cellsOf(target: Target): Content[] {
  const name = html`<a href="${targetPagePath(target.name)}">${titleOf(target.name)}</a>`;
  const latest = target.standing.at(-1);
  const absence = target.runs.some(({ retraction }) => retraction) ? 'retracted' : 'superseded';
  if (!latest) return [name, badge('quiet', absence), false, false, false, false, tallyOf(target)];
  const { movement, purged } = latest;
  return [
    name,
    verdictOf(latest),
    scoreOf(latest),
    movement
      ? html`<a href="${comparisonPath(latest, movement)}"${movement.moves.length > 0 && html` title="${movement.moves.join(', ')}"`}>${trendView(movement)}</a>`
      : movement === null && html`<span class="muted tight">first run</span>`,
    [
      html`<span class="tight">${outcomeBadge(latest)}</span>`,
      purged && html` <small class="muted">file purged</small>`,
    ],
    linkTo('', latest.run, dayOf(latest)),
    tallyOf(target),
  ];
}

/** What each column sorts by, under its name in lower case. A row that lacks a key goes last. */
function attributesOf(target: Target, place: number): Html {
  const latest = target.standing.at(-1);
  const { movement, level, outcome } = latest ?? {};
  const keys = {
    target: place,
    verdict: latest?.verdict && verdictOf(latest),
    score: latest?.score,
    // A regression that cost no points still comes before the runs that stayed.
    moved: movement && (movement.points || (trendOf(movement) === 'regressed' ? -0.5 : 0)),
    audit: outcome && (level ? LEVELS.indexOf(level) : outcome === 'failed' ? -2 : -1),
    probed: latest?.started,
    runs: target.runs.length,
  };
  const data = Object.entries(keys).map(([key, value]) => (value ?? null) !== null && html` data-${key}="${value}"`);
  return html` class="${filtersPassedBy(target)
    .map((filter) => `is-${filter}`)
    .join(' ')}"${data}`;
}

function filtersView(targets: readonly Target[]): Content {
  const passed = targets.flatMap(filtersPassedBy);
  const choice = (filter: string, words: string, count: number) =>
    count > 0 &&
    html`<input type="radio" name="show" class="for-readers" id="show-${filter}" value="${filter}"${filter === 'all' && html` checked`}><label for="show-${filter}">${words} <b>${count}</b></label>`;
  return [
    choice('all', 'All', targets.length),
    Object.entries(FILTERS).map(([filter, words]) =>
      choice(filter, words, passed.filter((one) => one === filter).length),
    ),
  ];
}

const CONTROLS = html`<div class="controls scripted">
<input type="search" id="search" placeholder="Target, verdict or level" aria-label="Search by target, verdict or level">
<label>Sort <select id="sort"></select></label><span id="count" class="muted" role="status"></span></div>`;

/** `signer` is the fingerprint of the site's key. */
export function frontPageOf(targets: readonly Target[], log: LogState, signer: string, assets: Assets): string {
  const runs = targets.reduce((sum, target) => sum + target.runs.length, 0);
  const facts = terms({
    Log: html`${code(log.origin)}, with ${plural(log.size, 'entry', 'entries')}`,
    Key: code(signer),
    Files: [CHECKPOINT, PUBLIC_KEY, JSON_INDEX].map((path, at) => html`${at > 0 && ', '}<a href="${path}">${path}</a>`),
  });
  const check = html`<p>This list is its publisher's word. Each run's page audits that run's evidence in your browser. To audit every run, and to notice later if one is changed or removed:</p>
<pre class="command-only">probeseal pull <span data-site-url>URL-OF-THIS-SITE/</span> --key publisher.pub
probeseal audit --all</pre>
<p class="muted">Get the key from the publisher, by a way that you trust: a key that comes with a site proves nothing.</p>
${facts}`;
  const body = html`<h1>Verdicts</h1>
<p class="lead">${plural(runs, 'run')} of ${plural(targets.length, 'target')}. Each row shows a target's latest run, and how it moved since the one before.</p>
<div class="filtered" role="group" aria-label="Targets to show">${filtersView(targets)}${CONTROLS}
<div class="card targets" id="${ID}">${table(COLUMNS, targets.map(cellsOf), targets.map(attributesOf))}</div></div>
${levelLegend(targets.flatMap(({ standing }) => standing.slice(-1)))}
${section('recheck', 'Check it yourself', '', check)}`;
  return pageOf({
    title: 'Verdicts · probeseal',
    assets: { linked: assets, top: '' },
    head: feedLink(''),
    nav: html`<a href="${FEED}">Feed of changes</a><a href="${CSV_INDEX}" download>CSV</a><a href="#recheck">Check it yourself</a>`,
    body,
  });
}
