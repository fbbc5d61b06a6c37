// squid's built-in log formats: `squid` (native), `common` and `combined`.
import { MONTH, monthIndex, TIME, timeOfDay, zoneOffset } from '../timeline/time.ts';
import { parseEndpoint } from './endpoint.ts';
import type { ConnectionOutcome, LogRecord } from './record.ts';
import { instantStamp } from './stamp.ts';

export const RESULT_CUES = ['TCP', 'UDP', 'NONE', 'TAG'];
/** squid's result code. A web server's access log has the same columns as `common`, but not this one. */
export const RESULT = String.raw`(?:${RESULT_CUES.join('|')})\w{0,40}`;
const NATIVE_HEAD = String.raw`(\d{9,10}\.\d{3})\s{1,9}(-?\d{1,10})\s\S{1,255}\s(${RESULT})/(\d{1,3})\s`;
const COMMON_HEAD = String.raw`[\w.:-]{1,64}\s\S{1,64}\s\S{1,64}\s\[(\d\d)/(${MONTH})/(\d{4}):(${TIME})\s([+-]\d{4})\]\s"`;

export const SQUID_HEAD = `${NATIVE_HEAD}|${COMMON_HEAD}`;

const NATIVE = new RegExp(String.raw`^${NATIVE_HEAD}\d{1,20}\s(\S{1,32})\s(\S+)`, 'i');
const COMMON = new RegExp(
  String.raw`^${COMMON_HEAD}(\S{1,32})\s([^\s"]+)[^"]{0,32}"\s(\d{1,3})\s[\d-]{1,20}\s(?:".*"\s)?(${RESULT}):\w`,
  'i',
);

function outcomeOf(result: string, status: number, tunnel: boolean): ConnectionOutcome {
  // DENIED_REPLY holds back the answer of a server that was reached.
  if (/DENIED_REPLY/i.test(result)) return 'allowed';
  if (/DENIED/i.test(result)) return 'blocked';
  if (status === 0) return 'unknown';
  const ownAnswer = tunnel || /^(?:TAG_)?NONE/i.test(result);
  if (ownAnswer && status >= 400) return status === 403 || status === 407 ? 'blocked' : 'failed';
  // squid answers 503 when it cannot connect. The log does not tell that from a server's own 503.
  return status === 503 ? 'failed' : 'allowed';
}

function record(at: number, [result = '', status, method, target = '']: readonly (string | undefined)[]): LogRecord {
  const endpoint = /^(?:error:|cache_object:|-$)/i.test(target) ? undefined : parseEndpoint(target);
  const outcome = outcomeOf(result, Number(status), method?.toUpperCase() === 'CONNECT');
  return {
    format: 'squid',
    stamp: instantStamp(at),
    event: endpoint ? { kind: 'connection', ...endpoint, outcome } : { kind: 'chatter' },
  };
}

export function readSquidLine(line: string): LogRecord | undefined {
  const native = NATIVE.exec(line);
  if (native) {
    const [, ended, elapsed, ...fields] = native;
    return record(Math.round(Number(ended) * 1000) - Number(elapsed), fields);
  }
  const common = COMMON.exec(line);
  if (!common) return undefined;
  const [, day, month = '', year, time = '', zone = '', method, target, status, result] = common;
  const at = Date.UTC(Number(year), monthIndex(month), Number(day)) + timeOfDay(time) - zoneOffset(zone);
  return record(at, [result, status, method, target]);
}
