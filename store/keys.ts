// Key files. A store never holds one: a key is needed only to publish.
import { randomBytes } from 'node:crypto';
import { existsSync, rmSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { toUtf8 } from '../schema/bytes.ts';
import { ProbesealError } from '../schema/errors.ts';
import {
  encodePrivateKey,
  encodePublicKey,
  fingerprintOf,
  readPublicKey,
  readSigningKey,
  type SigningKey,
  signingKeyOf,
} from '../schema/keys.ts';
import type { OutsideFile } from '../schema/sealed-run.ts';
import { readNamedFile, syncFolder, writeAtomically, writeNew } from './system/disk.ts';
import { explainError } from './system/errors.ts';

const VARIABLE = 'PROBESEAL_SIGNING_KEY';

interface KeyPair {
  readonly privateKeyFile: string;
  readonly publicKeyFile: string;
  readonly fingerprint: string;
}

/** Writes NAME.key and NAME.pub: both or neither, and never over a file. */
export async function generateKeys(name: string): Promise<KeyPair> {
  const seed = randomBytes(32);
  const { publicKey } = signingKeyOf(seed);
  const pair = { privateKeyFile: `${name}.key`, publicKeyFile: `${name}.pub`, fingerprint: fingerprintOf(publicKey) };
  const taken = [pair.privateKeyFile, pair.publicKeyFile].find((path) => existsSync(path));
  if (taken) {
    throw new ProbesealError('exists', `${taken} exists already, and a key is never overwritten`, {
      file: taken,
      hint: 'Use that pair, or give -o another name. Auditors need the old public key for whatever it signed.',
    });
  }
  await writeAtomically(pair.publicKeyFile, [toUtf8(encodePublicKey(publicKey))]);
  try {
    // Written in place: a crash must not leave a copy of it under a temporary name.
    await writeNew(pair.privateKeyFile, [toUtf8(encodePrivateKey(seed))], { mode: 0o600 });
  } catch (error) {
    rmSync(pair.publicKeyFile);
    throw explainError(error, pair.privateKeyFile);
  }
  syncFolder(dirname(pair.privateKeyFile));
  return pair;
}

/** Armour, a line break, or more base64 in a row than a path would hold. */
const LOOKS_LIKE_A_KEY = /-----|\n|^[A-Za-z0-9+/=]{43,}$/;

/** An error about a file names it, and this name may be a key that was pasted by mistake. */
export function readKeyFile(path: string, givenAs: string, folder?: string): OutsideFile {
  try {
    return readNamedFile(folder === undefined ? path : resolve(folder, path));
  } catch (error) {
    if (!LOOKS_LIKE_A_KEY.test(path)) throw error;
    throw new ProbesealError('usage', `${givenAs} names no readable file, and is not shown since it may be a key`, {
      hint: 'Give the path of the key file.',
    });
  }
}

export const loadPublicKey = (path: string, givenAs = '--key'): Uint8Array => readPublicKey(readKeyFile(path, givenAs));

/** The file that was named, else the one in $PROBESEAL_SIGNING_KEY, unless that holds the key itself. */
export function signingKeyFile(named?: string): string | undefined {
  const value = process.env[VARIABLE];
  return named ?? (value && !value.includes('-----') ? value : undefined);
}

/** The key in `signingKeyFile`, else in the variable. `false` asks for none. */
export function findSigningKey(named?: string | false): SigningKey | undefined {
  if (named === false) return undefined;
  const [path, givenAs] = [signingKeyFile(named), named === undefined ? `$${VARIABLE}` : '--sign'];
  if (path !== undefined) return readSigningKey(readKeyFile(path, givenAs));
  const value = process.env[VARIABLE];
  return value ? readSigningKey({ path: givenAs, bytes: toUtf8(value) }) : undefined;
}

/** `purpose` names what needs the key, such as "a checkpoint". */
export function requireSigningKey(path: string | false | undefined, purpose: string): SigningKey {
  const key = findSigningKey(path);
  if (key) return key;
  throw new ProbesealError('usage', `${purpose} needs a signing key`, {
    hint: `Give --sign NAME.key, or set $${VARIABLE}. "probeseal keygen -o NAME" makes a key.`,
  });
}
