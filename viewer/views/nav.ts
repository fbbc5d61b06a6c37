import { FRONT_PAGE } from '../../store/remote/layout.ts';
import { type Content, html } from '../html.ts';
import { targetPagePath } from '../names.ts';

/** The masthead's links on a site, whose top is at `top`. `published` is the run on show, if the site has it. */
export const siteLinks = (top: string, published?: { readonly target: string | null }): Content => [
  html`<a href="${top}${FRONT_PAGE}">All targets</a>`,
  published && html`<a href="${top}${targetPagePath(published.target)}">History</a>`,
];
