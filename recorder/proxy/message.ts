/** A request and its answer as they pass through the proxy, whatever version of HTTP each side speaks. */
import type { CapturedServer, Field, Payment, Substitution } from '../../schema/generated/capture.ts';

export type { Field };

export interface Destination {
  /** As `Endpoint` has it. */
  readonly host: string;
  readonly port: number;
  readonly secure: boolean;
}

/** One whole WebSocket message, or a control frame. */
export interface Frame {
  readonly opcode: number;
  readonly data: Buffer;
  readonly substituted?: readonly Substitution[];
}

/** The next bytes of a body. Offsets count from its start. */
export type Piece = Omit<Frame, 'opcode'>;

interface Message {
  readonly http: string;
  readonly headers: readonly Field[];
  /** Absent if the head says that there is none. It throws if the sender breaks off. */
  readonly body?: AsyncIterable<Piece> | undefined;
  /** In place of a body, for a WebSocket. */
  readonly frames?: AsyncIterable<Frame> | undefined;
  /** Known once the body has ended. */
  trailers(): readonly Field[];
}

export interface Request extends Message {
  readonly method: string;
  readonly destination: Destination;
  /** With its query, exactly as it was sent. */
  readonly path: string;
  readonly step: string | undefined;
  /** Fires when the exchange is over, for whatever reason. */
  readonly over: AbortSignal;
  /** Filled in on the way to the target. */
  readonly notes: { server?: CapturedServer; payments?: Payment[] };
}

export interface Answer extends Message {
  readonly status: number;
  readonly reason: string | undefined;
  /** The body is no longer the bytes that `Content-Encoding` and `Content-Length` describe. */
  readonly decoded?: boolean;
}

export type Send = (request: Request) => Promise<Answer>;

/** Something that the proxy does to each exchange, around the sending of it. */
export type Layer = (request: Request, next: Send) => Promise<Answer>;

/** The proxy will not do as it was asked. The client is told why, with this status. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** No connection was made, so nothing was sent. */
export class Unreachable extends Error {}

/** A connection to several addresses fails with a list of errors, and no message of its own. */
export const causeOf = (error: unknown): string =>
  error instanceof AggregateError
    ? error.errors.map(causeOf).join('; ')
    : String(error instanceof Error ? error.message : error).trim();

export async function* piecesOf(chunks: AsyncIterable<Buffer> | Iterable<Buffer>): AsyncGenerator<Piece> {
  for await (const data of chunks) yield { data };
}
