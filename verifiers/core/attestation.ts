import { platform } from '#platform';
import type { Decoded } from '../../schema/cbor.ts';
import type { Attachments } from '../../schema/sealed-run.ts';
import {
  MANIFEST_NAME,
  openStatement,
  type Predicate,
  type SignedStatement,
  type Subject,
} from '../../schema/statement.ts';
import type { CoreRun } from './run.ts';

type Attested = Pick<Predicate, 'target' | 'verdict' | 'score' | 'rubric' | 'profile'>;

/** The manifest covers every file. The transcript is named too, because it is the file that a site shows. */
export function subjectsOf({ source, manifest }: CoreRun): Subject[] {
  const transcript = manifest.files.find((file) => file.role === 'transcript');
  return [
    { name: MANIFEST_NAME, digest: { sha256: platform.sha256Hex(source.manifestBytes) } },
    ...(transcript ? [{ name: transcript.path, digest: { sha256: transcript.sha256 } }] : []),
  ];
}

export function attestedOf({ assessment, manifest, scrub }: CoreRun): Attested {
  const scrubbed = (text: string | undefined) => (text === undefined ? null : scrub(text));
  return {
    target: scrubbed(assessment.target),
    verdict: scrubbed(assessment.judgement.verdict),
    score: assessment.scorecard?.total ?? null,
    rubric: assessment.rubricPin ?? null,
    ...(manifest.version > 1 && { profile: manifest.files.find(({ role }) => role === 'profile')?.sha256 ?? null }),
  };
}

const opened = new WeakMap<Attachments, Decoded<SignedStatement>>();

/** The signature that travels with a run, verified once against the key that it names. It may be about another run. */
export function signatureOf({ source: { attachments } }: CoreRun): Decoded<SignedStatement> | undefined {
  if (!attachments.signature) return undefined;
  const signature = opened.get(attachments) ?? openStatement(attachments.signature);
  opened.set(attachments, signature);
  return signature;
}

/** The signature, if it is valid and about this run. */
export function ownSignatureOf(run: CoreRun): SignedStatement | undefined {
  const signature = signatureOf(run);
  const valid = signature && 'value' in signature ? signature.value : undefined;
  return valid?.statement.predicate.run === run.id ? valid : undefined;
}
