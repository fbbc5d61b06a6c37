import type { Egress, TimedConnection } from '../../evidence/egress.ts';
import type { ConnectionOutcome } from '../../evidence/proxy/log.ts';
import { listOf } from '../../schema/words.ts';
import type { Findings } from '../check.ts';

export type EgressFindings = Findings<
  | 'off-allowlist'
  | 'maybe-off-allowlist'
  | 'not-enforced'
  | 'allowlists-differ'
  | 'count'
  | 'quote-differs'
  | 'quote-omits'
  | 'quote-rewritten'
  | 'quote-partial'
  | 'logs-differ'
  | 'log-level'
  | 'log-missing'
  | 'unread-lines'
  | 'coverage'
>;

/** Why the check cannot pass, though nothing failed; a clause each. */
export type Gaps = string[];

export const OUTCOME_WORDS: Readonly<Record<ConnectionOutcome, string>> = {
  allowed: 'reached',
  blocked: 'refused',
  failed: 'unreachable',
  unknown: 'requested with no outcome',
};

export const total = (connections: readonly TimedConnection[]): number =>
  connections.reduce((sum, { count }) => sum + count, 0);

export const having = (outcome: ConnectionOutcome, connections: readonly TimedConnection[]): TimedConnection[] =>
  connections.filter((connection) => connection.outcome === outcome);

export const hostsOf = (connections: readonly TimedConnection[]): string[] => [
  ...new Set(connections.map(({ host }) => host)),
];

/** " of lifetime 2", or nothing in a run that has only one. */
export function ofLifetimes({ lifetimes }: Egress, names: readonly string[]): string {
  if (lifetimes.length < 2 || names.length === 0) return '';
  return ` of ${names.length > 1 ? 'lifetimes' : 'lifetime'} ${listOf(names)}`;
}
