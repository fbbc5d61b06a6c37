import type { TimedConnection } from '../../evidence/egress.ts';
import type { HostTally } from '../../evidence/proxy/log.ts';
import type { ConnectionOutcome } from '../../evidence/proxy/record.ts';
import type { Step } from '../../evidence/steps/steps.ts';
import { excerpt, formatTime, plural } from '../../schema/words.ts';
import type { Capture } from '../../verifiers/core/steps/captures.ts';
import { type Content, type Html, html } from '../html.ts';
import { badge, notice, type Tone } from './badge.ts';
import { atMost, code, folded, hostName, percent, section, table } from './parts.ts';
import { linkTo, type ShownRun } from './shown-run.ts';

const MOST_HOSTS = 40;
const MOST_ROWS = 500;

type Mark = ConnectionOutcome | 'step';

const MARKS: Record<Mark, { word: string; tone: Tone; path: string }> = {
  step: { word: 'step', tone: 'info', path: 'M-3.5-3.5h7v7h-7z' },
  allowed: { word: 'allowed', tone: 'quiet', path: 'M0-3.5a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7z' },
  blocked: { word: 'refused', tone: 'bad', path: 'M-4-4l8 8m0-8-8 8' },
  failed: { word: 'unreachable', tone: 'warn', path: 'M0-4.5l4.5 8h-9z' },
  unknown: { word: 'outcome not logged', tone: 'open', path: 'M0-4.5l4.5 4.5-4.5 4.5-4.5-4.5z' },
};

const OUTCOMES = ['allowed', 'blocked', 'failed', 'unknown'] as const;

const clock = (at: number | undefined): string => (at === undefined ? '' : formatTime(at).slice(11, 19));

const markAt = (mark: Mark, x: string): Html =>
  html`<svg x="${x}" y="50%" class="mark ${mark}"><path d="${MARKS[mark].path}"/></svg>`;

/** Marks that would fall on one another are drawn once, so that a long log makes no larger a picture. */
function lane(name: Content, marks: readonly (readonly [Mark, string])[], counts: Content): Html {
  const distinct = [...new Map(marks.map((mark) => [mark.join(), mark])).values()];
  return html`<div class="lane"><div>${name}</div>
<svg aria-hidden="true"><line x2="100%" y1="50%" y2="50%"/>${distinct.map(([mark, x]) => markAt(mark, x))}</svg>
<div class="counts">${counts}</div></div>`;
}

const count = (mark: Mark, words: string): Html =>
  html`<span class="count ${mark}"><svg aria-hidden="true">${markAt(mark, '50%')}</svg>${words}</span>`;

function lanes({ run: { steps, egress, captures, timeline, scrub } }: ShownRun): Html {
  const times = [timeline.end === undefined ? undefined : timeline.start, timeline.end]
    .concat([...steps, ...captures.exchanges, ...egress.connections].map(({ at }) => at))
    .filter((at) => at !== undefined)
    .sort((a, b) => a - b);
  const [start, end] = [times[0], times.at(-1)];
  const mark = (kind: Mark, at: number | undefined) =>
    at === undefined ? [] : [[kind, percent(at, start ?? at, end ?? at)] as const];
  const hostLane = (tally: HostTally) =>
    lane(
      hostName(scrub(tally.host)),
      egress.connections.flatMap(({ host, outcome, at }) => (host === tally.host ? mark(outcome, at) : [])),
      OUTCOMES.map((outcome) => tally[outcome] > 0 && count(outcome, `${tally[outcome]} ${MARKS[outcome].word}`)),
    );
  const dated = steps.flatMap(({ at }) => mark('step', at));
  const requests = captures.exchanges.flatMap(({ at }) => mark('step', at));
  const stepCount = `${dated.length < steps.length ? `${dated.length} of ` : ''}${plural(steps.length, 'step')}`;
  return html`<div class="card lanes">
${dated.length > 0 && lane('Steps', dated, count('step', stepCount))}
${requests.length > 0 && lane('Captured', requests, count('step', plural(requests.length, 'request')))}
${atMost(MOST_HOSTS, egress.hosts, (hosts) => hosts.map(hostLane), 'probeseal inspect')}
${start !== undefined && html`<div class="lane axis"><div></div><p><span>${clock(start)}</span><span>${clock(end)} UTC</span></p></div>`}
</div>`;
}

function stepRow(shownRun: ShownRun, { label, command, at, response, quoted }: Step): Content[] {
  const { scrub } = shownRun.run;
  const measure = (key: 'status' | 'exit' | 'durationMs') => response?.[key] ?? quoted?.[key];
  const [status, exit, durationMs] = [measure('status'), measure('exit'), measure('durationMs')];
  const result =
    status === undefined ? exit !== undefined && `exit ${exit}` : status === 0 ? 'no answer' : `HTTP ${status}`;
  const troubled = status === undefined ? !!exit : status === 0 || status >= 400;
  return [
    linkTo(shownRun, response?.body?.place ?? response?.place ?? quoted?.place, scrub(label)),
    command && code(excerpt(scrub(command), 120)),
    result && html`<span class="tight">${troubled ? badge('warn', result) : result}</span>`,
    at !== undefined && html`<span class="tight">${clock(at)}</span>`,
    durationMs !== undefined && html`<span class="tight">${Math.round(durationMs)} ms</span>`,
  ];
}

function connectionRow(shownRun: ShownRun, { at, host, port, outcome, place, count }: TimedConnection): Content[] {
  const { word, tone } = MARKS[outcome];
  return [
    linkTo(shownRun, place, hostName(`${shownRun.run.scrub(host)}${port === undefined ? '' : `:${port}`}`)),
    [outcome === 'allowed' ? word : badge(tone, word), count > 1 && ` (${count} times)`],
    clock(at),
  ];
}

function requestRow(shownRun: ShownRun, { method, url, status, at, place, record }: Capture): Content[] {
  const { scrub } = shownRun.run;
  return [
    linkTo(shownRun, place, excerpt(scrub(`${method} ${url}`), 120)),
    status ? `HTTP ${status}` : badge('warn', excerpt(scrub(record.error ?? 'never ended'), 120)),
    clock(at),
  ];
}

export function timelineSection(shownRun: ShownRun): Html {
  const { steps, egress, captures } = shownRun.run;
  const requestTable = (shown: Capture[]) =>
    table(
      ['Request', 'Result', 'At'],
      shown.map((capture) => requestRow(shownRun, capture)),
    );
  const requests = atMost(MOST_ROWS, captures.exchanges, requestTable, 'probeseal checkout --har');
  const stepTable = (shown: Step[]) =>
    table(
      ['Step', 'Request', 'Result', 'At', 'Took'],
      shown.map((step) => stepRow(shownRun, step)),
    );
  const connectionTable = (shown: TimedConnection[]) =>
    table(
      ['Host', 'Outcome', 'At'],
      shown.map((connection) => connectionRow(shownRun, connection)),
    );
  const connections = atMost(MOST_ROWS, egress.connections, connectionTable, 'probeseal inspect');
  return section('timeline', 'Timeline', "What the probe did, and each host that it asked its sandbox's proxy for.", [
    egress.hosts.length > 0 ? lanes(shownRun) : notice('info', 'The evidence shows no connections.'),
    steps.length > 0 && html`<div class="card">${atMost(MOST_ROWS, steps, stepTable, 'probeseal show')}</div>`,
    captures.exchanges.length > 0 && folded('Every captured request', html`<div class="card">${requests}</div>`),
    egress.hosts.length > 0 && folded('Every connection', html`<div class="card">${connections}</div>`),
  ]);
}
