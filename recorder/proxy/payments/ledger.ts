import { createHash } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { formatDollars, parseDollars } from '../../../schema/dollars.ts';
import type { Payment } from '../../../schema/generated/capture.ts';
import { parseJsonQuietly } from '../../../schema/plain-data.ts';
import { canDecode, codingsOf, decode } from '../codings.ts';
import { type Answer, type Piece, Refusal, type Request, type Send, Unreachable } from '../message.ts';
import { findAsset } from './assets.ts';
import { type Charge, chargesIn, isX402, member, unpriced } from './charges.ts';

/** The most of a 402 answer that is read, both before and after it is decoded. */
const LARGEST_OFFER = 256 * 1024;
const OFFERS_KEPT = 100;

function priced({ protocol, asset, chain, amount, upto, source }: Charge): Payment {
  const known = findAsset(asset, chain);
  if (!known) throw unpriced(`the asset ${JSON.stringify(asset.slice(0, 80))} has no known price`);
  const usd = formatDollars(amount * 10n ** BigInt(6 - known.decimals));
  const digest = createHash('sha256').update(source).digest('hex').slice(0, 12);
  return { protocol, asset, amount: String(amount), usd, upto, real: known.real, digest, sent: false };
}

async function* limited(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Buffer> {
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > LARGEST_OFFER) return;
    yield chunk;
  }
}

/** A 402 answer, as far as it has come. It is read only if a payment follows. */
interface Demand {
  readonly host: string;
  readonly codings: readonly string[];
  readonly chunks: Buffer[];
}

async function offersOf({ codings, chunks }: Demand): Promise<unknown[]> {
  const body = await text(limited(decode(limited(chunks), codings))).catch(() => '');
  return [member(parseJsonQuietly(body), 'accepts') ?? []].flat();
}

/**
 * Enforces the spend cap. A payment is counted before it is sent, so simultaneous requests cannot exceed the cap
 * together. It stays counted whatever the answer is, since a target that has a signed payment can settle it later.
 */
export class Ledger {
  /** In millionths of a dollar. */
  readonly #cap: bigint;
  #spent = 0n;
  #demands: Demand[] = [];

  constructor(cap: string) {
    this.#cap = parseDollars(cap);
  }

  async pass(request: Request, next: Send): Promise<Answer> {
    const payments = await this.#paymentsOf(request);
    const cost = payments.reduce((sum, { usd }) => sum + parseDollars(usd), 0n);
    if (payments.length > 0) request.notes.payments = payments;
    if (this.#spent + cost > this.#cap) {
      const [asked, cap, spent] = [cost, this.#cap, this.#spent].map(formatDollars);
      throw new Refusal(
        403,
        `its payment of $${asked} would pass the spend cap of $${cap}, of which $${spent} is spent`,
      );
    }
    const count = (sent: boolean): void => {
      this.#spent += sent ? cost : -cost;
      for (const payment of payments) payment.sent = sent;
    };
    count(true);
    const answer = await next(request).catch((error) => {
      if (error instanceof Unreachable || error instanceof Refusal) count(false);
      throw error;
    });
    const codings = answer.decoded ? [] : codingsOf(answer.headers);
    if (answer.status !== 402 || !answer.body || !canDecode(codings)) return answer;
    return { ...answer, body: this.#remember(answer.body, { host: request.destination.host, codings, chunks: [] }) };
  }

  async #paymentsOf({ headers, destination }: Request): Promise<Payment[]> {
    const needsOffers = headers.some(({ name }) => isX402(name));
    const demands = needsOffers ? this.#demands.filter(({ host }) => host === destination.host) : [];
    return chargesIn(headers, (await Promise.all(demands.map(offersOf))).flat()).map(priced);
  }

  async *#remember(body: AsyncIterable<Piece>, demand: Demand): AsyncGenerator<Piece> {
    this.#demands = [...this.#demands.slice(1 - OFFERS_KEPT), demand];
    let size = 0;
    for await (const piece of body) {
      size += piece.data.length;
      if (size <= LARGEST_OFFER) demand.chunks.push(piece.data);
      yield piece;
    }
  }
}
