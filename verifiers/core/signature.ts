import { equalBytes } from '../../schema/bytes.ts';
import { fingerprintOf } from '../../schema/keys.ts';
import { isPinned } from '../../schema/manifest.ts';
import { isBelow } from '../../schema/report.ts';
import type { Predicate, Statement, Subject } from '../../schema/statement.ts';
import { listOf, shortDigest } from '../../schema/words.ts';
import { attestedOf, ownSignatureOf, signatureOf, subjectsOf } from './attestation.ts';
import { Findings } from './findings.ts';
import { levelOf } from './level.ts';
import type { CoreCheck, CoreRun } from './run.ts';

const FIELDS = ['target', 'verdict', 'score', 'rubric', 'profile', 'level'] as const;

type Field = (typeof FIELDS)[number];
type Code = 'absent' | 'invalid' | 'other-key' | 'other-run' | 'subject' | Field | 'unconfirmed' | 'not-vouched';

const ASK_THE_PUBLISHER = 'Get the signed bundle again from the publisher.';

const WHY_UNSIGNED = {
  bundle: `Its signature was removed, or it was exported without --sign. ${ASK_THE_PUBLISHER}`,
  store: 'A run is signed as it leaves its store. Audit the bundle from "probeseal export --sign", or leave out --key.',
  folder: 'Only a bundle carries a signature. Audit the bundle, or leave out --key.',
};

/** The fingerprint of the key whose signature on this run is valid, whether or not the auditor trusts it. */
export const signerOf = (run: CoreRun): string | undefined => ownSignatureOf(run)?.signer;

function checkSubjects(run: CoreRun, { subject }: Statement, findings: Findings<Code>): void {
  const describe = (subjects: Subject[]) => listOf(subjects.map(({ name, digest }) => `${name} ${digest.sha256}`));
  const own = subjectsOf(run);
  const isOwn = ({ name, digest }: Subject, at: number) =>
    name === own[at]?.name && digest.sha256 === own[at].digest.sha256;
  if (subject.length === own.length && subject.every(isOwn)) return;
  findings.error('subject', "the signature does not cover this run's manifest and transcript", {
    claimed: describe(subject),
    computed: describe(own),
    hint: ASK_THE_PUBLISHER,
  });
}

/** After a purge, or with an entry or a profile from outside, the audit reads other evidence than the signer did. */
function readsWhatWasSealed({ files, entry, profile }: CoreRun): boolean {
  const pinned = files.filter(({ role }) => isPinned(role));
  if (profile && !pinned.some(({ sha256 }) => sha256 === profile.sha256)) return false;
  return pinned.every(({ state }) => state === 'intact') && (!entry || pinned.some(({ role }) => role === 'entry'));
}

/** Compares each signed value with the recomputed one. Returns those that the evidence at hand cannot settle. */
function checkPredicate(run: CoreRun, signed: Predicate, findings: Findings<Code>): Field[] {
  const computed = { ...attestedOf(run), level: levelOf(run).level };
  // A trusted notary's key can raise the level, so a signed level is false only if it is too high.
  const differs = (field: Field) =>
    field === 'level'
      ? isBelow(computed.level, signed.level ?? null)
      : (signed[field] ?? computed[field]) !== computed[field];
  const differing = FIELDS.filter(differs);
  // The signer ran the full audit, which reads every step file and masks known secrets. The core alone may therefore
  // compute another level or another name.
  const isBeyondCore = (field: Field) =>
    !run.fromTranscript && (field === 'level' || String(signed[field]).includes('redacted'));
  // The level rests on the cited files too.
  const isPurged = (field: Field) => field === 'level' && run.files.some(({ state }) => state === 'purged');
  const unsettled = differing.filter(
    (field) => computed[field] === null || !readsWhatWasSealed(run) || isBeyondCore(field) || isPurged(field),
  );
  for (const field of differing) {
    const values = { claimed: signed[field] ?? undefined, computed: computed[field] ?? undefined };
    if (unsettled.includes(field)) {
      findings.warn('unconfirmed', `the signed ${field} cannot be confirmed from the evidence at hand`, {
        ...values,
        hint: isBeyondCore(field)
          ? 'Audit a whole copy of the bundle, without --core.'
          : 'Audit a whole copy of the bundle, with the entry and rubric that it was sealed with.',
      });
    } else {
      findings.error(field, `the signed ${field} is not the one that the evidence gives`, {
        ...values,
        hint: 'The publisher has signed a claim that the run does not bear out. Ask them to retract it.',
      });
    }
  }
  return unsettled;
}

function describeStatement(signed: Predicate, findings: Findings<Code>): void {
  const shown = {
    ...signed,
    rubric: signed.rubric && shortDigest(signed.rubric),
    profile: signed.profile && shortDigest(signed.profile),
  };
  const stated = FIELDS.flatMap((field) => ((shown[field] ?? null) === null ? [] : `${field} ${shown[field]}`));
  findings.detail(`signed: ${[...stated, `outcome ${signed.outcome}`].join(', ')}`);
  if (signed.outcome !== 'failed') return;
  findings.warn('not-vouched', 'the audit had failed when this run was signed', {
    hint: 'The signature says who sealed the evidence. It does not vouch for the verdict.',
  });
}

export const checkSignature: CoreCheck = (run, { keys = [] }) => {
  const findings = new Findings<Code>('signature', { required: keys.length > 0 });
  const signature = signatureOf(run);
  if (!signature) {
    if (keys.length > 0) {
      findings.error('absent', 'a key was given, and the run is not signed', { hint: WHY_UNSIGNED[run.source.origin] });
    }
    return findings.notApplicable('the run is unsigned');
  }
  if ('fault' in signature) {
    findings.error('invalid', `the signature is invalid: ${signature.fault}`, { hint: ASK_THE_PUBLISHER });
    return findings.unchecked('the signature cannot be read');
  }

  const { statement, publicKey, signer } = signature.value;
  if (keys.length > 0 && !keys.some((key) => equalBytes(key, publicKey))) {
    findings.error('other-key', `the run is signed by ${signer}, and you gave ${listOf(keys.map(fingerprintOf))}`, {
      hint: 'If the publisher has changed keys, get the other one from them, never from the bundle, and repeat --key.',
    });
  }
  if (statement.predicate.run !== run.id) {
    findings.error('other-run', 'the signature was made for another run', {
      claimed: statement.predicate.run,
      computed: run.id,
      hint: ASK_THE_PUBLISHER,
    });
    return findings.unchecked('the signature says nothing of this run');
  }
  checkSubjects(run, statement, findings);
  describeStatement(statement.predicate, findings);
  const unsettled = checkPredicate(run, statement.predicate, findings);
  if (keys.length === 0) return findings.unchecked(`validly signed by ${signer}; give --key to say whom you trust`);
  if (unsettled.length > 0) return findings.unchecked(`signed by ${signer}; not confirmed: ${listOf(unsettled)}`);
  return findings.pass(`signed by ${signer}`);
};
