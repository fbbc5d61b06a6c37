// Does the transcript quote the log as it is stored?
import { type Disagreement, isWholeLog, type Period } from '../../evidence/egress/reconcile.ts';
import type { Egress, TimedConnection } from '../../evidence/egress.ts';
import { groupBy } from '../../evidence/groups.ts';
import { formatEndpoint } from '../../evidence/proxy/endpoint.ts';
import type { Run } from '../../evidence/run.ts';
import { formatSide } from '../../evidence/timeline/time.ts';
import { listOf, placeOf, plural } from '../../schema/words.ts';
import { type EgressFindings, having, hostsOf, OUTCOME_WORDS, ofLifetimes } from './findings.ts';

const QUOTE_IT = 'Quote the log as it is stored, or say that the quote is an excerpt.';

const tell = (connection: TimedConnection): string =>
  `${formatEndpoint(connection)} ${OUTCOME_WORDS[connection.outcome]}`;
const cite = (connection: TimedConnection): string => `${tell(connection)} (${placeOf(connection.place)})`;
const subjectOf = (difference: Disagreement): TimedConnection =>
  difference.kind === 'omitted' ? difference.known : difference.told;

function report(
  [difference, ...alike]: readonly [Disagreement, ...Disagreement[]],
  stored: boolean,
  format: number,
  findings: EgressFindings,
): void {
  const { by } = difference;
  const quote = by.quote?.verbatim ? 'the quote called verbatim' : 'the quoted log';
  // A difference from a stored log is an error only if the quote claims to be whole and verbatim.
  const severity = stored && by.quote?.verbatim && isWholeLog(by) ? 'error' : 'warn';
  const more = alike.length > 0 ? ` (and ${alike.length} more like it)` : '';
  if (difference.kind === 'omitted') {
    const { known, hostShown } = difference;
    const hides = known.outcome === 'blocked' || !hostShown;
    const what = plural(alike.length + 1, known.outcome === 'blocked' ? 'refused connection' : 'connection');
    const ofRefusals = by.quote?.everyRefusal === true;
    findings[ofRefusals && format > 1 ? 'error' : hides ? severity : 'warn'](
      'quote-omits',
      `${quote} leaves out ${what} to ${known.host}`,
      {
        at: by.session.place,
        claimed: ofRefusals ? 'every refusal' : 'the whole log',
        computed: cite(known),
        hint: QUOTE_IT,
      },
    );
    return;
  }
  const { told } = difference;
  const context = { at: told.place, claimed: tell(told), hint: QUOTE_IT };
  if (difference.kind === 'added') {
    const message = `${quote} shows ${tell(told)}, which is not in the stored log${more}`;
    findings[severity]('quote-differs', message, { ...context, computed: 'no such connection' });
    return;
  }
  const { known } = difference;
  const [other, computed] = [stored ? known.place.file : 'another quote', cite(known)];
  if (!by.quote) {
    const hint = 'Two logs of the same traffic should agree. Find out which one was changed.';
    const message = `${told.place.file} shows ${tell(told)}, where ${other} has ${tell(known)}${more}`;
    findings.warn('logs-differ', message, { ...context, computed, hint });
  } else if (difference.kind === 'moved') {
    const gap = formatSide((told.at ?? 0) - (known.at ?? 0));
    const message = `${quote} dates a connection to ${told.host} ${gap} ${other} does${more}`;
    findings.warn('quote-differs', message, { ...context, computed });
  } else {
    const message = `${quote} shows ${tell(told)}, where ${other} has ${tell(known)}${more}`;
    findings[severity]('quote-differs', message, { ...context, computed });
  }
}

function checkForm(egress: Egress, findings: EgressFindings): void {
  const shortened = egress.periods.flatMap(({ sources }) => {
    // An excerpt beside a quote of the whole log is only an illustration.
    const illustrates = sources.some((source) => source.quote && isWholeLog(source));
    return illustrates ? [] : sources.filter(({ quote }) => quote);
  });
  for (const sources of groupBy(shortened, ({ quote }) => `${quote?.block}`)) {
    const [{ session }] = sources;
    const names = [...new Set(sources.flatMap(({ covers }) => covers.map(({ name }) => name)))];
    const log = `the ${names.length > 1 ? 'logs' : 'log'}${ofLifetimes(egress, names)} ${names.length > 1 ? 'are' : 'is'}`;
    const context = {
      at: session.place,
      hint: "Quote the proxy's own lines in full, and store each log beside the transcript.",
    };
    if (session.format === 'condensed')
      findings.warn('quote-rewritten', `${log} rewritten, and not in the proxy's own words`, context);
    else findings.warn('quote-partial', `${log} quoted only in part`, context);
  }
}

function checkPeriod({ sources, differences }: Period, format: number, findings: EgressFindings): void {
  const stored = sources.some(({ quote }) => !quote);
  const keyOf = (difference: Disagreement) =>
    `${difference.by.quote?.block} ${difference.kind} ${difference.kind === 'moved' ? '' : tell(subjectOf(difference))}`;
  for (const group of groupBy(differences, keyOf)) report(group, stored, format, findings);
}

/** A quote with no lines has no times either, and so is compared with the stored logs that no other quote describes. */
function checkEmptyQuotes({ quotes, periods, lifetimes }: Egress, findings: EgressFindings): void {
  const empty = quotes.filter(
    ({ log, verbatim, extent }) => verbatim && extent !== 'part' && log.sessions.length === 0,
  );
  const unquoted = periods.filter(({ sources }) => sources.every(({ quote }) => !quote));
  for (const [{ place, extent, lifetime }] of groupBy(empty, (quote) => `${quote.lifetime} ${quote.extent}`)) {
    const stored = unquoted
      .flatMap(({ connections }) => connections)
      .filter((one) => lifetime === undefined || one.lifetimes.includes(lifetime));
    const refused = having('blocked', stored);
    const omitted = extent === 'refusals' || refused.length > 0 ? refused : stored;
    const [first] = omitted;
    if (!first) continue;
    const sameLifetime = lifetime === undefined ? lifetimes.length <= 1 : first.lifetimes.length === 1;
    const message = `the quote called verbatim is empty, but the stored log shows ${listOf(hostsOf(omitted))}`;
    findings[sameLifetime && refused.length > 0 ? 'error' : 'warn']('quote-omits', message, {
      at: place,
      claimed: 'an empty log',
      computed: cite(first),
      hint: QUOTE_IT,
    });
  }
}

export function checkQuotes({ egress, manifest }: Run, findings: EgressFindings): void {
  for (const period of egress.periods) checkPeriod(period, manifest.version, findings);
  checkEmptyQuotes(egress, findings);
  checkForm(egress, findings);
}
