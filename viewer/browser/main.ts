import { element, unfoldForPrint } from './dom.ts';
import { onLink } from './history.ts';
import { onFiles } from './inputs.ts';
import { Page } from './page.ts';
import { Screen } from './screen.ts';
import type { Action } from './status.ts';
import { serve } from './worker.ts';

function start(): void {
  document.documentElement.classList.add('with-scripts');
  const screen = new Screen();
  const page = new Page(screen);
  const actions: Record<Action, (value: number) => void> = {
    pick: () => element('picker', HTMLInputElement).click(),
    retry: () => page.retry(),
    distrust: (index) => page.distrust(index),
  };
  addEventListener('click', ({ target }) => {
    const button = target instanceof Element && target.closest<HTMLButtonElement>('button[data-action]');
    if (button) actions[button.dataset.action as Action](Number(button.value));
  });
  addEventListener('popstate', () => page.arrive());
  addEventListener('pageshow', ({ persisted }) => persisted && page.resume());
  onLink((fragment) => page.followLink(fragment));
  screen.onFileClosed(() => page.closeFile());
  // Files are taken in the order in which they were given, however long each takes to read.
  let turn = Promise.resolve();
  onFiles((files) => {
    turn = turn.then(() => page.take(files));
  });
  unfoldForPrint();
  page.arrive();
}

if (typeof document === 'undefined') serve();
else start();
