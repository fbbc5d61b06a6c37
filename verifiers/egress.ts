import type { Egress, TimedConnection } from '../evidence/egress.ts';
import type { Run } from '../evidence/run.ts';
import { listOf, plural } from '../schema/words.ts';
import { type Check, Findings } from './check.ts';
import { checkAllowlists, formatAllowlist } from './egress/allowlist.ts';
import { checkCounts } from './egress/counts.ts';
import { checkCoverage } from './egress/coverage.ts';
import { checkExchanges } from './egress/exchanges.ts';
import { type EgressFindings, having, hostsOf, total } from './egress/findings.ts';
import { checkLogs, quoteOnlyCaveats, unreadableLogs } from './egress/logs.ts';
import { checkQuotes } from './egress/quotes.ts';

const SPEAKS_OF_EGRESS = /\b(?:egress|allow[ -]?list|tinyproxy|squid\b|blocked attempts)/i;

const claimsEgress = (run: Run): boolean =>
  run.egress.periods.length > 0 ||
  run.egress.lifetimes.some(({ allowlists }) => allowlists.length > 0) ||
  run.entry?.value.egress !== undefined ||
  unreadableLogs(run).length > 0 ||
  SPEAKS_OF_EGRESS.test(run.transcript?.file.text ?? '');

/** Such as "7 allowed, 1 blocked". */
function tally(connections: readonly TimedConnection[]): string {
  const counts = (['allowed', 'blocked', 'failed', 'unknown'] as const).map((outcome) => ({
    outcome,
    count: total(having(outcome, connections)),
  }));
  const shown = counts.filter(({ count }, index) => count > 0 || index < 2);
  return shown.map(({ outcome, count }) => `${count} ${outcome}`).join(', ');
}

function describe({ lifetimes, connections }: Egress, findings: EgressFindings): void {
  for (const { name, allowlists } of lifetimes.length > 1 ? lifetimes : []) {
    const own = connections.filter((one) => one.lifetimes.length === 1 && one.lifetimes[0] === name);
    findings.detail(
      `lifetime ${name}: ${tally(own)}; allowlist: ${allowlists.map(formatAllowlist)[0] ?? 'not stated'}`,
    );
  }
  const refused = hostsOf(having('blocked', connections));
  if (refused.length > 0) findings.detail(`blocked: ${listOf(refused)}`);
}

export const checkEgress: Check = (run) => {
  const findings: EgressFindings = new Findings('egress', { required: false });
  const { egress } = run;
  if (!claimsEgress(run)) {
    return run.transcript
      ? findings.notApplicable('the run claims no allowlist, and has no proxy log')
      : findings.unchecked('there is no transcript and no proxy log');
  }

  const allowlistGaps = [...checkAllowlists(run, findings), ...checkExchanges(run, findings)];
  checkQuotes(run, findings);
  const logGaps = checkLogs(run, findings);
  if (egress.periods.length > 0) {
    checkCounts(run, logGaps.length === 0, findings);
    describe(egress, findings);
  }
  if (logGaps.length === 0) checkCoverage(run, findings);

  const gaps = [...new Set([...logGaps, ...allowlistGaps])];
  if (gaps.length > 0) return findings.unchecked(gaps.slice(0, 3).join('; ') + (gaps.length > 3 ? '; and more' : ''));
  const { connections } = egress;
  const counted = `${plural(total(connections), 'connection')} (${tally(connections)})`;
  return findings.pass([`${counted}; no host off the allowlist was reached`, ...quoteOnlyCaveats(egress)].join('; '));
};
