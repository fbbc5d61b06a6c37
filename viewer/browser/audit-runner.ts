// All the work that grows with the evidence. It runs in a worker, and hands the page only markup of bounded size.
import type { RunHeading } from '../../evidence/heading.ts';
import { loadRun } from '../../evidence/load.ts';
import type { Run } from '../../evidence/run.ts';
import { toBase64 } from '../../schema/bytes.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { listOf } from '../../schema/words.ts';
import { plainBundle } from '../../store/bundle/gzip.ts';
import { readBundle, slicesOf } from '../../store/bundle/read.ts';
import { auditRun } from '../../verifiers/audit.ts';
import { joinTrust } from '../../verifiers/trust-file.ts';
import { html } from '../html.ts';
import type { Location } from '../location.ts';
import { fileView } from '../views/file.ts';
import { fullView } from '../views/full.ts';
import { scrubbedHeadingOf } from '../views/outcome.ts';
import { type Presented, shownRunsOf } from '../views/shown-run.ts';
import { pageTitleOf } from '../views/summary.ts';
import { failureOf } from './failure.ts';
import { describeTrust, readTrustedFiles } from './trusted.ts';

interface Input {
  /** The file's name, for messages. */
  readonly path: string;
  /** The bytes, or their base64. */
  readonly data: Blob | string;
}

export interface BundleInput extends Input {
  /** The same for the same bytes, so that a run is read once. */
  readonly key: number;
}

/** Files that the reader gave together to be trusted. It is plain JSON. */
export interface Trust {
  readonly files: readonly (Input & { readonly data: string })[];
  /** What they say to trust, a few words each. */
  readonly words: readonly string[];
}

export interface Drawn {
  readonly markup: string;
  readonly title: string;
  readonly headings: readonly RunHeading[];
}

/** A comparison needs two, and a third spares the reading of the one that Back leads to. */
const MOST_LOADED = 3;

async function bytesOf({ data }: Input): Promise<Uint8Array> {
  if (typeof data !== 'string') return new Uint8Array(await data.arrayBuffer());
  const binary = atob(data);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

const readAll = (files: readonly Input[]) =>
  Promise.all(files.map(async (file) => ({ path: file.path, bytes: await bytesOf(file) })));

/** It keeps no state but a cache: each request says all that its answer rests on. */
export class AuditRunner {
  readonly #loaded = new Map<number, Run>();

  async #load(bundle: BundleInput): Promise<Run> {
    const read = async () => slicesOf(plainBundle(await bytesOf(bundle), bundle.path, 'pageBundleBytes'));
    const run = this.#loaded.get(bundle.key) ?? (await loadRun(readBundle(await read(), bundle.path)));
    this.#loaded.delete(bundle.key);
    this.#loaded.set(bundle.key, run);
    for (const key of [...this.#loaded.keys()].slice(0, -MOST_LOADED)) this.#loaded.delete(key);
    return run;
  }

  async identify(bundle: BundleInput): Promise<RunHeading> {
    return scrubbedHeadingOf(await this.#load(bundle));
  }

  /**
   * Refuses what cannot be trusted, such as a private key, so that the page never keeps it. The files stand or fall
   * together: without its trust file, a notary's key would be taken for a publisher's.
   */
  async admit(given: readonly Input[]): Promise<Trust> {
    const files = await readAll(given);
    try {
      const words = describeTrust(readTrustedFiles(files));
      return { words, files: files.map(({ path, bytes }) => ({ path, data: toBase64(bytes) })) };
    } catch (error) {
      if (files.length === 1) throw error;
      const { message, hint } = failureOf(error);
      const paths = listOf(files.map(({ path }) => path));
      throw new ProbesealError('invalid', `${message}. ${paths} were given together, so none of them is trusted`, {
        hint,
      });
    }
  }

  /** `trust` is only ever the reader's: nothing that came with the page is put there. */
  async draw(request: {
    readonly bundles: readonly (BundleInput & Omit<Presented, 'run' | 'report'>)[];
    readonly trust: readonly Trust[];
  }): Promise<Drawn> {
    const given = await Promise.all(request.trust.map(({ files }) => readAll(files)));
    const trusted = joinTrust(given.map(readTrustedFiles));
    const runs: Presented[] = [];
    for (const bundle of request.bundles) {
      const { name, file, top } = bundle;
      const run = await this.#load(bundle);
      runs.push({ name, file, top, run, report: await auditRun(run, trusted) });
    }
    const markup = `${html`${fullView(shownRunsOf(runs, true))}`}`;
    return { markup, title: pageTitleOf(runs), headings: runs.map(({ run }) => scrubbedHeadingOf(run)) };
  }

  async open(request: {
    readonly bundle: BundleInput;
    readonly location: Location;
    readonly runs: readonly string[];
  }): Promise<string> {
    return `${fileView(await this.#load(request.bundle), request.location, request.runs)}`;
  }
}
