import type { Address } from '../location.ts';
import type { Drawn, Trust } from './audit-runner.ts';
import type { Bundle } from './bundles.ts';
import type { Discrepancy } from './facts.ts';
import type { Failure } from './failure.ts';

/** All that the page's look depends on, beside the bundles that it holds. */
export interface State {
  readonly address: Address;
  readonly trust: readonly Trust[];
  /** Why files that the reader has just given were not used. */
  readonly refusals: readonly Failure[];
}

/** What has come of the runs that the address names. */
export type Audit =
  | { readonly stage: 'idle' | 'fetching' | 'auditing' }
  | { readonly stage: 'absent'; readonly names: readonly string[] }
  | { readonly stage: 'unfetched' | 'unreadable'; readonly failure: Failure }
  | {
      readonly stage: 'done';
      readonly bundles: readonly Bundle[];
      readonly drawn: Drawn;
      /** Between the summary that came with the page and the audit of its own bundles. */
      readonly differing: readonly Discrepancy[];
    };

export const isBusy = ({ stage }: Audit): boolean => stage === 'fetching' || stage === 'auditing';

export const sameItems = <Item>(a: readonly Item[], b: readonly Item[]): boolean =>
  a.length === b.length && a.every((item, at) => item === b[at]);
