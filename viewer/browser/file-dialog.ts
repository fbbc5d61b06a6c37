import { html } from '../html.ts';
import { parseFragment } from '../location.ts';
import { element } from './dom.ts';
import { failure } from './status.ts';
import type { SendRequest } from './worker.ts';

function reveal(id: string): void {
  const target = document.getElementById(id);
  target?.closest('details')?.setAttribute('open', '');
  target?.scrollIntoView();
}

/** Keeps the file dialog in step with the URL's fragment. Returns the function that does so, for when a run has loaded. */
export function followFragment(ask: SendRequest): () => Promise<void> {
  const dialog = element('file', HTMLDialogElement);
  const view = element('file-view', HTMLElement);

  async function follow(): Promise<void> {
    const { hash } = location;
    const open = parseFragment(hash);
    if (!open) return dialog.open ? dialog.close() : reveal(hash.slice(1));
    const answer = await ask({ open });
    if (location.hash !== hash) return;
    view.innerHTML =
      'error' in answer ? `${html`${failure('The file cannot be shown', answer.error)}`}` : answer.markup;
    if (!dialog.open) dialog.showModal();
    view.focus();
    view.scrollTop = 0;
    document.getElementById('spot')?.scrollIntoView({ block: 'center' });
  }

  element('file-close', HTMLElement).addEventListener('click', () => dialog.close());
  // Without its fragment, the same link can be followed again.
  dialog.addEventListener('close', () => {
    if (!dialog.open && parseFragment(location.hash)) history.replaceState(null, '', location.href.replace(/#.*/s, ''));
  });
  addEventListener('hashchange', follow);
  return follow;
}
