// A log as an author shortens it: `run1 13:14:36.477 Request: CONNECT a.test:443 -> refused (filtered)`.
import { TIME } from '../timeline/time.ts';
import { parseEndpoint } from './endpoint.ts';
import type { ConnectionOutcome, LogRecord } from './record.ts';
import { daylessStamp } from './stamp.ts';

const VERDICTS: readonly (readonly [ConnectionOutcome, RegExp])[] = [
  ['blocked', /^(?:refused|filtered|blocked|denied|rejected)$/i],
  ['allowed', /^(?:established|allowed|connected|ok)$/i],
  ['failed', /^(?:failed|unreachable|timeout)$/i],
];

const GAP = String.raw`\s{1,80}`;

/** A tunnel, or a request for a whole URL: `GET /path -> ok` is about an API, not a proxy. */
export const CONDENSED_LINE = [
  String.raw`(?:\[?(?:run|lifetime)[ _-]?(\d{1,3})[\]:]?${GAP})?`,
  String.raw`(?:(?:\d{4}-\d\d-\d\dT)?(${TIME})Z?${GAP})?`,
  String.raw`(?:Request:?${GAP}[A-Z]{3,7}|CONNECT)${GAP}([^\s/]\S{0,800})(?:\sHTTP/[\d.]{1,3})?`,
  String.raw`${GAP}(?:-{1,2}>|=>|→|⇒)${GAP}(\w{2,12})`,
].join('');

const LINE = new RegExp(`^${CONDENSED_LINE}`, 'i');

export function readCondensedLine(line: string): LogRecord | undefined {
  const [, lifetime, time, target = '', verdict = ''] = LINE.exec(line) ?? [];
  const endpoint = parseEndpoint(target);
  const outcome = VERDICTS.find(([, words]) => words.test(verdict))?.[0];
  if (!endpoint || !outcome) return undefined;
  return {
    format: 'condensed',
    stamp: time ? daylessStamp(time) : undefined,
    event: { kind: 'connection', ...endpoint, outcome },
    lifetime: lifetime && String(Number(lifetime)),
  };
}
