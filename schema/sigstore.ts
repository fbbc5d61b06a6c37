// A DSSE envelope with one signature, wrapped as a Sigstore bundle v0.3.
import { concat, equalBytes, fromBase64, fromUtf8, toBase64, toUtf8 } from './bytes.ts';
import type { Decoded } from './cbor.ts';
import { isRecord, parseJsonQuietly } from './plain-data.ts';

interface Envelope {
  readonly payloadType: string;
  readonly payload: Uint8Array;
  readonly keyId: string;
  readonly signature: Uint8Array;
}

/** The bytes that a DSSE signature covers: its pre-authentication encoding. */
export function pae({ payloadType, payload }: Pick<Envelope, 'payloadType' | 'payload'>): Uint8Array {
  return concat([toUtf8(`DSSEv1 ${toUtf8(payloadType).length} ${payloadType} ${payload.length} `), payload]);
}

export function encodeSigstoreBundle({ payloadType, payload, keyId, signature }: Envelope): Uint8Array {
  const bundle = {
    mediaType: 'application/vnd.dev.sigstore.bundle.v0.3+json',
    verificationMaterial: { publicKey: { hint: keyId } },
    dsseEnvelope: { payload: toBase64(payload), payloadType, signatures: [{ sig: toBase64(signature), keyid: keyId }] },
  };
  return toUtf8(`${JSON.stringify(bundle)}\n`);
}

function envelopeIn(bundle: unknown): Envelope | undefined {
  if (!isRecord(bundle) || !isRecord(bundle.dsseEnvelope)) return undefined;
  const { payloadType, payload: body, signatures } = bundle.dsseEnvelope;
  const first: unknown = Array.isArray(signatures) && signatures[0];
  if (!isRecord(first) || typeof payloadType !== 'string' || typeof first.keyid !== 'string') return undefined;
  const [payload, signature] = [body, first.sig].map((text) => typeof text === 'string' && fromBase64(text));
  return payload && signature ? { payloadType, payload, keyId: first.keyid, signature } : undefined;
}

/** Accepts only the bytes that `encodeSigstoreBundle` writes: the signature does not cover its own wrapping. */
export function decodeSigstoreBundle(bytes: Uint8Array): Decoded<Envelope> {
  const envelope = envelopeIn(parseJsonQuietly(fromUtf8(bytes)));
  if (!envelope) return { fault: 'it is not a Sigstore bundle that holds a DSSE envelope' };
  const canonical = equalBytes(encodeSigstoreBundle(envelope), bytes);
  return canonical ? { value: envelope } : { fault: 'its Sigstore bundle has been altered or reformatted' };
}
