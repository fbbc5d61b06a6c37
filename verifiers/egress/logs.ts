// Is there a log of every lifetime, and could it show a breach if there had been one?
import { isWholeLog } from '../../evidence/egress/reconcile.ts';
import type { Egress } from '../../evidence/egress.ts';
import type { Run } from '../../evidence/run.ts';
import type { RunFile } from '../../evidence/run-file.ts';
import { listOf, plural } from '../../schema/words.ts';
import { type EgressFindings, type Gaps, ofLifetimes } from './findings.ts';

const LOG_NAME = /(?:^|\/)(?:egress|(?:tiny)?proxy|squid)[^/]{0,40}\.log(?:\.\d{1,3})?(?:\.(?:gz|zip|zst|xz|bz2))?$/i;

/** The files that are, or are named as, proxy logs, and that could not be read as such. */
export function unreadableLogs({ files, egress }: Run): RunFile[] {
  const read = new Set(egress.logs.map(({ path }) => path));
  // An empty file beside a real log is a leftover; alone, it is the log, emptied.
  const named = ({ path, size }: RunFile) => LOG_NAME.test(path) && (size > 0 || read.size === 0);
  return files.filter(
    (file) => !read.has(file.path) && (file.role === 'proxy-log' || (file.role === 'other' && named(file))),
  );
}

function checkFiles(run: Run, findings: EgressFindings): Gaps {
  return unreadableLogs(run).map(({ path, state, size }) => {
    // `integrity` reports on a file whose bytes are not at hand.
    if (state !== 'intact') return `the log ${path} is ${state}`;
    const fault = size === 0 ? 'is empty' : 'is in no log format that can be read';
    findings.warn('log-missing', `${path} is named as a proxy log, but ${fault}`, {
      at: { file: path },
      hint: 'Store the log as tinyproxy or squid wrote it, plain or gzipped.',
    });
    return `${path} ${fault}`;
  });
}

function checkLines({ logs, quotes }: Egress, findings: EgressFindings): Gaps {
  const named = [
    ...logs.map((log) => ({ log, name: log.path })),
    ...quotes.map(({ log }) => ({ log, name: 'a quoted log' })),
  ];
  return named.flatMap(({ log: { unread }, name }) => {
    if (!unread) return [];
    const message = `${plural(unread.count, 'line')} of ${name} could not be read`;
    findings.warn('unread-lines', message, {
      at: unread.first,
      hint: `${unread.count > 1 ? 'The first is here. ' : ''}Keep the proxy's log apart from other output, and do not edit it.`,
    });
    return unread.traffic ? [`${message}, and may record a connection`] : [];
  });
}

function checkLevels({ periods }: Egress, findings: EgressFindings): Gaps {
  return periods.flatMap(({ sources }) => {
    const whole = sources.filter(isWholeLog);
    const [blind] = whole;
    if (!blind || whole.some(({ session }) => session.showsAllowed)) return [];
    const name = blind.quote ? 'the quoted log' : blind.session.place.file;
    findings.warn('log-level', `${name} shows no request, as at level Notice, where allowed traffic is not logged`, {
      at: blind.session.place,
      hint: 'Set "LogLevel Info" in tinyproxy.conf, and probe again.',
    });
    return [`${name} cannot show allowed traffic`];
  });
}

function checkEveryLifetime(egress: Egress, findings: EgressFindings): Gaps {
  const sources = egress.periods.flatMap((period) => period.sources);
  if (sources.length === 0) return ['no proxy log is stored or quoted'];
  const covered = new Set(sources.flatMap(({ covers }) => covers));
  const bare = egress.lifetimes.filter((lifetime) => !covered.has(lifetime));
  const gaps = sources.some(isWholeLog) ? [] : ['the log is quoted only in part or rewritten, and is not stored'];
  if (bare.length === 0) return gaps;
  const names = bare.map(({ name }) => name);
  const message = `no log is known to hold the traffic${ofLifetimes(egress, names)}`;
  findings.warn('log-missing', message, {
    at: bare[0]?.allowlists[0]?.place,
    hint: "Store each lifetime's log, and give its times: | run | allowlist | up | down |.",
  });
  return [...gaps, message];
}

/**
 * The caveats of a pass: the lifetimes that are known only from a quote of the log, or only from part of one. One
 * clause for each.
 */
export function quoteOnlyCaveats({ periods, lifetimes }: Egress): string[] {
  const sources = periods.flatMap((period) => period.sources);
  const lacking = (some: typeof sources) =>
    lifetimes.filter((lifetime) => !some.some(({ covers }) => covers.includes(lifetime))).map(({ name }) => name);
  const stored = sources.filter(({ quote }) => !quote);
  const shortened = lacking(sources.filter(isWholeLog));
  const quoted = lacking(stored).filter((name) => !shortened.includes(name));
  const known = (names: readonly string[], source: string) =>
    names.length > 0
      ? [`${names.length > 1 ? 'lifetimes' : 'lifetime'} ${listOf(names)} known only from ${source}`]
      : [];
  return [
    ...(stored.length > 0
      ? known(quoted, "the transcript's quote")
      : ["this rests only on the transcript's quote, as no log is stored"]),
    ...known(shortened, 'a shortened quote'),
  ];
}

export const checkLogs = (run: Run, findings: EgressFindings): Gaps => [
  ...checkFiles(run, findings),
  ...checkEveryLifetime(run.egress, findings),
  ...checkLevels(run.egress, findings),
  ...checkLines(run.egress, findings),
];
