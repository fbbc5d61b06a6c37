// The page has one state. Whatever the reader does gives a new one, and `#follow` brings all that is shown into line.
import { ProbesealError } from '../../schema/errors.ts';
import { html } from '../html.ts';
import { type Address, idIn, parseFragment } from '../location.ts';
import type { BundleInput } from './audit-runner.ts';
import { type Bundle, Bundles, inputOf } from './bundles.ts';
import { discrepancies, factsIn } from './facts.ts';
import { type Failure, failureOf } from './failure.ts';
import { record, stepBackFromFile } from './history.ts';
import { type Given, readGiven } from './inputs.ts';
import type { Screen } from './screen.ts';
import { type Audit, isBusy, type State, sameItems } from './state.ts';
import { failureNotice, statusView } from './status.ts';
import { keepTrust, recallTrust } from './trust-storage.ts';
import { connect } from './worker.ts';

const byStart = (a: Bundle, b: Bundle): number => (a.heading?.started ?? '').localeCompare(b.heading?.started ?? '');

export class Page {
  readonly #ask = connect();
  readonly #screen: Screen;
  readonly #bundles: Bundles;
  #state: State;
  /** The audit on show, and the state that it was made for. */
  #shown: { readonly audit: Audit; readonly state: State } | undefined;

  constructor(screen: Screen) {
    this.#screen = screen;
    this.#bundles = new Bundles(screen.offered, screen.top);
    this.#state = { address: { runs: this.#bundles.own }, trust: recallTrust(screen.top) ?? [], refusals: [] };
  }

  /** Takes up the address that the browser has, as after a load or Back. */
  arrive(): void {
    this.#update({ address: parseFragment(location.hash, this.#bundles.own), refusals: [] });
  }

  /** Back may bring the page up as it was left, and another page of the site may since have changed the trust. */
  resume(): void {
    this.#update({ trust: recallTrust(this.#screen.top) ?? this.#state.trust });
  }

  /** A link that names no run, such as "#score", is about the runs on show. */
  followLink(fragment: string): void {
    this.#go(parseFragment(fragment, this.#state.address.runs), { refusals: [] });
  }

  closeFile(): void {
    const { runs, open } = this.#state.address;
    if (open && !stepBackFromFile()) this.#go({ runs });
  }

  retry(): void {
    this.#update({ refusals: [] });
  }

  distrust(index: number): void {
    this.#update({ trust: this.#state.trust.toSpliced(index, 1), refusals: [] });
    this.#screen.reveal(undefined);
  }

  /** Bundles take the place of the runs on show. Anything else leaves those where they are. */
  async take(files: readonly File[]): Promise<void> {
    if (files.length === 0) return;
    this.#screen.setBusy(true);
    const refusals: Failure[] = [];
    const refuse = (error: unknown) => void refusals.push(failureOf(error));
    const given = await Promise.all(files.map((file) => readGiven(file).catch(refuse)));
    const those = (kind: Given['kind']) => given.filter((file): file is Given => file?.kind === kind);
    const trust = (await this.#trustWith(those('trust')).catch(refuse)) ?? this.#state.trust;
    const bundles = (await this.#addBundles(those('bundle')).catch(refuse)) ?? [];
    if (bundles.length > 0) this.#go(this.#addressFor(bundles), { trust, refusals });
    else this.#update({ trust, refusals });
    this.#screen.reveal(undefined);
  }

  async #trustWith(files: readonly Given[]): Promise<State['trust']> {
    if (files.length === 0) return this.#state.trust;
    const added = await this.#ask('admit', files);
    return [...this.#state.trust.filter(({ words }) => !sameItems(words, added.words)), added];
  }

  async #addBundles(files: readonly Given[]): Promise<Bundle[]> {
    if (files.length > 2) {
      throw new ProbesealError('usage', `${files.length} bundles were given`, {
        hint: 'Give one to audit, or two to compare.',
      });
    }
    return Promise.all(
      files.map(({ path, data }) => this.#bundles.add(path, data, (input) => this.#ask('identify', input))),
    );
  }

  /** A bundle that the address is waiting for fills its place there. Others are shown in the order of their dates. */
  #addressFor(given: readonly Bundle[]): Address {
    const { runs, open } = this.#state.address;
    const isWaiting = this.#shown?.audit.stage !== 'done';
    const filling = (name: string) => given.find(({ heading }) => heading?.run.startsWith(idIn(name)));
    if (isWaiting && given.every((bundle) => runs.some((name) => filling(name) === bundle))) {
      const rename = (name: string) => filling(name)?.name ?? name;
      return { runs: runs.map(rename), open: open && { ...open, run: rename(open.run) } };
    }
    const names = given.toSorted(byStart).map(({ name }) => name);
    return { runs: names, open: open && runs.length === 0 ? { ...open, run: names[0] ?? '' } : undefined };
  }

  #go(address: Address, more: Partial<State> = {}): void {
    const from = this.#state.address;
    record(from, address);
    this.#update({ ...more, address });
    if (address.section || !sameItems(from.runs, address.runs)) this.#screen.reveal(address.section);
  }

