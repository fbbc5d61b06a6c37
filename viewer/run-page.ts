import type { Run } from '../evidence/run.ts';
import type { AuditReport } from '../schema/report.ts';
import { html } from './html.ts';
import { pageOf } from './shell.ts';
import { outcomeBadge } from './views/badge.ts';

/** URLs, relative to the page. */
export interface SiteLinks {
  readonly script: string;
  readonly style: string;
  readonly bundle: string;
  /** The site's public key. It is offered for download, and never trusted. */
  readonly key?: string | undefined;
  readonly home?: string | undefined;
  readonly history?: string | undefined;
}

/** A run's page on a published site. `report` should be the audit of the bundle that `links.bundle` names. */
export const sitePageOf = (run: Run, report: AuditReport, links: SiteLinks): string =>
  pageOf({
    title: report.target ?? run.id,
    assets: { linked: links },
    nav: [
      ['All targets', links.home],
      ['History', links.history],
    ],
    body: html`<h1>${report.target}</h1>${outcomeBadge(report.outcome)}<a href="${links.bundle}">Bundle</a>`,
  });
