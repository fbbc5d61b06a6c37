import { formatTime } from '../../schema/words.ts';
import { Findings } from './findings.ts';
import { notaryTimes } from './notary/statements.ts';
import type { CoreRun } from './run.ts';
import { checkDate, type DateCode, type Period } from './time/date.ts';
import { checkTimestamps, type TimestampCode } from './time/timestamps.ts';
import { checkWitnesses, type WitnessCode } from './time/witnesses.ts';
import type { Trust } from './trust.ts';

/** What others vouch for: by when the run existed, and that its log is the one that everyone is shown. */
export async function checkTime(run: CoreRun, trust: Trust, captured: readonly Period[] = notaryTimes(run, trust)) {
  const { tsaRoots = [], witnesses = [], origin } = trust;
  const { timestamps, cosignatures } = run.source.attachments;
  const needsBlocks = tsaRoots.length + witnesses.length > 0;
  const required = needsBlocks || origin !== undefined;
  const findings = new Findings<TimestampCode | WitnessCode | DateCode>('time', { required });
  if (needsBlocks && run.manifest.version === 1) {
    checkWitnesses(run, { ...trust, witnesses: [] }, findings);
    return findings.unchecked('a format 1 run can carry no timestamp or cosignature');
  }
  if (timestamps && !globalThis.crypto?.subtle) {
    checkWitnesses(run, trust, findings);
    return findings.unchecked('a browser verifies a timestamp only in a page from HTTPS or from a file');
  }

  const token = await checkTimestamps(run, tsaRoots, findings);
  const date = checkDate(run, { sealedBy: token?.time, captured }, findings);
  const log = checkWitnesses(run, trust, findings);
  const clauses = [
    date && `dated ${date}`,
    date && captured[0] && `captured on ${formatTime(captured[0].start)}, by the notary's clock`,
    token && `sealed no later than ${formatTime(token.time)}, says ${token.authority}`,
    log,
  ].filter(Boolean);

  if (origin !== undefined && !log) return findings.unchecked('an origin proves nothing without --key or --witness');
  if (clauses.length > 0) return findings.pass(clauses.join('; '));
  if (timestamps) return findings.unchecked('it has a timestamp; give --tsa-root to say whose you trust');
  if (cosignatures) return findings.unchecked('its checkpoint is cosigned; give --witness to say whom you trust');
  return findings.notApplicable('the run carries no timestamp or cosignature');
}
