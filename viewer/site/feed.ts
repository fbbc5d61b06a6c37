// The site's changes as an Atom feed (RFC 4287). A site does not know its own URL, so links are relative to the feed.
import { base64url } from 'multiformats/bases/base64';
import { platform } from '#platform';
import { toUtf8 } from '../../schema/bytes.ts';
import type { SiteRun } from '../../schema/generated/site-index.ts';
import { type Correction, isCorrection, type LoggedEntry } from '../../schema/log-entry.ts';
import { signed } from '../../schema/words.ts';
import { FEED, FRONT_PAGE, runPagePath } from '../../store/remote/layout.ts';
import type { SiteLog } from '../../store/remote/site-log.ts';
import { html } from '../html.ts';
import { comparisonPath, dayOf, titleOf, trendOf, verdictOf } from './cells.ts';
import type { Target } from './targets.ts';
import { xmlOf } from './xml.ts';

export const FEED_MARK = '<generator>probeseal</generator>';

/** Enough for every target of a large index to change on one day. */
const MOST_ENTRIES = 500;

interface News {
  readonly title: string;
  readonly summary: string;
  readonly link: string;
}

/** An id must be an absolute URI, and stay the same wherever the site is served. This is RFC 6920's. */
const idOf = (name: string): string => `ni:///sha-256;${base64url.baseEncode(platform.sha256(toUtf8(name)))}`;

/** A run in which nothing moved is news only if it fails its audit, or has another outcome than the one before. */
function newsOfRun(run: SiteRun, before: SiteRun | undefined): News | undefined {
  const { movement, outcome, level, score, why } = run;
  const claim = score === null ? verdictOf(run) : `${verdictOf(run)}, ${score}`;
  const audit = `Probed on ${dayOf(run)}. Audit: ${outcome}${level ? `, level ${level}` : why ? ` (${why})` : ''}.`;
  const plain = { summary: audit, link: runPagePath(run.run) };
  if (outcome === 'failed') return { ...plain, title: 'a run fails its audit' };
  if (!movement) return { ...plain, title: `first run: ${claim}` };
  if (trendOf(movement) === 'same')
    return outcome === before?.outcome ? undefined : { ...plain, title: `the audit is now ${outcome}` };
  const regressions = movement.regressions.length > 0 ? `Regressed: ${movement.regressions.join('; ')}. ` : '';
  return {
    title: `${trendOf(movement)}: ${claim}${movement.points ? ` (${signed(movement.points)})` : ''}`,
    summary: `${regressions}Moved: ${movement.moves.join(', ')}. ${audit}`,
    link: comparisonPath(run, movement),
  };
}

function newsOfCorrection(entry: Correction, run: SiteRun): News {
  const what = entry.kind === 'retract' ? 'was retracted' : 'had a file purged';
  return { title: `the run of ${dayOf(run)} ${what}`, summary: entry.reason, link: runPagePath(run.run) };
}

/** An entry is dated by the log, so the same log always gives the same feed. */
export function feedOf(targets: readonly Target[], log: Pick<SiteLog, 'origin' | 'runs' | 'purges'>): string {
  const rows = new Map(targets.flatMap(({ runs }) => runs).map((row) => [row.run, row]));
  const standing = new Set(targets.flatMap((target) => target.standing));
  const logged: LoggedEntry[] = [...[...log.runs.values()].flat(), ...log.purges];
  logged.sort((a, b) => b.position - a.position);
  const events = logged.flatMap(({ position, entry }) => {
    const run = rows.get(entry.run);
    if (!run) return [];
    const before = rows.get(run.movement?.since ?? '');
    const news = isCorrection(entry) ? newsOfCorrection(entry, run) : standing.has(run) && newsOfRun(run, before);
    return news ? { ...news, position, time: entry.time, target: titleOf(run.target) } : [];
  });
  const entries = events.slice(0, MOST_ENTRIES).map(
    ({ title, summary, link, position, time, target }) => html`<entry>
<id>${idOf(`${log.origin} ${position}`)}</id>
<title>${target}: ${title}</title>
<updated>${time}</updated>
<link href="${link}"/>
<category term="${target}"/>
<summary>${summary}</summary>
</entry>
`,
  );
  return xmlOf(html`<feed xmlns="http://www.w3.org/2005/Atom">
<id>${idOf(log.origin)}</id>
<title>Verdicts: what changed</title>
<updated>${events[0]?.time ?? logged[0]?.entry.time}</updated>
<author><name>${log.origin}</name></author>
<generator>probeseal</generator>
<link rel="self" href="${FEED}"/>
<link href="${FRONT_PAGE}"/>
${entries}</feed>`);
}
