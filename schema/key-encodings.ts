// How an Ed25519 key is laid out in DER (RFC 8410) and by OpenSSH (RFC 8709, and its PROTOCOL.key).
import { platform } from '#platform';
import { concat, fromHex, fromUtf8, toUtf8 } from './bytes.ts';

/** The 32 bytes of an Ed25519 seed or public key, or what stands in their place. */
export type Unwrapped =
  | { readonly raw: Uint8Array }
  | { readonly fault: 'damaged' | 'encrypted' }
  | { readonly fault: 'algorithm'; readonly algorithm: string };

const DAMAGED: Unwrapped = { fault: 'damaged' };
const KEY_BYTES = 32;

const SPKI_PREFIX = '302a300506032b6570032100';
const PKCS8_PREFIX = '302e020100300506032b657004220420';

export const wrapSpki = (publicKey: Uint8Array): Uint8Array => concat([fromHex(SPKI_PREFIX), publicKey]);

export const wrapPkcs8 = (seed: Uint8Array): Uint8Array => concat([fromHex(PKCS8_PREFIX), seed]);

/** The encoded object identifiers of the keys that are most often mistaken for ours. */
const OTHER_ALGORITHMS = {
  RSA: '06092a864886f70d0101',
  ECDSA: '06072a8648ce3d0201',
  DSA: '06072a8648ce380401',
  X25519: '06032b656e',
  Ed448: '06032b6571',
};

function unwrapDer(der: Uint8Array, layout: RegExp): Unwrapped {
  const hex = platform.hex(der.subarray(0, 64));
  const raw = layout.exec(hex)?.[1];
  if (raw) return { raw: fromHex(raw) };
  const algorithm = Object.entries(OTHER_ALGORITHMS).find(([, identifier]) => hex.includes(identifier))?.[0];
  return algorithm ? { fault: 'algorithm', algorithm } : DAMAGED;
}

export const unwrapSpki = (der: Uint8Array): Unwrapped => unwrapDer(der, new RegExp(`^${SPKI_PREFIX}(.{64})$`));

/** Version 2 (RFC 5958) appends attributes and the public key, which the seed determines. */
export const unwrapPkcs8 = (der: Uint8Array): Unwrapped =>
  unwrapDer(der, /^30(?:81)?..02010[01]300506032b657004220420(.{64})/);

const SSH_TYPE = 'ssh-ed25519';
const SSH_MAGIC = 'openssh-key-v1\0';

const sshString = (bytes: Uint8Array): Uint8Array => concat([Uint8Array.of(0, 0, 0, bytes.length), bytes]);

export const wrapSsh = (publicKey: Uint8Array): Uint8Array =>
  concat([sshString(toUtf8(SSH_TYPE)), sshString(publicKey)]);

/** Reads one string (RFC 4251, section 5) at each call, after `skip` other bytes. Past the end, strings are empty. */
function sshStrings(bytes: Uint8Array): (skip?: number) => Uint8Array {
  let end = 0;
  return (skip = 0) => {
    const start = end + skip + 4;
    end = start + bytes.subarray(start - 4, start).reduce((length, byte) => length * 256 + byte, 0);
    return bytes.subarray(start, end <= bytes.length ? end : start);
  };
}

export function unwrapSshPublic(blob: Uint8Array): Unwrapped {
  const next = sshStrings(blob);
  const [type, raw] = [fromUtf8(next()), next()];
  if (type === SSH_TYPE) return raw.length === KEY_BYTES ? { raw } : DAMAGED;
  const algorithm = { 'ssh-rsa': 'RSA', 'ssh-dss': 'DSA', 'ecdsa-s': 'ECDSA', 'sk-ssh-': 'FIDO', 'sk-ecds': 'FIDO' }[
    type.slice(0, 7)
  ];
  return algorithm ? { fault: 'algorithm', algorithm } : DAMAGED;
}

export function unwrapSshPrivate(file: Uint8Array): Unwrapped {
  if (fromUtf8(file.subarray(0, SSH_MAGIC.length)) !== SSH_MAGIC) return DAMAGED;
  const next = sshStrings(file);
  const [cipher, _kdf, _kdfOptions, publicBlob, secrets] = [next(SSH_MAGIC.length), next(), next(), next(4), next()];
  const publicKey = unwrapSshPublic(publicBlob);
  if ('fault' in publicKey) return publicKey;
  if (fromUtf8(cipher) !== 'none') return { fault: 'encrypted' };
  const secret = sshStrings(secrets);
  const [_type, _publicKey, pair] = [secret(8), secret(), secret()];
  return pair.length === 2 * KEY_BYTES ? { raw: pair.subarray(0, KEY_BYTES) } : DAMAGED;
}
