// Asking others to vouch for a checkpoint: an authority of RFC 3161, and a witness of c2sp.org/tlog-witness.
import { randomBytes } from 'node:crypto';
import { platform } from '#platform';
import { concat, fromHex, fromUtf8, toBase64, toUtf8 } from '../../schema/bytes.ts';
import { decodeCosignatures } from '../../schema/cosignature.ts';
import { ProbesealError } from '../../schema/errors.ts';
import { type NodeReader, proveConsistency } from '../../schema/merkle.ts';
import type { NoteSignature } from '../../schema/note.ts';
import { excerpt, plural } from '../../schema/words.ts';
import { type HttpResponse, type RetryPolicy, sendWithRetries } from './http.ts';

/** Short, since a publication waits for it. */
const RETRIES: RetryPolicy = { idleMs: 10_000, tries: 2, pauseMs: 400 };
const MOST_ANSWER_BYTES = 64 * 1024;
const MOST_ROUNDS = 3;

/** A user name, a password or a query in the URL is sent, and never shown or stored. */
export const nameOfUrl = (url: URL): string => url.origin + url.pathname.replace(/\/$/, '');

const refusal = (url: URL, cause: string): ProbesealError =>
  new ProbesealError('network', `${nameOfUrl(url)}: ${cause}`, {
    hint: 'Check the address, and run the command again.',
  });

function post(url: URL, type: string, bytes: Uint8Array): Promise<{ status: number; body: Uint8Array }> {
  const headers = { 'content-type': type, 'content-length': String(bytes.length), 'user-agent': 'probeseal' };
  const read = async ({ status, body }: HttpResponse) => {
    const parts: Uint8Array[] = [];
    let size = 0;
    for await (const part of body) {
      size += part.length;
      if (size > MOST_ANSWER_BYTES) throw refusal(url, 'the answer is too long');
      parts.push(part);
    }
    return { status, body: concat(parts) };
  };
  return sendWithRetries(nameOfUrl(url), () => ({ method: 'POST', url, headers, body: [bytes] }), read, RETRIES);
}

/** A TimeStampReq in DER: version 1, a SHA-256 imprint, a nonce of 8 bytes, and a request for the certificate. */
const queryOf = (imprint: string, nonce: string): Uint8Array =>
  fromHex(`30430201013031300d060960864801650304020105000420${imprint}0208${nonce}0101ff`);

/**
 * Gives a TimeStampResp over a checkpoint's `text`. Everything is verified except the authority's root certificate,
 * which the auditor chooses.
 */
export async function fetchTimestamp(url: URL, text: string): Promise<Uint8Array> {
  // The first digit keeps the number positive, and in its shortest form.
  const nonce = `4${randomBytes(8).toString('hex').slice(1)}`;
  const query = queryOf(platform.sha256Hex(toUtf8(text)), nonce);
  const { status, body } = await post(url, 'application/timestamp-query', query);
  if (status !== 200) throw refusal(url, `the timestamp authority answered ${status}`);
  const { openToken } = await import('../../schema/timestamp-token.ts');
  const token = await openToken(body, text);
  if ('fault' in token) throw refusal(url, `the answer is not a valid timestamp: ${token.fault}`);
  if (token.nonce !== BigInt(`0x${nonce}`)) throw refusal(url, 'the timestamp answers another request');
  return body;
}

type WitnessAnswer =
  | { readonly lines: readonly NoteSignature[] }
  /** The witness has cosigned the log at this size, which is greater or has another root. */
  | { readonly conflict: number };

const REFUSALS: Record<number, string> = {
  403: "the witness does not know this log's key",
  404: 'the witness does not know this log',
};

/** Submits a signed checkpoint of `size` entries. The witness's first answer says which consistency proof it needs. */
export async function fetchCosignatures(
  prefix: URL,
  note: string,
  size: number,
  node: NodeReader,
): Promise<WitnessAnswer> {
  const url = new URL(prefix);
  url.pathname = url.pathname.replace(/(?:\/add-checkpoint)?\/?$/, '/add-checkpoint');
  let old = 0;
  for (let round = 0; round < MOST_ROUNDS; round++) {
    const proof = old === 0 ? [] : proveConsistency(old, size, node).map((hash) => `${toBase64(hash)}\n`);
    const { status, body } = await post(
      url,
      'text/plain; charset=utf-8',
      toUtf8(`old ${old}\n${proof.join('')}\n${note}`),
    );
    const lines = status === 200 && decodeCosignatures(body);
    if (lines) return { lines };
    if (status === 200) throw refusal(prefix, 'the answer holds no cosignature');

    const text = fromUtf8(body);
    const seen = status === 409 && /^\d{1,15}\n?$/.test(text) ? Number(text) : old;
    if (seen > size || (old > 0 && seen === old && [409, 422].includes(status))) return { conflict: seen };
    if (seen === old)
      throw refusal(prefix, `${REFUSALS[status] ?? 'the witness refused'} (${excerpt(`${status} ${text}`)})`);
    old = seen;
  }
  throw refusal(prefix, `the witness's view of the log changed ${plural(MOST_ROUNDS, 'time')} in a row`);
}
