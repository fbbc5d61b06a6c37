// Ed25519 keys as files. No message here holds any part of the file: it may be a private key.
import { platform } from '#platform';
import { fromBase64, toBase64 } from './bytes.ts';
import { ProbesealError } from './errors.ts';
import {
  type Unwrapped,
  unwrapPkcs8,
  unwrapSpki,
  unwrapSshPrivate,
  unwrapSshPublic,
  wrapPkcs8,
  wrapSpki,
  wrapSsh,
} from './key-encodings.ts';
import { encodePem, type PemBlock, readPem } from './pem.ts';
import { TextFile } from './text.ts';

/** The seed is out of reach in `sign`, so printing or serialising a key shows nothing secret. */
export interface SigningKey {
  readonly publicKey: Uint8Array;
  sign(message: Uint8Array): Uint8Array;
}

export const signingKeyOf = (seed: Uint8Array): SigningKey => ({
  publicKey: platform.ed25519PublicKey(seed),
  sign: (message) => platform.signEd25519(seed, message),
});

/** What `ssh-keygen -l` prints, and the only key id that cosign accepts. */
export const fingerprintOf = (publicKey: Uint8Array): string =>
  `SHA256:${toBase64(platform.sha256(wrapSsh(publicKey))).replace('=', '')}`;

export const encodePublicKey = (publicKey: Uint8Array): string => encodePem('PUBLIC KEY', wrapSpki(publicKey));

export const encodePrivateKey = (seed: Uint8Array): string => encodePem('PRIVATE KEY', wrapPkcs8(seed));

type KeyFile = { readonly path: string; readonly bytes: Uint8Array };
type Half = 'public' | 'private';

const UNWRAP = new Map([
  ['PUBLIC KEY', unwrapSpki],
  ['PRIVATE KEY', unwrapPkcs8],
  ['OPENSSH PUBLIC KEY', unwrapSshPublic],
  ['OPENSSH PRIVATE KEY', unwrapSshPrivate],
]);

/** Every key in a file. A line in the form of authorized_keys counts as a block. */
function keyBlocks(text: string): PemBlock[] {
  const lines = text.matchAll(/(?:^|\s)(?:ssh|ecdsa|sk)-[\w@.-]{1,60}[ \t]+(AAAA\S*)/g);
  return [
    ...readPem(text).filter(({ label }) => /(?:PUBLIC|PRIVATE) KEY$/.test(label)),
    ...Array.from(lines, ([, blob = '']) => ({ label: 'OPENSSH PUBLIC KEY', bytes: fromBase64(blob) })),
  ];
}

function unwrap({ label, bytes }: PemBlock): Unwrapped {
  const algorithm = /^(RSA|DSA|EC) /.exec(label)?.[1];
  if (algorithm) return { fault: 'algorithm', algorithm };
  if (label.startsWith('ENCRYPTED')) return { fault: 'encrypted' };
  return (bytes && UNWRAP.get(label)?.(bytes)) ?? { fault: 'damaged' };
}

const MAKE_ONE = 'Make a pair with "probeseal keygen -o NAME", or with "ssh-keygen -t ed25519".';

const HINTS = {
  public: {
    half: 'Give the public half, NAME.pub. The private key stays with whoever signs.',
    other: "Give the publisher's Ed25519 public key, as SPKI PEM or as an OpenSSH line.",
  },
  private: { half: 'Give the private half, NAME.key.', other: MAKE_ONE },
};

function readKey({ path, bytes }: KeyFile, wanted: Half): Uint8Array {
  const refusal = (cause: string, hint = HINTS[wanted].other) =>
    new ProbesealError('invalid', `${path} ${cause}`, { file: path, hint });
  const blocks = keyBlocks(new TextFile(path, bytes).text);
  const privates = blocks.filter(({ label }) => label.endsWith('PRIVATE KEY'));
  const held: Half = privates.length > 0 ? 'private' : 'public';
  const [block, ...others] = held === 'private' ? privates : blocks;
  if (!block) throw refusal('holds no key in PEM or OpenSSH form');
  if (held !== wanted) throw refusal(`holds a ${held} key, and a ${wanted} key is needed`, HINTS[wanted].half);
  if (others.length > 0) throw refusal(`holds ${others.length + 1} keys`, 'Put each key in a file of its own.');

  const key = unwrap(block);
  if ('raw' in key) return key.raw;
  if (key.fault === 'algorithm') throw refusal(`holds a key of type ${key.algorithm}, and only Ed25519 keys work`);
  if (key.fault === 'damaged') throw refusal('holds a key that is damaged or cut short', 'Copy the whole key again.');
  throw refusal(
    'holds an encrypted key, and probeseal never asks for a passphrase',
    'Decrypt a copy with "openssl pkey" or "ssh-keygen -p", or make a new pair with "probeseal keygen -o NAME".',
  );
}

/** The raw key from SPKI PEM, or from an OpenSSH line. */
export const readPublicKey = (file: KeyFile): Uint8Array => readKey(file, 'public');

/** From unencrypted PKCS#8 PEM, or an unencrypted OpenSSH key. */
export const readSigningKey = (file: KeyFile): SigningKey => signingKeyOf(readKey(file, 'private'));
