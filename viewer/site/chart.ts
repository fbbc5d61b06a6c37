// A target's scores over time. Across, every length is a percentage, so the text keeps its size at any width.
import type { SiteRun } from '../../schema/generated/site-index.ts';
import { runPagePath } from '../../store/remote/layout.ts';
import { type Content, type Html, html } from '../html.ts';
import { percent } from '../views/parts.ts';
import { dayOf } from './cells.ts';
import type { Target } from './targets.ts';

const [TOP, BOTTOM, HEIGHT] = [24, 184, 216];
/** A narrow screen gets a chart of its own, with few enough points for a finger to tell apart. */
const MOST_POINTS = { wide: 60, narrow: 10 };
/** More labels than this would run into each other. */
const MOST_LABELS = 20;

/** Each kind of run has a shape of its own. */
const MARKS = {
  verified: html`<circle class="point good solid" r="5"/>`,
  incomplete: html`<circle class="point open" r="4.5"/>`,
  failed: html`<path class="point bad" d="M-5-5 5 5M5-5-5 5"/>`,
  retracted: html`<path class="point quiet" d="M0-6 6 0 0 6-6 0zM-9 0H9"/>`,
};

type Scored = SiteRun & { score: number };

const kindOf = ({ retraction, outcome }: SiteRun) => (retraction && outcome !== 'failed' ? 'retracted' : outcome);

function legendOf(runs: readonly SiteRun[]): Content {
  return Object.entries(MARKS).map(
    ([kind, mark]) =>
      runs.some((run) => kindOf(run) === kind) &&
      html`<span><svg viewBox="-10 -10 20 20" aria-hidden="true">${mark}</svg>${kind}</span>`,
  );
}

function figureOf(runs: readonly Scored[], standing: ReadonlySet<SiteRun>): Html {
  const most = Math.ceil(Math.max(100, ...runs.map(({ score }) => score)) / 100) * 100;
  const heightOf = (score: number) => Math.round(BOTTOM - ((BOTTOM - TOP) * score) / most);
  const points = runs.map((run, index) => ({ run, x: percent(index + 0.5, 0, runs.length), y: heightOf(run.score) }));

  const grid = [0, 0.25, 0.5, 0.75, 1].map((share) => {
    const y = heightOf(share * most);
    return html`<line class="rule" x2="100%" y1="${y}" y2="${y}"/><text class="scale" x="-8" y="${y + 4}">${share * most}</text>`;
  });
  const joined = points.filter(({ run }) => standing.has(run) && run.outcome !== 'failed');
  const lines = joined.map((to, index) => {
    const from = joined[index - 1];
    const isComparable = from && from.run.rubric === to.run.rubric;
    return isComparable && html`<line class="trend" x1="${from.x}" y1="${from.y}" x2="${to.x}" y2="${to.y}"/>`;
  });
  // Each run's link is a column of the chart's full height, so that no two overlap.
  const marks = points.map(({ run, x, y }, index) => {
    const label = runs.length <= MOST_LABELS && html`<text class="value" y="-11">${run.score}</text>`;
    const column = html`<rect class="reach" x="${percent(index, 0, runs.length)}" width="${percent(1, 0, runs.length)}" height="${BOTTOM + 10}"/>`;
    return html`<a href="../${runPagePath(run.run)}" tabindex="-1"><title>${dayOf(run)}: ${run.score}, ${kindOf(run)}</title>${column}<svg x="${x}" y="${y}">${MARKS[kindOf(run)]}${label}</svg></a>`;
  });
  const [first, last] = [runs[0], runs.at(-1)].map((run) => run && dayOf(run));
  return html`<svg class="plot" height="${HEIGHT}" aria-hidden="true">
${grid}${lines}${marks}
<text y="${HEIGHT - 8}">${first}</text><text class="scale" x="100%" y="${HEIGHT - 8}">${last}</text>
</svg>`;
}

function chartOf({ runs, standing }: Target, shown: readonly Scored[], screen?: keyof typeof MOST_POINTS): Html {
  const extent =
    shown.length < runs.length ? `The latest ${shown.length} scores of ${runs.length} runs` : 'The score of each run';
  return html`<figure class="card chart ${screen}">${figureOf(shown, new Set(standing))}
<figcaption><p class="legend">${legendOf(shown)}</p>
<p class="muted">${extent}, evenly spaced. The line passes over failed and retracted runs, and breaks where the rubric changes.</p></figcaption></figure>`;
}

/** A target with only one score gets no chart. */
export function scoreChart(target: Target): Content {
  const scored = target.runs.filter((run): run is Scored => run.score !== null);
  if (scored.length <= MOST_POINTS.narrow) return scored.length > 1 && chartOf(target, scored);
  return (['wide', 'narrow'] as const).map((screen) => chartOf(target, scored.slice(-MOST_POINTS[screen]), screen));
}
