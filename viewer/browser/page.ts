import { messageOf } from '../../schema/errors.ts';
import { type Content, html } from '../html.ts';
import type { Input, Shown } from './audit-runner.ts';
import { element, unfoldForPrint } from './dom.ts';
import { type Discrepancy, discrepancies, factsIn } from './facts.ts';
import { followFragment } from './file-dialog.ts';
import { carriedBundles, type Given, onGiven } from './inputs.ts';
import { audited, failure, keysInUse, notFetched, working } from './status.ts';
import { connect } from './worker.ts';

/** The page's result only ever comes from the runner. The summary that came with it is read only to be compared. */
class Page {
  readonly ask = connect();
  readonly #status = element('status', HTMLElement);
  readonly #view = element('view', HTMLElement);
  #own: readonly string[] | undefined;
  #differing: readonly Discrepancy[] = [];
  /** What the status says of the view, as opposed to a passing event. */
  #standing: Content;

  async auditCarried(): Promise<void> {
    const stated = factsIn(this.#view);
    this.#say(working(), true);
    try {
      const bundles = await carriedBundles();
      const shown = bundles.length > 0 && (await this.#load(bundles));
      if (shown) this.#differing = discrepancies(stated, factsIn(this.#view));
      if (shown) this.#standing = audited(undefined, shown.trusted, this.#differing);
    } catch (error) {
      this.#standing = notFetched(messageOf(error));
    }
    this.#say(this.#standing);
  }

  async take({ bundles = [], keys = [] }: Given): Promise<void> {
    if (bundles.length + keys.length === 0) return;
    this.#say(working(), true);
    this.#status.focus();
    scrollTo(0, 0);
    const trusting = keys.length > 0 ? await this.ask({ trust: keys }) : undefined;
    let shown = trusting && !('error' in trusting) ? this.#show(trusting) : undefined;
    if (bundles.length > 0) {
      [this.#own, this.#differing] = [bundles.map(({ name }) => name), []];
      shown = await this.#load(bundles);
    }
    if (shown?.markup) this.#standing = audited(this.#own, shown.trusted, this.#differing);
    this.#say([
      trusting && 'error' in trusting && failure('The key was not used', trusting.error),
      this.#standing,
      shown?.markup === '' && keysInUse(shown.trusted),
    ]);
  }

  /** A bundle that cannot be read leaves nothing on show, so that an earlier result cannot pass for its own. */
  async #load(bundles: readonly Input[]): Promise<Shown | undefined> {
    const answer = await this.ask({ load: bundles });
    if (!('error' in answer)) return this.#show(answer);
    this.#view.replaceChildren();
    document.title = 'No audit · probeseal';
    this.#standing = failure('Nothing could be audited', answer.error);
    return undefined;
  }

  #show(shown: Shown): Shown {
    if (shown.markup) [this.#view.innerHTML, document.title] = [shown.markup, shown.title];
    return shown;
  }

  #say(words: Content, busy = false): void {
    this.#status.innerHTML = `${html`${words}`}`;
    this.#view.ariaBusy = String(busy);
  }
}

export async function start(): Promise<void> {
  document.documentElement.classList.add('with-scripts');
  const page = new Page();
  const follow = followFragment(page.ask);
  unfoldForPrint();
  // One thing at a time, and the page's own bundle first: a key given early must not colour the comparison.
  let turn = page.auditCarried().then(follow);
  onGiven((given) => {
    turn = turn.then(() => page.take(given));
  });
}
