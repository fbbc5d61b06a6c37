// Reads what an auditor trusts: keys, witnesses, timestamp roots, and the one file that names them all.

import { readDocument } from '../rubric/document/document.ts';
import { equalBytes, toUtf8 } from '../schema/bytes.ts';
import { decodeWitnessKey, type Witness } from '../schema/cosignature.ts';
import { ProbesealError } from '../schema/errors.ts';
import { validate } from '../schema/generated/validate-trust.js';
import { fingerprintOf, readPublicKey } from '../schema/keys.ts';
import { readPem } from '../schema/pem.ts';
import type { OutsideFile } from '../schema/sealed-run.ts';
import { TextFile } from '../schema/text.ts';
import { violationsOf } from '../schema/validation.ts';
import { plural } from '../schema/words.ts';
import type { AuditRules } from './core/audit.ts';

export type Trusted = Pick<
  AuditRules,
  'keys' | 'origin' | 'notaries' | 'witnesses' | 'quorum' | 'tsaRoots' | 'require'
>;

const textOf = ({ path, bytes }: OutsideFile): string => new TextFile(path, bytes).text.trim();

/** Whether the text is meant as `NAME+ID+BASE64`, even if it is damaged. */
export const isVerifierKey = (text: string): boolean => /^[^\s+]+\+[0-9a-f]{8}\+\S*$/i.test(text.trim());

export function readWitness(file: OutsideFile): Witness {
  const text = textOf(file);
  if (/-----BEGIN|ssh-\S+\s/.test(text)) {
    const publicKey = readPublicKey(file);
    return { name: fingerprintOf(publicKey), publicKey };
  }
  const witness = decodeWitnessKey(text);
  if (witness) return witness;
  throw new ProbesealError('invalid', `${file.path} is not the Ed25519 key of a witness`, {
    hint: 'Give the whole verifier key that the witness publishes, NAME+ID+BASE64, or its public key in PEM or OpenSSH form.',
  });
}

/** One SEQUENCE of 256 bytes or more, and nothing after it. */
const isDer = (bytes: Uint8Array | undefined): bytes is Uint8Array =>
  bytes?.[0] === 0x30 && bytes[1] === 0x82 && bytes.length === 4 + (bytes[2] ?? 0) * 256 + (bytes[3] ?? 0);

/** Every certificate in a PEM file, or the one in a DER file. */
export function readRoots(file: OutsideFile): Uint8Array[] {
  const blocks = isDer(file.bytes)
    ? [file.bytes]
    : readPem(textOf(file)).flatMap(({ label, bytes }) => (label === 'CERTIFICATE' ? [bytes] : []));
  if (blocks.length > 0 && blocks.every(isDer)) return blocks;
  const cause = blocks.length > 0 ? 'holds a certificate that is damaged or cut short' : 'holds no certificate';
  throw new ProbesealError('invalid', `${file.path} ${cause}`, {
    hint: "Give the timestamp authority's root certificate, in PEM or DER.",
  });
}

/** `open` gives the file at a path that the trust file names. */
export function readTrustFile({ path, bytes }: OutsideFile, open: (named: string) => OutsideFile): Trusted {
  const document = readDocument(path, bytes);
  const { value } = document;
  // Unlike in an entry, a key with no value is not passed over: it would trust less than was meant.
  if (!validate(value)) {
    const [violation] = violationsOf(validate).map(({ keys, message }) => ({ message, place: document.place(keys) }));
    const fault = document.faults[0] ?? violation;
    throw new ProbesealError('invalid', `${path} is not a trust file: ${fault?.message}`, {
      file: path,
      line: fault?.place.line,
      hint: 'It may have the lists keys, notaries, witnesses and tsa_roots, and the values origin, quorum and require.',
    });
  }
  const filesOf = (key: 'keys' | 'notaries' | 'witnesses' | 'tsa_roots') =>
    value[key]?.map((item, index) =>
      /-----|\n|^(?:ssh|ecdsa|sk)-\S+\s/.test(item) || isVerifierKey(item)
        ? { path: `item ${index + 1} of \`${key}\` in ${path}`, bytes: toUtf8(item) }
        : open(item),
    );
  return {
    keys: filesOf('keys')?.map(readPublicKey),
    origin: value.origin,
    notaries: filesOf('notaries')?.map(readPublicKey),
    witnesses: filesOf('witnesses')?.map(readWitness),
    quorum: value.quorum,
    tsaRoots: filesOf('tsa_roots')?.flatMap(readRoots),
    require: value.require,
  };
}

/** Lists are joined, and for a single value the last one wins. A witness counts once, however often it is named. */
export function joinTrust(parts: readonly Trusted[]): Trusted {
  const all = <Item>(pick: (part: Trusted) => readonly Item[] | undefined) =>
    parts.some(pick) ? parts.flatMap((part) => pick(part) ?? []) : undefined;
  const last = <Key extends keyof Trusted>(key: Key) => parts.filter((part) => part[key] !== undefined).at(-1)?.[key];
  const witnesses = all((part) => part.witnesses)?.filter(
    ({ publicKey }, at, list) => at === list.findIndex((other) => equalBytes(other.publicKey, publicKey)),
  );
  const quorum = last('quorum');
  refuseQuorum(quorum, witnesses?.length ?? 0);
  return {
    keys: all((part) => part.keys),
    origin: last('origin'),
    notaries: all((part) => part.notaries),
    witnesses,
    quorum,
    tsaRoots: all((part) => part.tsaRoots),
    require: last('require'),
  };
}

/** Refuses a quorum below 1, or one that can never be met. */
export function refuseQuorum(quorum: number | undefined, witnesses: number): void {
  if (quorum === undefined || (Number.isInteger(quorum) && quorum >= 1 && quorum <= witnesses)) return;
  throw new ProbesealError('usage', `a quorum of ${quorum} does not fit ${plural(witnesses, 'witness', 'witnesses')}`, {
    hint: 'Give a whole number from 1 to the number of different witnesses.',
  });
}
