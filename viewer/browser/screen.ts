// The only code that changes the document. It decides nothing: `Page` says what to show.
import { type Content, html } from '../html.ts';
import { siteLinks } from '../views/nav.ts';
import { offersView } from '../views/recheck.ts';
import { element } from './dom.ts';
import type { Audit } from './state.ts';

/** All that belongs to the runs on show. It is replaced as one, so that no part can be left from another run. */
type Parts = Record<'view' | 'offers' | 'links' | 'title', string>;

const markupOf = (content: Content): string => `${html`${content}`}`;

export class Screen {
  readonly #status = element('status', HTMLElement);
  readonly #view = element('view', HTMLElement);
  readonly #offers = element('offers', HTMLElement);
  readonly #links = document.getElementById('pages');
  readonly #dialog = element('file', HTMLDialogElement);
  readonly #file = element('file-view', HTMLElement);
  /** The way to the top of the page's site, if it has one. */
  readonly top = this.#view.dataset.top;
  readonly offered = [...this.#offers.querySelectorAll<HTMLAnchorElement>('a[data-bundle]')];
  readonly #original: Parts = {
    view: this.#view.innerHTML,
    offers: this.#offers.innerHTML,
    links: this.#links?.innerHTML ?? '',
    title: document.title,
  };
  #parts = this.#original;
  #said = '';
  #opened: string | undefined;

  /** The summary that came with the page. */
  get stated(): string {
    return this.#original.view;
  }

  /** Calls `close` when the reader closes the file. */
  onFileClosed(close: () => void): void {
    element('file-close', HTMLElement).addEventListener('click', () => this.#dialog.close());
    this.#dialog.addEventListener('close', () => {
      if (this.#dialog.open || this.#opened === undefined) return;
      this.#opened = undefined;
      close();
    });
  }

  /**
   * Until the page's `own` runs are audited, its summary stands, marked as not rechecked. Otherwise a run that is not
   * audited leaves nothing on show, so that an earlier result cannot pass for its own.
   */
  #partsOf(audit: Audit, own: boolean): Parts {
    if ((own || this.offered.length === 0) && audit.stage !== 'done' && audit.stage !== 'unreadable')
      return this.#original;
    const { bundles = [], drawn = undefined } = audit.stage === 'done' ? audit : {};
    const offers = bundles.flatMap(({ heading, url }) => (heading ? { heading, url } : []));
    const published = bundles.findLast(({ from }) => from !== 'reader')?.heading;
    return {
      view: drawn?.markup ?? '',
      offers: markupOf(offersView(offers)),
      links: markupOf(this.top !== undefined && siteLinks(this.top, published)),
      title: drawn?.title ?? 'No audit · probeseal',
    };
  }

  showAudit(audit: Audit, own: boolean): void {
    const [before, parts] = [this.#parts, this.#partsOf(audit, own)];
    const places = { view: this.#view, offers: this.#offers, links: this.#links };
    for (const part of ['view', 'offers', 'links'] as const) {
      if (places[part] && parts[part] !== before[part]) places[part].innerHTML = parts[part];
    }
    document.title = parts.title;
    this.#parts = parts;
  }

  /** The same words are not set again, which would read them aloud again and take the focus from a button. */
  showStatus(words: Content): void {
    const markup = markupOf(words);
    if (markup !== this.#said) this.#status.innerHTML = markup;
    this.#said = markup;
  }

  setBusy(busy: boolean): void {
    this.#view.setAttribute('aria-busy', String(busy));
  }

  showFile(markup: string | undefined): void {
    if (markup === this.#opened) return;
    this.#opened = markup;
    if (markup === undefined) {
      this.#dialog.close();
      return;
    }
    this.#file.innerHTML = markup;
    if (!this.#dialog.open) this.#dialog.showModal();
    this.#file.focus();
    this.#file.scrollTop = 0;
    document.getElementById('spot')?.scrollIntoView({ block: 'center' });
  }

  /** Brings a section into view and into focus or, with none, the top of the page. */
  reveal(section: string | undefined): void {
    const target = section === undefined ? this.#status : document.getElementById(section);
    if (!target) return;
    target.closest('details')?.setAttribute('open', '');
    target.tabIndex = -1;
    target.focus({ preventScroll: true });
    if (section === undefined) scrollTo(0, 0);
    else target.scrollIntoView();
  }
}
