// What curl writes to its standard error: `-v`, `-vv`, and the progress meter. Its standard output may be mixed in.

import type { PlacedText } from '../../../schema/body.ts';
import { linesOf } from '../../../verifiers/core/steps/heads.ts';
import { type Range, without } from '../derived-text.ts';
import { Conversation, type TracedExchange } from './conversation.ts';
import { cleanLine } from './included.ts';

/** The source of a pattern for what `--trace-time` and `--trace-ids` put before a line. */
export const STAMP = String.raw`(?:\d\d:\d\d:\d\d\.\d{6} )?(?:\[[\dx]{1,9}-[\dx]{1,9}\] )?`;
const DATA = String.raw`[{}] \[\d+ bytes data\]`;
const TRACE_LINE = new RegExp(String.raw`^${STAMP}(?:([<>])(?: |$)|(\*) |${DATA})|^(?:curl: \(\d+\)|Note:|Warning:) `);
/** The standard output is written in blocks, so one of these may follow the middle of a body's line. */
const GLUED = new RegExp(
  String.raw`${STAMP}(?:${DATA}|\* (?:Connection #\d+ to host |Closing connection|closing connection|shutting down connection|TLSv1\.\d \((?:IN|OUT)\)|Leftovers after|abort upload|\[[A-Z][A-Z\d/-]{2,20}\] ).{0,200})$`,
);
const GLUED_WITHIN = 300;
const EXCHANGE_LINE = new RegExp(String.raw`^${STAMP}(?:< HTTP\/\d|> [A-Z]{3,7} \S+ HTTP\/\d)`, 'm');

const AMOUNT = String.raw` {1,12}\d{1,6}(?:\.\d{1,2})?[kMGTP]?`;
/** curl 7 writes three times in each row, and curl 8 leaves out those that it does not know. */
const ROW = String.raw` {0,2}\d{1,3}(?:${AMOUNT}){7}(?: {1,30}[\d-]{1,3}:[\d-]{2}(?::[\d-]{2})?){0,3} {0,30}${AMOUNT}`;
/** Each row starts with a carriage return, and only the last ends its line. */
const METER = new RegExp(
  String.raw` {2}% Total {4}% Received .{0,80}\n +Dload .{0,80}\n|(?:^|\n)${ROW}(?:\n(?!${ROW}))?`,
  'g',
);

export const isVerbose = (text: string): boolean => EXCHANGE_LINE.test(text);

export const startsVerbose = (text: string): boolean =>
  TRACE_LINE.test(text.slice(0, 200).trimStart()) && isVerbose(text);

export const withoutMeter = (file: PlacedText): PlacedText =>
  file.text.slice(0, 8192).includes('  % Total    % Received ') ? without(file, METER) : file;

interface Verbose {
  readonly exchanges: readonly TracedExchange[];
  /** What is left after the last head, once curl's own lines are taken out. */
  readonly printed: readonly Range[];
}

export function readVerbose(file: PlacedText): Verbose {
  const conversation = new Conversation(file);
  let printed: [number, number][] = [];
  for (const [raw, start, end] of linesOf(file.text)) {
    const line = cleanLine(raw);
    const [prefix, direction, remark] = TRACE_LINE.exec(line) ?? [];
    const rest = line.slice(prefix?.length);
    if (remark) conversation.remark(rest);
    else if (direction === '>') conversation.sent(rest, start, end);
    else if (direction === '<' && conversation.received(rest, start, end)) printed = [];
    else if (prefix === undefined && (printed.length > 0 || line.trim() !== '')) {
      const glued = GLUED.exec(raw.slice(-GLUED_WITHIN))?.[0];
      const stop = glued ? end - glued.length : Math.min(end + 1, file.text.length);
      const last = printed.at(-1);
      if (last?.[1] === start) last[1] = stop;
      else printed.push([start, stop]);
    }
  }
  return { exchanges: conversation.finish(), printed };
}
