// The pages that audit. Each holds what viewer/browser/ fills in, under the ids that it looks for.
import { bundlePath, PUBLIC_KEY } from '../store/remote/layout.ts';
import type { Audited } from '../verifiers/audit.ts';
import { type Content, dataUrl, type Html, html } from './html.ts';
import { type Assets, pageOf } from './shell.ts';
import { notice } from './views/badge.ts';
import { siteLinks } from './views/nav.ts';
import { scrubbedHeadingOf } from './views/outcome.ts';
import { type Offer, recheckSection } from './views/recheck.ts';
import { type Presented, shownRunsOf } from './views/shown-run.ts';
import { pageTitleOf, summaryView } from './views/summary.ts';

const CAR_TYPE = 'application/vnd.ipld.car';

const NOT_RECHECKED = notice(
  'open',
  html`<strong>Not rechecked.</strong> This summary is the word of whoever made the page. With scripts on, the page audits the evidence itself; or <a href="#recheck">check it yourself</a>.`,
);

const welcome = (
  top: string | undefined,
): Html => html`<h1>${top === undefined ? 'Audit a bundle' : 'Compare two runs'}</h1>
<p class="lead">${
  top === undefined
    ? "This page checks a probe's verdict against its sealed evidence. It works offline, and holds no run of its own."
    : "This page fetches the runs that its address names, and audits and compares them in your browser. Each row of a target's history links here."
}</p>
<noscript>${notice('open', 'Scripts are off, and this page needs them.')}</noscript>`;

/** `top` leads to the top of the page's site, if it has one. */
function bodyOf(runs: readonly (Presented & Pick<Offer, 'url'>)[], top?: string): Html {
  const offers = runs.map(({ run, url }) => ({ heading: scrubbedHeadingOf(run), url }));
  const view: Content = runs.length > 0 ? summaryView(shownRunsOf(runs, false)) : welcome(top);
  return html`<div id="status" role="status" tabindex="-1">${runs.length > 0 && NOT_RECHECKED}</div>
<div id="view"${top !== undefined && html` data-top="${top}"`}>${view}</div>
<dialog id="file" closedby="any" aria-labelledby="file-title"><button class="button" id="file-close">Close</button><div id="file-view" tabindex="0"></div></dialog>
${recheckSection(offers, top === undefined ? undefined : top + PUBLIC_KEY)}`;
}

/** One file that needs no other: it carries one bundle, two to compare, or none. Each report is the audit of its bytes. */
export function standalonePageOf(
  carried: readonly (Audited & { readonly bytes: Uint8Array })[],
  inline: Assets,
): string {
  const runs = carried.map(({ run, report, bytes }) => ({ run, report, url: dataUrl(CAR_TYPE, bytes) }));
  return pageOf({ title: pageTitleOf(runs), assets: { inline }, body: bodyOf(runs) });
}

/** A run's page on a published site, with the audit of the site's bundle. `paths` are from the top of the site. */
export function sitePageOf(audited: Audited, paths: Assets): string {
  const top = '../';
  return pageOf({
    title: pageTitleOf([audited]),
    assets: { linked: paths, top },
    nav: siteLinks(top, audited.report),
    body: bodyOf([{ ...audited, top, url: top + bundlePath(audited.run.id) }], top),
  });
}

export const COMPARE_MARK = '<div id="view" data-top="">';

/** One page serves every comparison of a site: it fetches the runs that its address names, so it holds no evidence. */
export const comparePageOf = (paths: Assets): string =>
  pageOf({
    title: 'Compare two runs · probeseal',
    assets: { linked: paths, top: '' },
    nav: siteLinks(''),
    body: bodyOf([], ''),
  });
