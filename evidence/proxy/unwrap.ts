// What journald, syslog and Docker put around a proxy's line. No other file knows of them.
import { MONTH, parseTime, TIME } from '../timeline/time.ts';
import type { Unwrapped } from './record.ts';
import { SQUID_HEAD } from './squid.ts';
import { instantStamp, type Stamp, yearlessStamp } from './stamp.ts';
import { TINYPROXY_HEAD, TINYPROXY_TRAFFIC } from './tinyproxy.ts';

/** The member that holds the line in Docker's json-file, and in the journal's JSON forms. */
const JSON_MESSAGE = /"(?:log|MESSAGE)" ?: ?("(?:[^"\\]|\\.)*")/;
const JSON_TIME = /"(?:time|__REALTIME_TIMESTAMP)" ?: ?"([^"]{1,40})"/;

/** syslog's tag, as RFC 3164 and as RFC 5424 have it. */
const TAG = /(?<![\w-])tinyproxy(?:(?:\[\d{1,10}\])?:| (?:\d{1,10}|-) \S{1,32} (?:-|\[.{1,200}?\])) /;
const OWN_START = new RegExp(
  String.raw`(?<![\w.])(?:${TINYPROXY_HEAD}|${SQUID_HEAD})|(?<=^|[ =])(?:${TINYPROXY_TRAFFIC})`,
  'i',
);
const LONGEST_PREFIX = 400;
/** A line that stands in a string, a code span or an element is quoted, and not wrapped. */
const QUOTING = /^\[?[{"]|`|<[a-z]/i;

const DATE_AND_TIME = new RegExp(String.raw`\d{4}-\d\d-\d\d[T ]${TIME}(?:Z|[+-]\d\d:?\d\d| UTC)`, 'i');
const SYSLOG_TIME = new RegExp(String.raw`(?:(${MONTH}) {1,2}|\d{4}-(\d\d)-)(\d\d?)[T ](${TIME})`, 'i');
/** Seconds since 1970, with a fraction; the journal's JSON writes them with no point. */
const EPOCH = /^(\d{10})\.?(\d{3})\d{3}\b/;

function stampIn(wrapper: string): Stamp | undefined {
  const [dated] = DATE_AND_TIME.exec(wrapper) ?? [];
  if (dated) return instantStamp(parseTime(dated)?.ms);
  const [, seconds, ms] = EPOCH.exec(wrapper) ?? [];
  if (seconds) return instantStamp(Number(`${seconds}${ms}`));
  const [, name, number, day, time] = SYSLOG_TIME.exec(wrapper) ?? [];
  return day && time ? yearlessStamp(name ?? MONTH.split('|')[Number(number) - 1] ?? '', day, time) : undefined;
}

function messageIn(line: string): string | undefined {
  try {
    const message = String(JSON.parse(JSON_MESSAGE.exec(line)?.[1] ?? '""')).trim();
    return message === '' || message.includes('\n') ? undefined : message;
  } catch {
    return undefined;
  }
}

/** What a terminal or an editor leaves in a line. A stored log comes as Latin-1, where U+00A0 is two characters. */
const COLOUR = /\x1b\[[\d;]{0,40}[mK]/g;
const ODD_SPACE = /\xc2\xa0|[^\S ]/g;

const plain = (line: string): string =>
  /[^ -~]/.test(line) ? line.replace(COLOUR, '').replace(ODD_SPACE, ' ').trim() : line;

/**
 * The proxy's line starts where its own opening is first found, or else after syslog's tag. Whatever comes before is the
 * wrapper's, and gives only a time. So no layout of prefix has to be known, and wrappers may be stacked.
 */
export function unwrap(saved: string): Unwrapped {
  const message = messageIn(saved);
  const line = plain(message ?? saved);
  const opening = line.slice(0, LONGEST_PREFIX);
  const ownStart = opening.search(OWN_START);
  const tag = TAG.exec(ownStart < 0 ? opening : opening.slice(0, ownStart));
  const start = ownStart >= 0 ? ownStart : tag ? tag.index + tag[0].length : 0;
  const prefix = line.slice(0, start);
  if (QUOTING.test(prefix)) return { own: line, stamp: undefined, tagged: false };
  const wrapper = (message && JSON_TIME.exec(saved)?.[1]) || prefix;
  const stamp = wrapper ? stampIn(wrapper) : undefined;
  // With neither a time nor a process id, "tinyproxy: " may open anyone's note.
  return { own: line.slice(start).trim(), stamp, tagged: !!tag && (!!stamp || /\d/.test(tag[0])) };
}
