// Whether the log that a run came from extends a checkpoint that the auditor kept.

import { equalBytes, toBase64 } from '../../../schema/bytes.ts';
import { checkpointSigner, decodeCheckpoint, type LogState } from '../../../schema/checkpoint.ts';
import type { DecodedProof } from '../../../schema/proof.ts';
import type { SealedRun } from '../../../schema/sealed-run.ts';
import { plural } from '../../../schema/words.ts';
import type { Findings } from '../findings.ts';
import type { Trust } from '../trust.ts';

export type SinceCode = 'other-log' | 'forked' | 'cut-short' | 'since-unreached' | 'since-untrusted';

const ASK_FOR_A_PROOF = 'Send the publisher your checkpoint, and ask for a bundle from "probeseal export --since".';
const KEEP_BOTH = 'Keep the bundle and your checkpoint: together they are signed evidence of it.';

/** Says whether the comparison could be made. `proof` must have been verified. */
function compare(kept: LogState, proof: DecodedProof, { origin }: SealedRun, findings: Findings<SinceCode>): boolean {
  const { state, consistency } = proof;
  const sizes = { claimed: plural(state.size, 'entry', 'entries'), computed: plural(kept.size, 'entry', 'entries') };
  const then = [state, consistency].find((tree) => tree?.size === kept.size);
  if (state.origin !== kept.origin) {
    findings.error('other-log', 'the run is in another log than the one whose checkpoint you kept', {
      claimed: state.origin,
      computed: kept.origin,
      hint: 'Give a checkpoint of this log. If the publisher has only one, it was replaced: ask them why.',
    });
  } else if (then && !equalBytes(then.root, kept.root)) {
    findings.error('forked', `the log was rewritten: at ${sizes.computed} it differs from your checkpoint`, {
      claimed: toBase64(then.root),
      computed: toBase64(kept.root),
      hint: `The publisher has signed two different histories. ${KEEP_BOTH}`,
    });
  } else if (state.size < kept.size && origin !== 'store') {
    // A stored run's proof dates from its import, so a shorter log there is normal.
    findings.error('cut-short', `the log has ${sizes.claimed} here, and had ${kept.size} at your checkpoint`, {
      ...sizes,
      hint: '--since takes a checkpoint from before the bundle was signed. If yours is, the log has been cut short. If the bundle is the older, ask for a new export.',
    });
  } else if (!then) {
    const message = `no proof at hand links your checkpoint, at ${sizes.computed}, to the run's, at ${state.size}`;
    findings.warn('since-unreached', message, { hint: ASK_FOR_A_PROOF });
    return false;
  }
  return true;
}

/** Returns the size of the auditor's checkpoint, or nothing if the log could not be compared with it. */
export function checkSince(
  proof: DecodedProof,
  source: SealedRun,
  { since = '', keys = [] }: Trust,
  findings: Findings<SinceCode>,
): number | undefined {
  const kept = decodeCheckpoint(since);
  if ('value' in kept && checkpointSigner(kept.value, keys)) {
    return compare(kept.value, proof, source, findings) ? kept.value.size : undefined;
  }
  const cause = 'fault' in kept ? `is malformed: ${kept.fault}` : 'is not signed by a key that you gave';
  findings.warn('since-untrusted', `the --since checkpoint ${cause}`, {
    hint: 'Give the checkpoint as it was published. If an earlier key signed it, repeat --key with that key.',
  });
  return undefined;
}
