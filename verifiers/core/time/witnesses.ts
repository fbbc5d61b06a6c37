// Whether the auditor is shown the same log as everyone else.

import { cosignedAt, decodeCosignatures, isAttributedTo, type Witness } from '../../../schema/cosignature.ts';
import type { NoteSignature } from '../../../schema/note.ts';
import type { DecodedProof } from '../../../schema/proof.ts';
import { formatTime, listOf, plural } from '../../../schema/words.ts';
import { Findings } from '../findings.ts';
import { checkProof } from '../log/proof.ts';
import type { CoreRun } from '../run.ts';
import type { Trust } from '../trust.ts';

export type WitnessCode = 'cosignature' | 'quorum' | 'other-log' | 'no-checkpoint';

const hint = 'Get the bundle again from the publisher.';

function hasCosigned(
  witness: Witness,
  proof: DecodedProof,
  lines: readonly NoteSignature[],
  findings: Findings<WitnessCode>,
): boolean {
  const time = cosignedAt(proof.state.note.text, lines, witness);
  if (time !== undefined) findings.detail(`${witness.name} cosigned the checkpoint on ${formatTime(time)}`);
  else if (lines.some((line) => isAttributedTo(line, witness))) {
    findings.error('cosignature', `the cosignature of ${witness.name} is not of this checkpoint`, { hint });
  }
  return time !== undefined;
}

/** Gives what was established, as a clause. */
export function checkWitnesses(run: CoreRun, trust: Trust, findings: Findings<WitnessCode>): string | undefined {
  const { keys = [], origin, witnesses = [], quorum = witnesses.length } = trust;
  const { cosignatures } = run.source.attachments;
  const lines = cosignatures ? decodeCosignatures(cosignatures) : [];
  if (!lines) findings.error('cosignature', 'the cosignatures are not lines of a signed note', { hint });
  if (witnesses.length === 0 && lines?.length) {
    findings.detail(`it carries ${plural(lines.length, 'cosignature')}; give --witness to say whose you trust`);
  }
  if (witnesses.length === 0 && origin === undefined) return undefined;

  // The `log` check says what is wrong with a proof.
  const proof = checkProof(run, keys, new Findings('log', { required: false }));
  if (!proof) {
    findings.error(
      'no-checkpoint',
      'a witness or an origin was given, and no sound proof ties the run to a checkpoint',
      {
        hint: 'Ask the publisher for a signed bundle.',
      },
    );
    return undefined;
  }
  if (origin === undefined)
    findings.detail('without --origin, the publisher could keep a second log under another name');
  else if (origin !== proof.state.origin) {
    findings.error('other-log', 'the run is in another log than the one that you named', {
      claimed: proof.state.origin,
      computed: origin,
      hint: 'A second log can hide all that the first one holds. Ask the publisher why there are two.',
    });
  }
  // With neither a key nor a witness, anyone could have written that origin.
  if (witnesses.length === 0) return keys.length > 0 ? `in the log ${origin}` : undefined;

  const absent = witnesses.filter((witness) => !hasCosigned(witness, proof, lines ?? [], findings));
  const count = witnesses.length - absent.length;
  if (count < quorum) {
    const names = listOf(absent.map(({ name }) => name));
    findings.error('quorum', `the checkpoint has ${count} of the ${quorum} cosignatures needed, and none by ${names}`, {
      hint: 'Ask the publisher for a bundle from "probeseal export --sign KEY --witness URL", or lower --quorum.',
    });
  }
  return `cosigned by ${count} of your ${plural(witnesses.length, 'witness', 'witnesses')}`;
}
