// The publisher's signed statement about a run: an in-toto Statement v1.
import { platform } from '#platform';
import { equalBytes, fromBase64, fromUtf8, toBase64, toUtf8 } from './bytes.ts';
import type { Decoded } from './cbor.ts';
import type { Predicate, Statement, Subject } from './generated/statement.ts';
import { validate } from './generated/validate-statement.js';
import { fingerprintOf, type SigningKey } from './keys.ts';
import { parseJsonQuietly } from './plain-data.ts';
import { decodeSigstoreBundle, encodeSigstoreBundle, pae } from './sigstore.ts';
import { type Validator, violationsOf } from './validation.ts';

export type { Predicate, Statement, Subject };

const PAYLOAD_TYPE = 'application/vnd.in-toto+json';

/** The manifest's name as a subject. */
export const MANIFEST_NAME = 'manifest.cbor';

export interface SignedStatement<Signed = Statement> {
  readonly statement: Signed;
  /** The key that made the signature. It came with the signature, so it proves nothing about who holds it. */
  readonly publicKey: Uint8Array;
  readonly signer: string;
}

function encodeStatement(subjects: readonly Subject[], predicate: Predicate): Uint8Array {
  const { run, target, verdict, score, rubric, outcome, proof, publicKey, profile, level } = predicate;
  const statement: Statement = {
    _type: 'https://in-toto.io/Statement/v1',
    subject: subjects.map(({ name, digest }) => ({ name, digest })),
    predicateType: 'urn:probeseal:verdict:v1',
    predicate: {
      ...{ run, target, verdict, score, rubric, outcome, proof, publicKey },
      ...(profile !== undefined && { profile }),
      ...(level !== undefined && { level }),
    },
  };
  return toUtf8(JSON.stringify(statement));
}

/** Wraps an encoded in-toto statement in a Sigstore bundle. */
export function signInToto(payload: Uint8Array, key: SigningKey): Uint8Array {
  const body = { payloadType: PAYLOAD_TYPE, payload };
  return encodeSigstoreBundle({ ...body, keyId: fingerprintOf(key.publicKey), signature: key.sign(pae(body)) });
}

/** Returns a Sigstore bundle. The same statement and key always give the same bytes. */
export function signStatement(
  subjects: readonly Subject[],
  predicate: Omit<Predicate, 'publicKey'>,
  key: SigningKey,
): Uint8Array {
  return signInToto(encodeStatement(subjects, { ...predicate, publicKey: toBase64(key.publicKey) }), key);
}

/** Gives the statement only if the key that it names did sign it. Whether to trust that key is the caller's question. */
export function openInToto<Signed extends { predicate: { publicKey: string } }>(
  sigstoreBundle: Uint8Array,
  isValid: Validator<Signed>,
  encode: (statement: Signed) => Uint8Array,
): Decoded<SignedStatement<Signed>> {
  const decoded = decodeSigstoreBundle(sigstoreBundle);
  if ('fault' in decoded) return decoded;
  const envelope = decoded.value;
  if (envelope.payloadType !== PAYLOAD_TYPE) return { fault: 'its payload is not an in-toto statement' };
  const statement = parseJsonQuietly(fromUtf8(envelope.payload));
  if (!isValid(statement)) return { fault: `in its statement, ${violationsOf(isValid)[0]?.message}` };
  const publicKey = fromBase64(statement.predicate.publicKey);
  // Two JSON readers may differ on a repeated key, and so on what was signed.
  if (!publicKey || !equalBytes(encode(statement), envelope.payload)) {
    return { fault: 'its statement is not in canonical form' };
  }
  const signer = fingerprintOf(publicKey);
  if (envelope.keyId !== signer) return { fault: 'its key id is not that of the key in its statement' };
  if (!platform.verifyEd25519(publicKey, pae(envelope), envelope.signature)) {
    return { fault: 'it does not match the statement that it carries' };
  }
  return { value: { statement, publicKey, signer } };
}

export const openStatement = (sigstoreBundle: Uint8Array): Decoded<SignedStatement> =>
  openInToto(sigstoreBundle, validate, ({ subject, predicate }) => encodeStatement(subject, predicate));
