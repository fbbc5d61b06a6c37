// The words and links that a site's lists share. `top` leads from a page to the top of the site.
import type { SiteMovement, SiteRun } from '../../schema/generated/site-index.ts';
import { excerpt, signed } from '../../schema/words.ts';
import { COMPARE_PAGE, FEED, runPagePath } from '../../store/remote/layout.ts';
import { LEVEL_MEANINGS, levelsIn } from '../../verifiers/levels.ts';
import { type Content, type Html, html } from '../html.ts';
import { fragmentOf } from '../location.ts';

export const titleOf = (target: string | null): string => excerpt(target ?? 'Unknown target');
export const verdictOf = ({ verdict }: SiteRun): string => excerpt(verdict ?? 'no verdict', 24);
export const dayOf = ({ started }: SiteRun): string => started?.split('T')[0] ?? 'undated';
export const scoreOf = ({ score }: SiteRun): Content => score ?? html`<span class="muted">unknown</span>`;

export const linkTo = (top: string, run: string, words: Content): Html =>
  html`<a href="${top}${runPagePath(run)}">${words}</a>`;

export const comparisonPath = ({ run }: SiteRun, { since }: SiteMovement): string =>
  COMPARE_PAGE + fragmentOf({ runs: [since, run] });

export const feedLink = (top: string): Html =>
  html`\n<link rel="alternate" type="application/atom+xml" title="Changes" href="${top}${FEED}">`;

type Trend = 'regressed' | 'improved' | 'changed' | 'same';

export function trendOf({ points, moves, regressions }: SiteMovement): Trend {
  if (regressions.length > 0) return 'regressed';
  return (points ?? 0) > 0 ? 'improved' : moves.length > 0 ? 'changed' : 'same';
}

/** Each has a shape and a word as well as a colour. */
const TRENDS: Record<Trend, [tone: string, sign: string, word: string]> = {
  regressed: ['bad', '▼', 'regressed'],
  improved: ['good', '▲', 'improved'],
  changed: ['info', '◆', 'changed'],
  same: ['quiet', '', 'steady'],
};

export function trendView(movement: SiteMovement): Html {
  const [tone, sign, word] = TRENDS[trendOf(movement)];
  const points = movement.points ?? 0;
  // A score can rise in a run that regressed in another way, and then the word must be seen.
  const aside = points > 0 && word === 'regressed' ? html`, ${word}` : html`<span class="for-readers">, ${word}</span>`;
  const words = points ? html`${signed(points)}${aside}` : word;
  return html`<span class="trend-of ${tone}">${sign && html`<span aria-hidden="true">${sign} </span>`}${words}</span>`;
}

export function levelLegend(runs: readonly SiteRun[]): Content {
  const lines = levelsIn(runs).map((level) => html`<span class="level">${level}</span> ${LEVEL_MEANINGS[level]}<br>`);
  return html`<p class="muted levels">The audit says whether a run's evidence bears out its verdict and score, not whether the target did well.<br>${lines}</p>`;
}
