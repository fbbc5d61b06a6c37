// A `.step` record, as `probeseal step` writes it. The command may take several lines, and only a request has the second:
//
//   $ curl -sS -d name=x https://api.example.test/v1/things
//   > POST https://api.example.test/v1/things
//   04-create http=201 time=0.123456s size=100 exit=0 at=2026-09-05T13:00:02.120Z
//
// A last field, `body=none`, says that the response's body is in none of the step's files.

import type { Exchange, Measures } from '../../../schema/exchange.ts';
import type { TextFile } from '../../../schema/text.ts';

type StepRecord = Omit<Exchange, 'origin' | 'headers'> & { readonly lacksBody: boolean };

const STEP_LINE =
  /^\S+(?: http=(\d{3}))?(?: time=(\d+\.\d+)s)?(?: size=(\d+))?(?: exit=(\d{1,3}))?(?: at=(\d{4}-\d\d-\d\dT[\d:.]{8,12}Z))?( body=none)?$/;
const REQUEST_LINE = /\n> ([A-Z-]{1,20}) ([a-z]{1,10}:\/\/[^\n]*)$/;

const numberOf = (digits: string | undefined): number | undefined =>
  digits === undefined ? undefined : Number(digits);

/** curl's exit statuses for a transfer that stopped early: partial, timed out, reset, and an HTTP/2 stream error. */
const STOPPED_EARLY = [18, 28, 56, 92];

export const isCutShort = ({ status, exit }: Measures = {}): boolean => !!status && STOPPED_EARLY.includes(exit ?? 0);

/** Nothing for a file of any other form, such as the record of a step that was killed. */
export function readRecord(file: TextFile): StepRecord | undefined {
  const text = file.text.trimEnd();
  const start = text.lastIndexOf('\n') + 1;
  const [, status, seconds, size, exit, at, lacksBody] = STEP_LINE.exec(text.slice(start)) ?? [];
  if (!text.startsWith('$ ') || start === 0 || (status ?? exit) === undefined) return undefined;
  const opening = text.slice(2, start - 1);
  const request = status === undefined ? null : REQUEST_LINE.exec(opening.slice(opening.lastIndexOf('\n')));
  return {
    command: opening.slice(0, opening.length - (request?.[0].length ?? 0)).trim(),
    method: request?.[1],
    url: request?.[2],
    status: numberOf(status),
    durationMs: numberOf(seconds && (Number(seconds) * 1000).toFixed(3)),
    size: numberOf(size),
    exit: numberOf(exit),
    at: (at && Date.parse(at)) || undefined,
    lacksBody: lacksBody !== undefined,
    place: file.place(start),
  };
}
