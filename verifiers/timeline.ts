import { formatInstant, formatSeconds } from '../evidence/timeline/time.ts';
import { excerpt, listOf, plural } from '../schema/words.ts';
import { type Check, Findings } from './check.ts';
import type { TimelineCode, TimelineFindings } from './timeline/findings.ts';
import { checkDate, checkDatesAgree, checkOrder, checkRepeats } from './timeline/header.ts';
import { checkWallClock } from './timeline/wall-clock.ts';
import { checkLifetimes, checkLogTimes, checkStepTimes, isDatedElsewhere } from './timeline/window.ts';

export const checkTimeline: Check = (run) => {
  const findings = new Findings<TimelineCode>('timeline', { required: false });
  const { timeline } = run;
  const { start, end, window, lifetimes, unread } = timeline;
  if (!run.transcript) return findings.unchecked('there is no transcript to give the times');

  for (const { value, place } of unread) {
    findings.warn('unreadable', `"${excerpt(value.text, 60)}" is not a form of "${value.label}" that can be read`, {
      at: place,
      hint: 'Write a date as 2026-01-31, a time as 2026-01-31T13:12:18Z and a wall clock as 87 s.',
    });
  }
  const doubts: string[] = [];
  // Times that were read from a sentence may be about only part of the run, so a contradiction of them is a doubt and
  // not an error.
  const doubting: TimelineFindings = {
    error(code, message, context) {
      doubts.push(message);
      findings.warn(code, message, context);
    },
    warn: findings.warn.bind(findings),
    detail: findings.detail.bind(findings),
  };
  const stated = timeline.inferred ? doubting : findings;
  checkOrder(timeline, 'the sandbox', stated);
  for (const lifetime of lifetimes) {
    const isTheRun = lifetime.up === timeline.up && lifetime.down === timeline.down;
    if (!isTheRun) checkOrder(lifetime, `lifetime ${lifetime.name}`, findings);
  }
  checkRepeats(timeline, findings);
  for (const wallClock of timeline.wallClocks) checkWallClock(timeline, wallClock, stated);
  for (const date of timeline.dates) checkDate(timeline, date, stated);
  checkDatesAgree(timeline, doubting);
  if (isDatedElsewhere(run)) doubts.push('the proxy log and the servers agree on a time outside the run');
  // A format 1 run keeps its outcome.
  findings.required = doubts.length > 0 && run.manifest.version > 1;
  if (!window || start === undefined || end === undefined) {
    return findings.unchecked(doubts[0] ?? 'the transcript does not say when the sandbox came up and went down');
  }

  checkLifetimes(run, window, findings);
  const [logs, times] = [checkLogTimes(run, window, findings), checkStepTimes(run, window, findings)];
  if (doubts[0]) return findings.unchecked(doubts[0]);
  if (unread.length > 0) return findings.unchecked(`${plural(unread.length, 'time')} in the transcript cannot be read`);
  const against = [
    timeline.wallClocks.length > 0 && 'the wall clock',
    logs > 0 && plural(logs, 'log'),
    times > 0 && plural(times, 'server timestamp'),
  ].filter((part) => part !== false);
  const span = `${formatSeconds(end - start)} from ${formatInstant(start)}`;
  if (against.length === 0) return findings.unchecked(`nothing bears out the stated ${span}`);
  return findings.pass(`${span}, compared with ${listOf(against)}`);
};
