// The script of a site's front page and histories. Both can be read without it.
import { startTargets } from './targets.ts';

document.documentElement.classList.add('with-scripts');

const site = new URL('..', (document.currentScript as HTMLScriptElement).src).href;
for (const blank of document.querySelectorAll('[data-site-url]')) blank.textContent = site;

// A badge links here, since it always shows the latest run.
const latest = location.hash === '#latest' && document.querySelector<HTMLAnchorElement>('#latest a');
if (latest) location.replace(latest.href);

const targets = document.querySelector<HTMLTableElement>('.targets table');
if (targets) startTargets(targets);
