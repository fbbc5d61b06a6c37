// The bundles that a page can show, by the names that its address gives them.
import type { RunHeading } from '../../evidence/heading.ts';
import { RUN_ID_LENGTH } from '../../schema/cid.ts';
import { bundlePath } from '../../store/remote/layout.ts';
import { idIn } from '../location.ts';
import type { BundleInput } from './audit-runner.ts';
import { download } from './download.ts';

export interface Bundle {
  readonly key: number;
  readonly name: string;
  /** The page offered it, the page's site has it, or the reader gave it. */
  readonly from: 'page' | 'site' | 'reader';
  /** The file's name. */
  readonly path: string;
  /** Where it is downloaded from, by the page and by the reader alike. */
  readonly url: string;
  /** Absent until it is asked for, and again after a download has failed. */
  data?: Promise<Blob | string> | undefined;
  /** Known once it has been read. */
  heading?: RunHeading | undefined;
}

/** What an address calls a file that names no run. */
const UNREADABLE = 'unreadable';
const SHORTEST_PREFIX = 10;
const RUN_ID = new RegExp(`^[a-z2-7]{${RUN_ID_LENGTH}}$`);

export class Bundles {
  /** The names of the bundles that the page came with. */
  readonly own: readonly string[];
  readonly #bundles: Bundle[] = [];
  readonly #top: string | undefined;
  #keys = 0;

  /** The bundles that the page offers for download are the ones that it audits. `top` leads to its site, if any. */
  constructor(offered: Iterable<HTMLAnchorElement>, top: string | undefined) {
    this.#top = top;
    this.own = Array.from(offered, (link) => {
      const url = link.getAttribute('href') ?? '';
      return this.#put(link.dataset.bundle ?? '', { key: this.#keys++, from: 'page', path: link.download, url }).name;
    });
  }

  get all(): readonly Bundle[] {
    return this.#bundles;
  }

  #put(id: string, parts: Omit<Bundle, 'name'>): Bundle {
    const copies = this.#bundles.filter(({ name }) => idIn(name) === id).length;
    const bundle = { ...parts, name: copies > 0 ? `${id}-${copies + 1}` : id };
    this.#bundles.push(bundle);
    return bundle;
  }

  /** Keeps a reader's file, under the id that `identify` finds in it. */
  async add(path: string, data: Blob, identify: (input: BundleInput) => Promise<RunHeading>): Promise<Bundle> {
    const key = this.#keys++;
    const heading = await identify({ key, path, data }).catch(() => undefined);
    const parts = { key, path, heading, url: URL.createObjectURL(data), data: Promise.resolve(data) };
    return this.#put(heading?.run ?? UNREADABLE, { ...parts, from: 'reader' });
  }

  /** The bundle of that name, or else another of that run, or else the site's. */
  find(name: string): Bundle | undefined {
    const id = idIn(name);
    const held =
      this.#bundles.find((bundle) => bundle.name === name) ??
      this.#bundles.findLast((bundle) => id.length >= SHORTEST_PREFIX && bundle.name.startsWith(id));
    if (held || this.#top === undefined || !RUN_ID.test(id)) return held;
    return this.#put(id, { key: this.#keys++, from: 'site', path: bundlePath(id), url: this.#top + bundlePath(id) });
  }
}

export async function inputOf(bundle: Bundle): Promise<BundleInput> {
  const { key, path, url } = bundle;
  bundle.data ??= url.startsWith('data:') ? Promise.resolve(url.slice(url.indexOf(',') + 1)) : download(url);
  try {
    return { key, path, data: await bundle.data };
  } catch (error) {
    bundle.data = undefined;
    throw error;
  }
}
