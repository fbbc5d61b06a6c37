// The line shapes of tinyproxy 1.8 to 1.11, from its src/log.c, src/reqs.c and src/sock.c.
import { MONTH, TIME } from '../timeline/time.ts';
import { normalHost, parseEndpoint } from './endpoint.ts';
import type { ConnectionOutcome, LogEvent, LogRecord, Unwrapped } from './record.ts';
import { fullerStamp, yearlessStamp } from './stamp.ts';

const LEVEL = 'CRITICAL|ERROR|WARNING|NOTICE|INFO|DEBUG|CONNECT';

/** Before 1.11 a line has no milliseconds. */
export const TINYPROXY_HEAD = String.raw`(?:(${LEVEL})\s{1,9})?(${MONTH})\s{1,2}(\d\d?)\s(${TIME})\s\[(\d{1,10})\]:`;
/** How the messages about traffic open. No other program writes these, so they are known with no head and no tag. */
export const TINYPROXY_TRAFFIC = String.raw`(?:Connect|Request) \(file descriptor \d|Established connection to host "|Proxying refused on filtered |Refused CONNECT method on port |opensock: Could not `;

/** How each of those starts. */
export const TINYPROXY_CUES = ['Connect (', 'Request (', 'Established', 'Proxying', 'Refused ', 'opensock'];

const TRAFFIC = new RegExp(`^(?:${TINYPROXY_TRAFFIC})`, 'i');
const HEAD = new RegExp(String.raw`^${TINYPROXY_HEAD}\s{0,9}`, 'i');
const REQUEST = /^Request \(file descriptor (\d{1,9})\):(?: (\S{1,32}) (\S+))?/i;
const ESTABLISHED = /^Established connection to (?:host "([^"]{1,300})"|\w{1,12} proxy ")/i;
/** A line is cut at 798 characters, so the closing quote may be missing. */
const FILTERED = /^Proxying refused on filtered (domain|url) "([^"\s]+)/i;
const PORT_REFUSED = /^Refused CONNECT method on port (\d{1,5})/i;
const UNREACHABLE = /^opensock: Could not (?:establish a connection to|retrieve (?:address )?info for) (\S{1,300})/i;
const ROUTINE = /^(?:Connect \(file descriptor|Rewriting URL|Prevented endless loop)/i;

const outcome = (outcome: ConnectionOutcome, host?: string, port?: number): LogEvent => ({
  kind: 'outcome',
  outcome,
  host: host && normalHost(host),
  port,
});

function readRequest([, descriptor, method, target]: RegExpExecArray, pid: string): LogEvent {
  const tunnel = method?.toUpperCase() === 'CONNECT';
  const endpoint = target && (tunnel || target.includes('://')) ? parseEndpoint(target) : undefined;
  // A request for a bare path names no host. If the proxy acts on it, the outcome does.
  if (!endpoint) return { kind: 'chatter' };
  return { kind: 'request', host: endpoint.host, port: endpoint.port, tunnel, socket: `${pid} ${descriptor}` };
}

function readOutcome(message: string): LogEvent | undefined {
  const established = ESTABLISHED.exec(message);
  if (established) return outcome('allowed', established[1]);
  const [, filter, refused] = FILTERED.exec(message) ?? [];
  if (refused) {
    const endpoint = filter?.toLowerCase() === 'url' ? parseEndpoint(refused) : undefined;
    return outcome('blocked', endpoint?.host ?? refused, endpoint?.port);
  }
  const [, port] = PORT_REFUSED.exec(message) ?? [];
  if (port) return outcome('blocked', undefined, Number(port));
  const [, unreachable] = UNREACHABLE.exec(message) ?? [];
  if (!unreachable) return undefined;
  // From 1.11 a port follows the host, with no brackets even round an IPv6 address.
  const [, host, number] = /^(.*[^:]):(\d{1,5}):?$/.exec(unreachable) ?? [];
  return outcome('failed', host ?? unreachable, number ? Number(number) : undefined);
}

function readEvent(level: string | undefined, pid: string, message: string): LogEvent | undefined {
  if (ROUTINE.test(message)) return { kind: 'other' };
  const request = REQUEST.exec(message);
  const event = request ? readRequest(request, pid) : readOutcome(message);
  if (event) return event;
  if (/^Initializing tinyproxy/i.test(message)) return { kind: 'start' };
  // Every message of level CONNECT is listed above, so this one may describe traffic that would go uncounted.
  if (level === 'CONNECT' || /^(?:Proxying refused|Established)/i.test(message)) return undefined;
  return { kind: level === 'INFO' ? 'chatter' : 'other' };
}

export function readTinyproxyLine({ own, stamp, tagged }: Unwrapped): LogRecord | undefined {
  const [head = '', word, month = '', day = '', time, pid = ''] = HEAD.exec(own) ?? [];
  if (!head && !tagged && !TRAFFIC.test(own)) return undefined;
  const level = word?.toUpperCase();
  const event = readEvent(level, pid, own.slice(head.length));
  const at = fullerStamp(time ? yearlessStamp(month, day, time) : undefined, stamp);
  // A DEBUG line precedes the `start` of its own session, and must not stretch the one before.
  return event && { format: 'tinyproxy', event, stamp: level === 'DEBUG' ? undefined : at };
}
