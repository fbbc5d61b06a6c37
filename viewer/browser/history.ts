// Keeps the browser's history in step with the page's address. An open file is one step, which closing it takes back.
import { type Address, fragmentOf } from '../location.ts';
import { sameItems } from './state.ts';

const OVER_THE_PAGE = 'a file over the step before';

export function record(from: Address, to: Address): void {
  const url = fragmentOf(to);
  // A link from elsewhere is the only step of its run, so it stays when another run is shown.
  const replaces = from.open && (history.state === OVER_THE_PAGE || sameItems(from.runs, to.runs));
  if (replaces) history.replaceState(to.open ? history.state : null, '', url);
  else if (url !== location.hash) history.pushState(to.open ? OVER_THE_PAGE : null, '', url);
}

/** Steps back if the file was opened from this page. One that a link from elsewhere opened has no such step. */
export function stepBackFromFile(): boolean {
  const hasStep = history.state === OVER_THE_PAGE;
  if (hasStep) history.back();
  return hasStep;
}

/** Calls `follow` with the fragment of each link within the page that is followed in this tab. */
export function onLink(follow: (fragment: string) => void): void {
  addEventListener('click', (event) => {
    const link = event.target instanceof Element && event.target.closest('a[href^="#"]');
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
    event.preventDefault();
    follow(link.getAttribute('href') ?? '');
  });
}
