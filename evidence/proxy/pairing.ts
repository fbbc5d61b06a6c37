import type { Place } from '../../schema/text.ts';
import type { Connection, OutcomeEvent, RequestEvent } from './record.ts';
import type { Stamp } from './stamp.ts';

interface Line<Event> {
  readonly event: Event;
  readonly stamp: Stamp | undefined;
  readonly place: Place;
}

interface Request extends Line<RequestEvent> {
  /** Where its socket was next used. */
  closedAt: number;
}

/** Lines are paired in batches of this many, which bounds both memory and each search. */
const BATCH = 512;

const detail = ({ event }: Line<OutcomeEvent>): number =>
  (event.port === undefined ? 0 : 2) + (event.host === undefined ? 0 : 1);

/** A request that may go unanswered is a tunnel to a refused port, so an outcome more likely belongs to any other. */
const likelihood = ({ event, closedAt }: Request, outcomeAt: number): number =>
  (closedAt > outcomeAt ? 2 : 0) + (!event.tunnel || event.port === 443 ? 1 : 0);

/**
 * Pairs tinyproxy's requests with their outcomes by host. Its threads interleave their lines, and an outcome names the
 * server's socket and not the client's, so neither order nor file descriptor can do it.
 */
export class RequestPairer {
  readonly #emit: (connection: Connection) => void;
  readonly #requests: Request[] = [];
  readonly #bySocket = new Map<string, Request>();
  #outcomes: Line<OutcomeEvent>[] = [];

  constructor(emit: (connection: Connection) => void) {
    this.#emit = emit;
  }

  request({ event, stamp, place }: Line<RequestEvent>): void {
    if (this.#requests.length >= BATCH) this.#settle(BATCH / 2);
    const request = { event, stamp, place, closedAt: Number.POSITIVE_INFINITY };
    const earlier = this.#bySocket.get(event.socket);
    if (earlier) earlier.closedAt = place.offset;
    this.#bySocket.set(event.socket, request);
    this.#requests.push(request);
  }

  outcome(line: Line<OutcomeEvent>): void {
    if (this.#outcomes.push(line) >= BATCH) this.#settle(BATCH / 2);
  }

  finish(): void {
    this.#settle(0);
  }

  /** Leaves at most `keep` requests waiting. The most detailed outcomes are paired first. */
  #settle(keep: number): void {
    for (const line of this.#outcomes.sort((a, b) => detail(b) - detail(a))) this.#pair(line);
    this.#outcomes = [];
    for (const { event, stamp, place } of this.#requests.splice(0, Math.max(0, this.#requests.length - keep))) {
      const { host, port } = event;
      this.#emit({ host, port, outcome: 'unknown', place, stamp, decided: stamp, portInDoubt: false, count: 1 });
    }
    this.#bySocket.clear();
    for (const request of this.#requests) this.#bySocket.set(request.event.socket, request);
  }

  #pair({ event, stamp, place }: Line<OutcomeEvent>): void {
    let best: Request | undefined;
    let openPort: number | undefined;
    let portInDoubt = false;
    for (const request of this.#requests) {
      if (request.place.offset > place.offset) break;
      const { host, port } = request.event;
      if ((event.host ?? host) !== host || (port !== undefined && (event.port ?? port) !== port)) continue;
      if (!best || likelihood(request, place.offset) > likelihood(best, place.offset)) best = request;
      if (request.closedAt < place.offset) continue;
      openPort ??= port;
      portInDoubt ||= port !== openPort;
    }
    if (best) this.#requests.splice(this.#requests.indexOf(best), 1);
    const host = best?.event.host ?? event.host;
    // A line with no host and no request before it, as in an excerpt, leaves nothing to count.
    if (host === undefined) return;
    const port = best?.event.port ?? event.port;
    const { outcome } = event;
    this.#emit({ host, port, outcome, place, stamp: best?.stamp ?? stamp, decided: stamp, portInDoubt, count: 1 });
  }
}
