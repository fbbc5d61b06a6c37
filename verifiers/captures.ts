// The captures' part of the `steps` check, and of the report.

import { unmentioned } from '../evidence/captures/mentions.ts';
import { paidIn } from '../evidence/captures/payments.ts';
import type { Run } from '../evidence/run.ts';
import { formatDollars } from '../schema/dollars.ts';
import type { AuditReport } from '../schema/report.ts';
import { excerpt, plural } from '../schema/words.ts';
import { checkStepFiles, type StepFileCode } from './captures/step-files.ts';
import { type Check, type CheckResult, extend, Findings } from './check.ts';
import { type Captures, type Gap, lostRecords } from './core/steps/captures.ts';

const MOST_SHOWN = 10;

/**
 * Each way in which the captures fall short of what the proxy saw, with the file concerned. A body that was cut does
 * not count, because its record says so.
 */
function gapsIn(captures: Captures): Gap[] {
  const { exchanges, sessions } = captures;
  const ofSessions = [...sessions].flatMap(([path, { end }]): Gap[] =>
    end ? [] : [[path, 'has no end, so the proxy was killed or could not write']],
  );
  const ofRecords = exchanges.flatMap(({ record, place, body }): Gap[] => {
    const stated = record.response?.body;
    if (record.state === 'open') return [[place.file, 'was never ended']];
    const isLost = stated && (!body || (body.cut && !stated.cut && !stated.coding));
    return isLost ? [[place.file, 'records a body that is missing, or has another size']] : [];
  });
  return [...lostRecords(captures), ...ofSessions, ...ofRecords];
}

function checkCaptures(run: Run): CheckResult {
  // A lost record may be the payment, or the answer, that would have failed the run.
  const required = run.manifest.version > 1 && lostRecords(run.captures).length > 0;
  const findings = new Findings<StepFileCode | 'capture-gap'>('steps', { required });
  for (const step of run.steps) checkStepFiles(step, run, findings);
  const gaps = gapsIn(run.captures);
  for (const [file, gap] of gaps) {
    findings.warn('capture-gap', `${file} ${gap}`, {
      at: { file },
      hint: 'Stop the proxy before you archive, and seal capture/ whole.',
    });
  }
  const [total, untold] = [run.captures.exchanges.length, run.captures.exchanges.length > 0 ? unmentioned(run) : []];
  if (total > 0) {
    const share = untold.length === 0 ? 'mentions each' : `never mentions ${untold.length}:`;
    findings.detail(`the proxy captured ${plural(total, 'request')}, and the transcript ${share}`);
  }
  for (const { method, url, place } of untold.slice(0, MOST_SHOWN)) {
    findings.detail(`${excerpt(run.scrub(`${method} ${url}`), 120)} (${place.file})`);
  }
  if (untold.length > MOST_SHOWN) findings.detail(`and ${untold.length - MOST_SHOWN} more, which --json lists`);
  return gaps.length > 0 ? findings.unchecked('the captures are incomplete') : findings.notApplicable('');
}

/** Adds the checks on captures to `check`. Its summary is kept, unless the captures make the result worse. */
export const withCaptureChecks =
  (check: Check): Check =>
  async (run, trust) => {
    const result = await check(run, trust);
    return extend(checkCaptures, () => result)(run, trust);
  };

/** Nothing for a run that was not captured. */
export function reportCaptures(run: Run): Pick<AuditReport, 'captures'> {
  const { exchanges, sessions } = run.captures;
  if (sessions.size === 0) return {};
  const tunnels = [...new Set([...sessions.values()].flatMap((session) => session.tunnels))];
  return {
    captures: {
      total: exchanges.length,
      unmentioned: unmentioned(run).map(({ place, method, url }) => ({ file: place.file, method, url })),
      paidUsd: formatDollars(paidIn(exchanges).accepted),
      tunnels,
      spendCapEnforced: tunnels.length === 0,
    },
  };
}
