// A notary's signed statement of what it captured. docs/spec.md gives the format.
import { platform } from '#platform';
import { toBase64, toUtf8 } from './bytes.ts';
import { type Decoded, encodeCbor } from './cbor.ts';
import type {
  HostNumber,
  NotarisedFile,
  NotaryPredicate,
  NotaryStatement,
  Plan,
} from './generated/notary-statement.ts';
import { validate } from './generated/validate-notary-statement.js';
import type { SigningKey } from './keys.ts';
import { masksFit } from './manifest.ts';
import { openInToto, type SignedStatement, signInToto } from './statement.ts';
import { excerpt, listOf } from './words.ts';

export type { HostNumber, NotarisedFile, NotaryStatement, Plan };
export type SignedCapture = SignedStatement<NotaryStatement>;

const encode = (statement: NotaryStatement): Uint8Array => toUtf8(JSON.stringify(statement));

/** Returns a Sigstore bundle. */
export function signCapture(
  subject: NotarisedFile[],
  predicate: Omit<NotaryPredicate, 'publicKey'>,
  key: SigningKey,
): Uint8Array {
  const statement: NotaryStatement = {
    _type: 'https://in-toto.io/Statement/v1',
    subject,
    predicateType: 'urn:probeseal:capture:v1',
    predicate: { ...predicate, publicKey: toBase64(key.publicKey) },
  };
  return signInToto(encode(statement), key);
}

/** Gives the statement only if the key that it names did sign it. Whether to trust that key is the caller's question. */
export function openCapture(sigstoreBundle: Uint8Array): Decoded<SignedCapture> {
  const opened = openInToto(sigstoreBundle, validate, encode);
  const misfit = 'value' in opened && opened.value.statement.subject.some(({ annotations }) => !masksFit(annotations));
  return misfit ? { fault: 'its masks do not fit their file' } : opened;
}

/** How a plan names a `pass_when`. As in JSON, a number that is not finite counts as null: dag-cbor has none. */
export const digestOfTask = (passWhen: readonly unknown[]): string =>
  platform.sha256Hex(encodeCbor(JSON.parse(JSON.stringify(passWhen))));

/** Such as "number 3 of api.acme.test". */
export const describeNumbers = (numbers: readonly HostNumber[]): string =>
  listOf(numbers.map(({ host, number }) => `number ${number} of ${excerpt(host)}`)) || 'no request';