  #update(changes: Partial<State>): void {
    this.#state = { ...this.#state, ...changes };
    if (changes.trust) keepTrust(this.#screen.top, changes.trust);
    void this.#follow(this.#state);
  }

  /** Work for a state that has since been replaced shows nothing, so nothing slow can block the page or overwrite it. */
  async #follow(state: State): Promise<void> {
    const { address, trust } = state;
    const before = this.#shown;
    const isSameRuns = before?.audit.stage === 'done' && sameItems(before.state.address.runs, address.runs);
    const show = (audit: Audit) => {
      if (state !== this.#state) return;
      // A run stays in view while it is audited again under other keys.
      if (!isSameRuns || !isBusy(audit)) {
        if (audit !== before?.audit) this.#screen.showAudit(audit, sameItems(address.runs, this.#bundles.own));
        this.#shown = { audit, state };
      }
      this.#screen.showStatus(statusView(state, audit, this.#bundles));
      this.#screen.setBusy(isBusy(audit));
    };
    if (!isSameRuns || !address.open) this.#screen.showFile(undefined);
    const audit = isSameRuns && before.state.trust === trust ? before.audit : await this.#audit(state, show);
    const file = audit.stage === 'done' && address.open ? await this.#file(address, audit.bundles) : undefined;
    if (state !== this.#state) return;
    show(audit);
    this.#screen.showFile(file);
    if (!isSameRuns && address.section) this.#screen.reveal(address.section);
  }

  async #audit({ address: { runs }, trust }: State, show: (audit: Audit) => void): Promise<Audit> {
    if (runs.length === 0) return { stage: 'idle' };
    const bundles = runs.flatMap((name) => this.#bundles.find(name) ?? []);
    if (bundles.length < runs.length)
      return { stage: 'absent', names: runs.filter((name) => !this.#bundles.find(name)) };
    let inputs: BundleInput[];
    try {
      show({ stage: 'fetching' });
      inputs = await Promise.all(bundles.map(inputOf));
    } catch (error) {
      return { stage: 'unfetched', failure: failureOf(error) };
    }
    try {
      show({ stage: 'auditing' });
      const shown = inputs.map((input, at) => {
        const isReaders = bundles[at]?.from === 'reader';
        return { ...input, name: runs[at], ...(isReaders ? { file: input.path } : { top: this.#screen.top }) };
      });
      const drawn = await this.#ask('draw', { bundles: shown, trust });
      for (const [at, bundle] of bundles.entries()) bundle.heading = drawn.headings[at];
      if (!sameItems(runs, this.#bundles.own)) return { stage: 'done', bundles, drawn, differing: [] };
      // The reader's keys must not affect the comparison with the summary that came with the page.
      const { markup } = trust.length > 0 ? await this.#ask('draw', { bundles: shown, trust: [] }) : drawn;
      const differing = discrepancies(factsIn(this.#screen.stated), factsIn(markup));
      return { stage: 'done', bundles, drawn, differing };
    } catch (error) {
      return { stage: 'unreadable', failure: failureOf(error) };
    }
  }

  async #file({ runs, open }: Address, bundles: readonly Bundle[]): Promise<string | undefined> {
    const bundle = open && bundles[runs.indexOf(open.run)];
    if (!open || !bundle) return undefined;
    return this.#ask('open', { bundle: await inputOf(bundle), location: open, runs }).catch(
      (error) =>
        `${html`<h2 id="file-title">${open.file}</h2>${failureNotice('It cannot be shown', failureOf(error))}`}`,
    );
  }
}
