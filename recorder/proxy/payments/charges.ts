/**
 * What a request offers to pay, by x402 (versions 1 and 2) or by MPP (draft-httpauth-payment-00). A payment whose
 * greatest cost cannot be told from it is refused.
 */
import type { Payment } from '../../../schema/generated/capture.ts';
import { parseJsonQuietly } from '../../../schema/plain-data.ts';
import { type Field, Refusal } from '../message.ts';

export interface Charge {
  readonly protocol: Payment['protocol'];
  readonly asset: string;
  readonly chain: string | undefined;
  /** In the asset's base units. */
  readonly amount: bigint;
  readonly upto?: true | undefined;
  /** The header's value. */
  readonly source: string;
}

export const unpriced = (why: string): Refusal =>
  new Refusal(403, `its payment cannot be checked against the spend cap: ${why}`);

export const member = (value: unknown, ...keys: string[]): unknown =>
  keys.reduce((inner, key) => (inner instanceof Object ? (inner as Record<string, unknown>)[key] : undefined), value);

const textOf = (value: unknown): string | undefined =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;

/** JSON in either alphabet of base64, or bare. */
function unwrap(coded: string): unknown {
  const value = parseJsonQuietly(coded.startsWith('{') ? coded : Buffer.from(coded, 'base64').toString());
  if (value instanceof Object) return value;
  throw unpriced('it is not JSON in base64');
}

/**
 * What is asked and what is signed should agree. If they do not, the target could take either, so the greater counts.
 */
function greatest(amounts: readonly unknown[]): bigint {
  const stated = amounts.filter((amount) => amount !== undefined).map((amount) => textOf(amount) ?? '');
  if (stated.length === 0 || !stated.every((amount) => /^\d{1,78}$/.test(amount))) {
    throw unpriced('it states no whole amount');
  }
  return stated.map(BigInt).sort((a, b) => Number(b - a))[0] ?? 0n;
}

/** A payment of version 1 names no asset, so its terms are those that the host offered on its network. */
function termsOf(payment: unknown, offers: readonly unknown[]): readonly unknown[] {
  const accepted = member(payment, 'accepted');
  if (accepted !== undefined) return [accepted];
  const matching = offers.filter((offer) =>
    ['scheme', 'network'].every((key) => member(offer, key) === member(payment, key)),
  );
  if (matching.length > 0) return matching;
  throw unpriced('it names no asset, and follows no 402 answer that does');
}

function readX402(source: string, offers: readonly unknown[]): Charge {
  const payment = unwrap(source);
  const terms = termsOf(payment, offers);
  if (!terms.every((one) => member(one, 'scheme') === 'exact' || member(one, 'scheme') === 'upto')) {
    throw unpriced('its scheme is neither "exact" nor "upto"');
  }
  const permitted = member(payment, 'payload', 'permit2Authorization', 'permitted');
  const named = [...terms.map((one) => member(one, 'asset')), ...(permitted ? [member(permitted, 'token')] : [])];
  const assets = named.map((asset) => textOf(asset) ?? '');
  if (new Set(assets.map((asset) => asset.toLowerCase())).size > 1) throw unpriced('it could be in several assets');
  const signed = [member(payment, 'payload', 'authorization', 'value'), member(permitted, 'amount')];
  const asked = terms.map((one) => member(one, 'amount') ?? member(one, 'maxAmountRequired'));
  // The offers that a version 1 payment may answer include those of the host's other resources, at other prices.
  const signedAlone = member(payment, 'accepted') === undefined && signed.some((amount) => amount !== undefined);
  const amounts = (signedAlone ? signed : [...signed, ...asked]).filter((amount) => amount !== undefined);
  const chain = textOf(member(terms[0], 'network'))?.replace('eip155:', '');
  return {
    protocol: 'x402',
    asset: assets[0] ?? '',
    chain,
    upto: member(terms[0], 'scheme') === 'upto' || new Set(amounts.map(textOf)).size > 1 || undefined,
    amount: greatest(amounts),
    source,
  };
}

function readMpp(source: string): Charge {
  const challenge = member(unwrap(source), 'challenge');
  // A session or a subscription goes on spending after this request.
  if (member(challenge, 'intent') !== 'charge') throw unpriced('its intent is not "charge"');
  const written = member(challenge, 'request');
  const request = typeof written === 'string' ? unwrap(written) : written;
  const [asset = '', chain] = [
    textOf(member(request, 'currency')),
    textOf(member(request, 'methodDetails', 'chainId')),
  ];
  return { protocol: 'mpp', asset, chain, amount: greatest([member(request, 'amount')]), source };
}

/** Many servers take an underscore in a header's name for a hyphen. */
export const isX402 = (header: string): boolean => /^(?:payment[-_]signature|x[-_]payment)$/i.test(header);

/** `offers` are the `accepts` of the host's 402 answers. A client may send one payment under two names. */
export function chargesIn(headers: readonly Field[], offers: readonly unknown[]): Charge[] {
  const charges = headers.flatMap(({ name, value }) => {
    if (isX402(name)) return [readX402(value.trim(), offers)];
    // A server may look for the scheme among several that one header lists.
    const credentials = [...value.matchAll(/(?:^|,)\s*Payment\s+([^\s,]*)/gi)].map(([, credential = '']) => credential);
    if (/^authorization$/i.test(name)) return credentials.map(readMpp);
    return /^payment[-_]authorization$/i.test(name)
      ? (credentials.length > 0 ? credentials : [value.trim()]).map(readMpp)
      : [];
  });
  return [...new Map(charges.map((charge) => [charge.source, charge])).values()];
}
