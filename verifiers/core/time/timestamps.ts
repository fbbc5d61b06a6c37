// By when a run is known to have existed.
import { isIncluded } from '../../../schema/proof.ts';
import { decodeTimestamp } from '../../../schema/timestamp.ts';
import type { Token, TokenFault } from '../../../schema/timestamp-token.ts';
import { formatTime, listOf } from '../../../schema/words.ts';
import type { Findings } from '../findings.ts';
import type { CoreRun } from '../run.ts';

export type TimestampCode = TokenFault['code'] | 'inclusion' | 'untrusted' | 'no-timestamp';

async function open(run: CoreRun, bytes: Uint8Array): Promise<Token | { code: TimestampCode; fault: string }> {
  const decoded = decodeTimestamp(bytes);
  if ('fault' in decoded) return { code: 'invalid', fault: decoded.fault };
  const { run: inclusion, state, response, checkpoint } = decoded.value;
  if (inclusion.entry.run !== run.id || !isIncluded(inclusion, state)) {
    return { code: 'inclusion', fault: 'it does not show that this run is under the stamped checkpoint' };
  }
  const { openToken } = await import('../../../schema/timestamp-token.ts');
  return openToken(response, checkpoint);
}

/** Gives the earliest token that one of `roots` vouches for. Anyone can add a token, so the others count for nothing. */
export async function checkTimestamps(
  run: CoreRun,
  roots: readonly Uint8Array[],
  findings: Findings<TimestampCode>,
): Promise<Token | undefined> {
  const { timestamps = [] } = run.source.attachments;
  const [trusted, others]: [Token[], Token[]] = [[], []];
  for (const bytes of timestamps) {
    const token = await open(run, bytes);
    if ('fault' in token) {
      findings.error(token.code, `a timestamp is invalid: ${token.fault}`, {
        hint: 'Get the bundle again from the publisher.',
      });
    } else (roots.length > 0 && (await token.chainsTo(roots)) ? trusted : others).push(token);
  }
  for (const { authority, time } of others) {
    findings.detail(
      `a token in the name of ${authority}, which you have not said you trust, gives ${formatTime(time)}`,
    );
  }
  if (roots.length > 0 && timestamps.length === 0) {
    findings.error('no-timestamp', 'a timestamp root was given, and the run has no timestamp', {
      hint: 'Ask the publisher for a bundle from "probeseal export --sign KEY --tsa URL".',
    });
  } else if (roots.length > 0 && trusted.length === 0 && others.length > 0) {
    const names = listOf(others.map(({ authority }) => authority));
    findings.error(
      'untrusted',
      `the certificate of ${names} did not lead to a root that you gave, at the token's time`,
      {
        hint: 'If you trust that authority, give its root certificate, with any that lie between the two, as --tsa-root.',
      },
    );
  }
  return trusted.sort((a, b) => a.time - b.time)[0];
}
