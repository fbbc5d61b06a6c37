import { equalBytes } from '../../../schema/bytes.ts';
import { isStatementPath } from '../../../schema/capture-files.ts';
import type { Decoded } from '../../../schema/cbor.ts';
import { openCapture, type SignedCapture } from '../../../schema/notary.ts';
import type { StoredFile } from '../../../schema/sealed-run.ts';
import type { CoreRun } from '../run.ts';
import type { Period } from '../time/date.ts';
import type { Trust } from '../trust.ts';

export interface Notarisation extends SignedCapture {
  readonly path: string;
}

const opened = new WeakMap<Uint8Array, Decoded<SignedCapture>>();

/** Nothing if the statement's own bytes are not at hand. Each is verified once, against the key that it names. */
export function openFile({ bytes, masks }: StoredFile): Decoded<SignedCapture> | undefined {
  if (!bytes || masks.length > 0) return undefined;
  const decoded = opened.get(bytes) ?? openCapture(bytes);
  opened.set(bytes, decoded);
  return decoded;
}

export const statementFiles = (files: readonly StoredFile[]): StoredFile[] =>
  files.filter(({ path }) => isStatementPath(path));

/** The valid statements among a run's files, whoever signed them. */
export const notarisationsIn = (files: readonly StoredFile[]): Notarisation[] =>
  statementFiles(files).flatMap((file) => {
    const decoded = openFile(file);
    return decoded && 'value' in decoded ? { ...decoded.value, path: file.path } : [];
  });

export const isTrusted = ({ publicKey }: SignedCapture, { notaries = [] }: Trust): boolean =>
  notaries.some((key) => equalBytes(key, publicKey));

/** When trusted notaries say that they captured the run's traffic, earliest first. */
export const notaryTimes = ({ files }: CoreRun, trust: Trust): Period[] =>
  notarisationsIn(files)
    .filter((signed) => isTrusted(signed, trust))
    .map(({ statement: { predicate } }) => ({ start: Date.parse(predicate.started), end: Date.parse(predicate.ended) }))
    .filter(({ start, end }) => start <= end)
    .sort((a, b) => a.start - b.start);
