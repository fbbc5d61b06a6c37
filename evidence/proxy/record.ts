import type { Place } from '../../schema/text.ts';
import type { Endpoint } from './endpoint.ts';
import type { Stamp } from './stamp.ts';

/** `failed`: the proxy let it through, and could not connect. `unknown`: the log has a request and no outcome. */
export type ConnectionOutcome = 'allowed' | 'blocked' | 'failed' | 'unknown';

/** `condensed` is a person's summary, a connection a line; the others are a proxy's own. */
export type LogFormat = 'tinyproxy' | 'squid' | 'condensed';

export interface RequestEvent extends Endpoint {
  readonly kind: 'request';
  readonly tunnel: boolean;
  /** Names the client's socket. Its next use shows that this request is over. */
  readonly socket: string;
}

/** What became of some earlier request. The line may name its host, its port, both or neither. */
export interface OutcomeEvent extends Partial<Endpoint> {
  readonly kind: 'outcome';
  readonly outcome: ConnectionOutcome;
}

interface ConnectionEvent extends Endpoint {
  readonly kind: 'connection';
  readonly outcome: ConnectionOutcome;
}

/** `start` is the first line that the proxy writes. `chatter` comes only at a level that also logs allowed traffic. */
export type LogEvent = RequestEvent | OutcomeEvent | ConnectionEvent | { readonly kind: 'start' | 'chatter' | 'other' };

/** One line of a log, out of its wrapper. */
export interface Unwrapped {
  /** The line as the proxy wrote it. tinyproxy gives syslog only the message, with no level or time. */
  readonly own: string;
  /** The wrapper's time. */
  readonly stamp: Stamp | undefined;
  /** The wrapper says that tinyproxy wrote it. */
  readonly tagged: boolean;
}

/** One line of a log, understood. */
export interface LogRecord {
  readonly format: LogFormat;
  readonly stamp: Stamp | undefined;
  readonly event: LogEvent;
  /** The sandbox lifetime that the line names. */
  readonly lifetime?: string | undefined;
}

export interface Connection extends Endpoint {
  readonly outcome: ConnectionOutcome;
  /** Of the line that gives the outcome, or else of the request. */
  readonly place: Place;
  /** When the request was made, and when the outcome was logged. */
  readonly stamp: Stamp | undefined;
  readonly decided: Stamp | undefined;
  /** Requests to several ports of the host were open, and the log does not say which one this outcome belongs to. */
  readonly portInDoubt: boolean;
  /** 1, but in a very long log, where one connection stands for all the later ones like it. */
  readonly count: number;
}
