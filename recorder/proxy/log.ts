/**
 * The egress log, in tinyproxy's line format, so that whatever reads tinyproxy's logs reads these. Times are in UTC.
 * Each line is written before the traffic that it describes is passed on.
 */
import { closeSync, openSync } from 'node:fs';
import { formatEndpoint } from '../../evidence/proxy/endpoint.ts';
import { VERSION } from '../../schema/version.ts';
import { writeAll } from '../../store/system/disk.ts';
import { explainError, naming } from '../../store/system/errors.ts';
import { causeOf, type Destination, Refusal, Unreachable } from './message.ts';

export const LOG_LEVELS = ['ERROR', 'NOTICE', 'CONNECT', 'INFO'] as const;

type Level = (typeof LOG_LEVELS)[number];

/** Takes each message, for a log that is kept on another machine. */
export type LogSink = (level: Level, message: string) => void;

const LONGEST_MESSAGE = 700;

const percent = (character: string): string => `%${character.charCodeAt(0).toString(16).padStart(2, '0')}`;

function stamp(now: Date): string {
  const [, day, month] = now.toUTCString().split(' ');
  return `${month} ${day} ${now.toISOString().slice(11, 23)}`;
}

/** Logs one tunnel or plain request. The first call logs its outcome, and later failures are logged as remarks. */
export interface LoggedRequest {
  connected(): void;
  failed(error: unknown): void;
}

export class EgressLog {
  readonly #to: string | LogSink;
  #descriptor: number | undefined;
  /** Stands where tinyproxy gives a socket's descriptor. */
  #requests = 0;
  /** Why the log could not be written. From then on, nothing is let through. */
  fault: unknown;

  /** `to` is the file to add to, or a sink, which gets no opening or closing line. */
  constructor(to: string | LogSink) {
    this.#to = to;
    if (typeof to !== 'string') return;
    this.#descriptor = naming(to, () => openSync(to, 'a'));
    this.write('NOTICE', `Initializing tinyproxy-compatible log of probeseal ${VERSION}`);
    if (this.fault) throw this.fault;
  }

  get requests(): number {
    return this.#requests;
  }

  write(level: Level, message: string): void {
    const text = message.replace(/[^ -~]/g, percent).slice(0, LONGEST_MESSAGE);
    if (typeof this.#to !== 'string') {
      this.#to(level, text);
      return;
    }
    if (this.fault || this.#descriptor === undefined) return;
    try {
      writeAll(this.#descriptor, Buffer.from(`${level.padEnd(9)} ${stamp(new Date())} [${process.pid}]: ${text}\n`));
    } catch (error) {
      this.fault = explainError(error, this.#to);
    }
  }

  /** `target` is the destination as a tunnel's `HOST:PORT` or as a URL. */
  request(method: string, target: string, destination: Destination): LoggedRequest {
    const [number, endpoint] = [++this.#requests, formatEndpoint(destination)];
    this.write('CONNECT', `Request (file descriptor ${number}): ${method} ${target} HTTP/1.1`);
    let settled = false;
    const settle = (level: Level, message: string): void => {
      if (!settled) this.write(level, message);
      settled = true;
    };
    return {
      connected: () =>
        settle('CONNECT', `Established connection to host "${destination.host}" using file descriptor ${number}.`),
      failed: (error) => {
        const cause = causeOf(error);
        if (settled) {
          this.write(error instanceof Refusal ? 'NOTICE' : 'ERROR', `A request to ${endpoint} was ended: ${cause}`);
        } else if (error instanceof Refusal) {
          settle('NOTICE', `Proxying refused on filtered url "${endpoint}" (${cause})`);
        } else {
          const what = error instanceof Unreachable ? cause : `given up: ${cause}`;
          settle(
            'ERROR',
            `opensock: Could not establish a connection to ${destination.host}:${destination.port} (${what})`,
          );
        }
      },
    };
  }

  close(): void {
    if (this.#descriptor === undefined) return;
    this.write('NOTICE', 'Shutting down.');
    closeSync(this.#descriptor);
    this.#descriptor = undefined;
  }
}
