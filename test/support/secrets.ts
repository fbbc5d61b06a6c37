// Scans and masks text in memory, for tests of the secret rules. Every secret is made at run time.

import { collect, contentOf } from '../../schema/bytes.ts';
import { KnownSecrets } from '../../secrets/known.ts';
import { redactRun } from '../../secrets/redact-run.ts';
import { SecretScanner } from '../../secrets/scan.ts';

export const b64 = (data) => Buffer.from(data).toString('base64');
export const fold = (text, width, gap = '\n') => text.match(new RegExp(`.{1,${width}}`, 'g')).join(gap);

/** The scan of some bytes, pushed in pieces of `size`. */
export function scanOf(data, { path = 'file', size = Number.POSITIVE_INFINITY } = {}) {
  const bytes = Buffer.from(data);
  const scanner = new SecretScanner(path, new KnownSecrets());
  for (let at = 0; at < bytes.length; at += size) scanner.push(bytes.subarray(at, at + size));
  return scanner.finish();
}

export const errorsOf = (data, options = {}) =>
  scanOf(data, options).findings.filter(({ severity }) => severity === 'error');

/** What would be stored of `files` (path to data), each with its `bytes` and `text` if it is kept. */
export async function redactAll(files, { secrets = [], waived = [], pinned = [] } = {}) {
  const raw = Object.entries(files).map(([path, data]) => ({
    path,
    content: contentOf(Buffer.from(data)),
    pinned: pinned.includes(path),
  }));
  const redaction = await redactRun(raw, new KnownSecrets(secrets), new Set(waived));
  return Promise.all(
    redaction.files.map(async (file) => {
      const bytes = file.kind === 'kept' ? Buffer.from(await collect(file.content.chunks())) : undefined;
      return { ...file, bytes, text: bytes?.toString() };
    }),
  );
}

export const maskedText = async (data, options = {}) => (await redactAll({ file: data }, options))[0].text;

/** A string that a vendor's pattern matches, with each class at its least count. */
export const sampleOf = (body, g) =>
  body.replace(/(\[[^\]]+\])(?:\{(\d+)(?:,\d+)?\})?|\\(.)/g, (_, set, count = 1, literal) => {
    const alphabet = [...'abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789'].filter(
      (c) => set && new RegExp(set).test(c),
    );
    return literal ?? g.from(alphabet)(Number(count));
  });
