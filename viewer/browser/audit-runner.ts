// All the work that grows with the evidence. It runs in a worker, and hands the page only markup of bounded size.
import { loadRun } from '../../evidence/load.ts';
import type { Run } from '../../evidence/run.ts';
import { type ErrorData, messageOf, ProbesealError } from '../../schema/errors.ts';
import { enforceSize } from '../../schema/limits.ts';
import { plainBundle } from '../../store/bundle/gzip.ts';
import { readBundle, slicesOf } from '../../store/bundle/read.ts';
import { auditRun } from '../../verifiers/audit.ts';
import type { Trusted } from '../../verifiers/trust-file.ts';
import { html } from '../html.ts';
import type { Location } from '../location.ts';
import { fileView } from '../views/file.ts';
import { fullView } from '../views/full.ts';
import { pageTitleOf, scenesOf } from '../views/summary.ts';
import { describeTrust, readTrustedFiles } from './trusted.ts';

export interface Input {
  readonly name: string;
  /** A file, or base64. */
  readonly data: Blob | string;
}

export type Request =
  { readonly load: readonly Input[] } | { readonly trust: readonly Input[] } | { readonly open: Location };

export interface Shown {
  /** Empty while there is no run. */
  readonly markup: string;
  readonly title: string;
  /** What the reader trusts, a few words each. */
  readonly trusted: readonly string[];
}

export type Answer = Shown | { readonly error: Pick<ErrorData, 'message' | 'hint'> };

const USE_THE_COMMAND = 'Run "probeseal audit" on the bundle instead.';

async function bytesOf({ name, data }: Input, limit: 'pageBundleBytes' | 'documentBytes', hint: string) {
  if (typeof data !== 'string') {
    enforceSize(limit, data.size, name, hint);
    return new Uint8Array(await data.arrayBuffer());
  }
  const binary = atob(data);
  return new Uint8Array(binary.length).map((_, index) => binary.charCodeAt(index));
}

export class AuditRunner {
  #runs: readonly Run[] = [];
  /** Only ever from the reader: nothing that came with the page is put here. */
  #trusted: Trusted = {};

  /** Never rejects. */
  async answer(request: Request): Promise<Answer> {
    try {
      if ('open' in request) return this.#shown(`${fileView(this.#runs[request.open.run], request.open)}`, '');
      await ('load' in request ? this.#load(request.load) : this.#trust(request.trust));
      const audited = [];
      for (const run of this.#runs) audited.push({ run, report: await auditRun(run, this.#trusted) });
      return this.#shown(`${html`${fullView(scenesOf(audited, true))}`}`, pageTitleOf(audited));
    } catch (error) {
      return {
        error: { message: messageOf(error), hint: error instanceof ProbesealError ? error.hint : USE_THE_COMMAND },
      };
    }
  }

  #shown(markup: string, title: string): Shown {
    return { markup, title, trusted: describeTrust(this.#trusted) };
  }

  async #load(bundles: readonly Input[]): Promise<void> {
    this.#runs = [];
    if (bundles.length > 2) {
      throw new ProbesealError('usage', `${bundles.length} bundles were given`, {
        hint: 'Give one to audit, or two to compare.',
      });
    }
    const load = async (bundle: Input) => {
      const bytes = await bytesOf(bundle, 'pageBundleBytes', USE_THE_COMMAND);
      return loadRun(readBundle(slicesOf(plainBundle(bytes, bundle.name, 'pageBundleBytes')), bundle.name));
    };
    const runs = await Promise.all(bundles.map(load));
    // Dropped files come in no order, where a page's own come in the one that its maker chose.
    const dropped = bundles.every(({ data }) => data instanceof File);
    this.#runs = dropped ? runs.sort((a, b) => (a.timeline.start ?? 0) - (b.timeline.start ?? 0)) : runs;
  }

  async #trust(given: readonly Input[]): Promise<void> {
    const read = async (input: Input) => ({
      path: input.name,
      bytes: await bytesOf(input, 'documentBytes', 'Check that this is the right file.'),
    });
    this.#trusted = readTrustedFiles(await Promise.all(given.map(read)));
  }
}
