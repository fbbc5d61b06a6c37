import { cued } from '../../secrets/cues.ts';
import { MONTH, TIME } from '../timeline/time.ts';
import { CONDENSED_LINE, readCondensedLine } from './condensed.ts';
import type { LogRecord } from './record.ts';
import { RESULT, RESULT_CUES, readSquidLine, SQUID_HEAD } from './squid.ts';
import { readTinyproxyLine, TINYPROXY_CUES, TINYPROXY_HEAD, TINYPROXY_TRAFFIC } from './tinyproxy.ts';
import { unwrap } from './unwrap.ts';

/**
 * A quick test that spares most text a closer look: a proxy's line has a process id, syslog's tag, a message about
 * traffic or squid's result code. The last choice finds a code that is coloured.
 */
export const OWN_LINE_SIGN = String.raw`\d\]:|tinyproxy|${TINYPROXY_TRAFFIC}|(?<=\s)${RESULT}[/:]|(?:TCP|NONE)[_/]`;

/** Each match of `OWN_LINE_SIGN` in a whole file's Latin-1 text. Every match starts with one of these cues. */
export const ownLineSigns = cued(
  [...Array.from('0123456789', (digit) => `${digit}]:`), 'tinyproxy', ...TINYPROXY_CUES, ...RESULT_CUES],
  new RegExp(OWN_LINE_SIGN, 'iy'),
);

/** The prefixes that can be told from the end of the line before: a container's name, a time, and syslog's tag. */
const PREFIX = String.raw`(?:[\w.-]{1,64} {1,32}\| )?(?:\d{4}-\d\d-\d\dT${TIME}(?:Z|[+-]\d\d:?\d\d)\s{1,9})?`;
const SYSLOG = String.raw`(?:(?:${MONTH})\s{1,2}\d\d?\s${TIME}\s)?\S{1,64} [\w.-]{1,64}\[\d{1,10}\]:\s`;
const HEAD = `${TINYPROXY_HEAD}|${SQUID_HEAD}`;
const LINE_START = new RegExp(String.raw`(?<!\S)${PREFIX}(?:${HEAD}|${SYSLOG}(?:${HEAD})?|${CONDENSED_LINE})`, 'gi');

/** Finds where each line began in a log whose line breaks are gone. */
export const lineStarts = (text: string): IterableIterator<RegExpExecArray> => text.matchAll(LINE_START);

/** Reads one trimmed line of any known format, in any wrapper. */
export function readLogLine(saved: string): LogRecord | undefined {
  const line = unwrap(saved);
  return readTinyproxyLine(line) ?? readSquidLine(line.own) ?? readCondensedLine(line.own);
}
