import { decode } from '@ipld/dag-cbor';
import { platform } from '#platform';
import { encodeCbor } from '../../schema/cbor.ts';
import { correctionsIn, lacking, leafText } from '../../schema/log-entry.ts';
import type { Attachments } from '../../schema/sealed-run.ts';
import type { Database } from './database.ts';
import { attachEndorsements, attachedEndorsements } from './endorsements.ts';
import type { Log } from './log.ts';

interface Row {
  readonly signature: Uint8Array | null;
  readonly proof: Uint8Array | null;
  readonly corrections: string;
  /** The timestamps and cosignatures as one dag-cbor record, if there are any. */
  readonly endorsements: Uint8Array | undefined;
}

const checksumOf = (run: string, { signature, proof, corrections, endorsements }: Row): string =>
  platform.sha256Hex(encodeCbor([run, signature, proof, corrections, ...(endorsements ? [endorsements] : [])]));

/** What came with a run when it was last imported, or `'damaged'` if the row is not as it was written. */
export function importedAttachments(database: Database, run: string): Attachments | 'damaged' {
  const sql =
    'SELECT seq, signature, proof, corrections, checksum FROM attachments WHERE run = ? ORDER BY seq DESC LIMIT 1';
  const row = database.get<Row & { seq: number; checksum: string }>(sql, run);
  if (!row) return { corrections: [] };
  const endorsements = attachedEndorsements(database, row.seq);
  if (row.checksum !== checksumOf(run, { ...row, endorsements })) return 'damaged';
  const corrections = correctionsIn(JSON.parse(row.corrections));
  return {
    ...(row.signature && { signature: row.signature }),
    ...(row.proof && { proof: row.proof }),
    ...(endorsements && decode<Partial<Attachments>>(endorsements)),
    corrections,
  };
}

/** Whether `offered` lacks a correction of `held`. One that the store's own log has too, as after a restore, cannot be lost. */
export const dropsCorrection = (log: Log, held: Attachments | 'damaged', offered: Attachments): boolean =>
  held !== 'damaged' && lacking(held.corrections, offered.corrections).some((entry) => log.find([entry]).length === 0);

/** Inside a write transaction. Returns false, and writes nothing, if these are the attachments in force. */
export function attach(database: Database, run: string, attachments: Attachments): boolean {
  const rowOf = ({ signature, proof, corrections, timestamps, cosignatures }: Attachments): Row => ({
    signature: signature ?? null,
    proof: proof ?? null,
    corrections: JSON.stringify(corrections.map(leafText)),
    endorsements:
      (timestamps ?? cosignatures) &&
      encodeCbor({ ...(timestamps && { timestamps }), ...(cosignatures && { cosignatures }) }),
  });
  const row = rowOf(attachments);
  const held = importedAttachments(database, run);
  if (held !== 'damaged' && checksumOf(run, rowOf(held)) === checksumOf(run, row)) return false;
  const sql = 'INSERT INTO attachments (run, signature, proof, corrections, checksum) VALUES (?, ?, ?, ?, ?)';
  database.run(sql, run, row.signature, row.proof, row.corrections, checksumOf(run, row));
  if (row.endorsements) attachEndorsements(database, row.endorsements);
  return true;
}
