// What the reader gives the page to trust: a trust file, the files that it names, or keys and certificates alone.
import { ProbesealError } from '../../schema/errors.ts';
import { fingerprintOf, readPublicKey } from '../../schema/keys.ts';
import type { OutsideFile } from '../../schema/sealed-run.ts';
import { TextFile } from '../../schema/text.ts';
import { plural } from '../../schema/words.ts';
import {
  isVerifierKey,
  joinTrust,
  readRoots,
  readTrustFile,
  readWitness,
  type Trusted,
} from '../../verifiers/trust-file.ts';

const textOf = ({ path, bytes }: OutsideFile): string => new TextFile(path, bytes).text;

const isTrustFile = (file: OutsideFile): boolean =>
  /\.(?:json|ya?ml)$/i.test(file.path) ||
  /^\s*\{|^(?:keys|origin|notaries|witnesses|tsa_roots|require):/m.test(textOf(file));

/** Whether a file that starts so is meant as something to trust, even if it will be refused as one. */
export const looksTrustable = (head: OutsideFile): boolean =>
  /\.(?:pub|pem|key|vkey|crt|cer|der)$/i.test(head.path) ||
  /-----BEGIN|^\s*(?:ssh|ecdsa|sk)-\S+\s/m.test(textOf(head)) ||
  isVerifierKey(textOf(head)) ||
  isTrustFile(head);

function readLoose(file: OutsideFile): Trusted {
  const text = textOf(file);
  if (isVerifierKey(text)) return { witnesses: [readWitness(file)] };
  if (/\.(?:crt|cer|der)$/i.test(file.path) || text.includes('BEGIN CERTIFICATE')) return { tsaRoots: readRoots(file) };
  return { keys: [readPublicKey(file)] };
}

/**
 * A file that a trust file names is trusted only in the role that it has there: a notary's key is not accepted as a
 * publisher's.
 */
export function readTrustedFiles(files: readonly OutsideFile[]): Trusted {
  const loose = new Set(files.filter((file) => !isTrustFile(file)));
  const open = (named: string) => {
    const file = files.find(({ path }) => path === named.split(/[/\\]/).at(-1));
    if (file && !isTrustFile(file)) {
      loose.delete(file);
      return file;
    }
    throw new ProbesealError('not-found', `the trust file names ${named}, which a page cannot open`, {
      hint: 'Choose both files at once, or write the key or certificate out in the trust file.',
    });
  };
  const named = files.filter(isTrustFile).map((file) => readTrustFile(file, open));
  return joinTrust([...named, ...[...loose].map(readLoose)]);
}

export const describeTrust = ({ keys = [], origin, notaries = [], witnesses = [], tsaRoots, require }: Trusted) =>
  [
    ...keys.map(fingerprintOf),
    origin && `the log ${origin}`,
    ...notaries.map((key) => `the notary ${fingerprintOf(key)}`),
    ...witnesses.map(({ name }) => `the witness ${name}`),
    tsaRoots && plural(tsaRoots.length, 'timestamp root'),
    require && `no level below ${require}`,
  ].filter((words) => typeof words === 'string');
