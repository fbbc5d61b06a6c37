import { remembering } from '../../secrets/memo.ts';
import { parseTime, TIME } from '../timeline/time.ts';
import { CONDENSED_LINE, readCondensedLine } from './condensed.ts';
import type { LogRecord } from './record.ts';
import { RESULT, readSquidLine, SQUID_HEAD } from './squid.ts';
import { instantStamp } from './stamp.ts';
import { readTinyproxyLine, TINYPROXY_HEAD } from './tinyproxy.ts';

/** What `docker compose logs` and `docker logs -t` put before a line. */
const DOCKER = String.raw`(?:[\w.-]{1,64} {1,32}\| )?(?:(\d{4}-\d\d-\d\dT${TIME}(?:Z|[+-]\d\d:\d\d))\s{1,9})?`;
const PREFIX = new RegExp(`^${DOCKER}`, 'i');

/** What a terminal or an editor leaves in a line. A stored log comes as Latin-1, where U+00A0 is two characters. */
const COLOUR = /\x1b\[[\d;]{0,40}[mK]/g;
const ODD_SPACE = /\xc2\xa0|[^\S ]/g;

/** Every line that a proxy writes has a process id or squid's result code. The last choice finds a code that is coloured. */
export const OWN_LINE_SIGN = String.raw`\d\]:|\s${RESULT}[/:]|(?:TCP|NONE)[_/]`;

/** Finds where each line began in a log whose line breaks are gone. */
export const lineStarts = (text: string): IterableIterator<RegExpExecArray> =>
  text.matchAll(new RegExp(String.raw`(?<!\S)${DOCKER}(?:${TINYPROXY_HEAD}|${SQUID_HEAD}|${CONDENSED_LINE})`, 'gi'));

/** Reads one trimmed line of any known format. */
export function readLogLine(saved: string): LogRecord | undefined {
  const line = /[^ -~]/.test(saved) ? saved.replace(COLOUR, '').replace(ODD_SPACE, ' ').trim() : saved;
  const [prefix = '', time] = PREFIX.exec(line) ?? [];
  const own = line.slice(prefix.length);
  const record = readTinyproxyLine(own) ?? readSquidLine(own) ?? readCondensedLine(own);
  // Docker's time has the year and the zone that the proxy's own lacks.
  const dated = time && record && record.format !== 'squid' && (record.stamp || record.format === 'condensed');
  return dated ? { ...record, stamp: instantStamp(parseTime(time)?.ms) ?? record.stamp } : record;
}

/** The same, for a line that may be met again: a short log is read to recognise it, in full, and where it is quoted. */
export const recallLogLine = remembering(readLogLine);
