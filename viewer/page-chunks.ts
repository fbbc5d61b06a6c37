import { randomBytes } from 'node:crypto';
import { toUtf8 } from '../schema/bytes.ts';

/** A multiple of three, so that the pieces of base64 join with no padding between them. */
const PIECE_BYTES = 3 * 2 ** 16;

/**
 * The bytes of a page that carries bundles in base64. Markup is joined and copied many times on its way, so the page
 * is rendered around a short random stand-in for each bundle, which no evidence can foresee, and the bundle is put in here.
 */
export function* pageChunks<Carried extends { readonly bytes: Uint8Array }>(
  carried: readonly Carried[],
  render: (carried: readonly Carried[]) => string,
): Generator<Uint8Array> {
  const standIns = carried.map((one) => ({ ...one, bytes: randomBytes(24) }));
  const bundles = new Map(standIns.map(({ bytes }, index) => [bytes.toString('base64'), carried[index]?.bytes]));
  const parts = [...bundles.keys()].reduce(
    (parts, mark) => parts.flatMap((part) => part.split(mark).flatMap((text, at) => (at > 0 ? [mark, text] : text))),
    [render(standIns)],
  );
  for (const part of parts) {
    const bundle = bundles.get(part);
    if (!bundle) yield toUtf8(part);
    else for (let at = 0; at < bundle.length; at += PIECE_BYTES) yield base64Of(bundle.subarray(at, at + PIECE_BYTES));
  }
}

const base64Of = (bytes: Uint8Array): Uint8Array => Buffer.from(Buffer.from(bytes).toString('base64'), 'latin1');
