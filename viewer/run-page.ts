import type { Run } from '../evidence/run.ts';
import type { AuditReport } from '../schema/report.ts';
import { shortId } from '../schema/words.ts';
import { dataUrl, type Html, html } from './html.ts';
import { type Assets, pageOf } from './shell.ts';
import { notice } from './views/badge.ts';
import { type OfferedBundle, recheckSection } from './views/recheck.ts';
import type { Audited } from './views/scene.ts';
import { pageTitleOf, scenesOf, summaryView } from './views/summary.ts';

const CAR_TYPE = 'application/vnd.ipld.car';

const NOT_RECHECKED = notice(
  'open',
  html`<strong>Not rechecked.</strong> This summary is the word of whoever made the page. With scripts on, the page audits the evidence itself; or <a href="#recheck">check it yourself</a>.`,
);

const WELCOME = html`<h1>Audit a bundle</h1>
<p class="lead">This page checks a probe's verdict against its sealed evidence. It works offline, and holds no run of its own.</p>
<noscript>${notice('open', 'Scripts are off, and this page needs them to audit a bundle.')}</noscript>`;

/** The ids here are the ones that viewer/browser/ fills in. */
const bodyOf = (audited: readonly Audited[], offers: readonly OfferedBundle[], keyUrl?: string): Html =>
  html`<div id="status" role="status" tabindex="-1">${audited.length > 0 && NOT_RECHECKED}</div>
<div id="view">${audited.length > 0 ? summaryView(scenesOf(audited, false)) : WELCOME}</div>
<dialog id="file" closedby="any" aria-labelledby="file-title"><button class="button" id="file-close">Close</button><div id="file-view" tabindex="0"></div></dialog>
${recheckSection(offers, keyUrl)}`;

function offerOf({ report: { target, run } }: Audited, url: OfferedBundle['url']): OfferedBundle {
  const slug = target?.match(/[a-z\d]+/g)?.join('-') ?? 'run';
  return { name: `${slug.slice(0, 40)}-${shortId(run)}.car`, url, run };
}

/** One file that needs no other: it carries one bundle, two to compare, or none. Each report is the audit of its bytes. */
export function lonePageOf(carried: readonly (Audited & { readonly bytes: Uint8Array })[], inline: Assets): string {
  const offers = carried.map((one) => offerOf(one, dataUrl(CAR_TYPE, one.bytes)));
  return pageOf({ title: pageTitleOf(carried), assets: { inline }, body: bodyOf(carried, offers) });
}

/** URLs, relative to the page. */
interface SiteLinks {
  readonly script: string;
  readonly style: string;
  readonly bundle: string;
  /** The site's public key. It is offered for download, and never trusted. */
  readonly key?: string | undefined;
  readonly home?: string | undefined;
  readonly history?: string | undefined;
}

/** A run's page on a published site. `report` should be the audit of the bundle that `links.bundle` names. */
export function sitePageOf(run: Run, report: AuditReport, links: SiteLinks): string {
  const audited = { run, report };
  return pageOf({
    title: pageTitleOf([audited]),
    assets: { linked: links },
    nav: [
      ['All targets', links.home],
      ['History', links.history],
    ],
    body: bodyOf([audited], [offerOf(audited, links.bundle)], links.key),
  });
}
