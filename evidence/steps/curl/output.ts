// Tells apart what curl may print into one file: heads, a trace, a body and what `-w` adds.

import { Body, type PlacedText, passageOf, spanOf } from '../../../schema/body.ts';
import { toUtf8 } from '../../../schema/bytes.ts';
import { parseJson } from '../../../schema/exact-json.ts';
import type { Exchange } from '../../../schema/exchange.ts';
import type { StepName } from '../../../schema/step-name.ts';
import type { Part } from '../accounts.ts';
import { type Range, stitch } from '../derived-text.ts';
import { findStepLines } from '../line.ts';
import { isDump, readDump } from './dump.ts';
import { readHeads, readIncluded, startOfAnswer, startsWithHead, statedLength } from './included.ts';
import { isVerbose, readVerbose, startsVerbose, withoutMeter } from './verbose.ts';
import { GLANCE, linePart, readHeaderJson, readTrailer } from './write-out.ts';

type Answer = Omit<Exchange, 'origin'>;

const headPart = (kind: Part['kind'], answers: readonly Answer[]): Part => ({
  kind,
  ...answers.at(-1),
  earlier: answers.slice(0, -1).map((answer) => ({ origin: 'step-files', ...answer })),
});

function bodyParts(file: PlacedText, [start, end]: Range, cut = false): Part[] {
  const passage = passageOf(file, start, end);
  return passage.text.trim() === ''
    ? []
    : [{ kind: 'body', body: new Body({ passage, place: file.place(start), cut }) }];
}

function readDumpParts(file: PlacedText): Part[] {
  const { exchanges, body } = readDump(file);
  return [headPart('trace', exchanges), ...(body ? [{ kind: 'body' as const, body }] : [])];
}

/** The body among the lines of `-v`. It counts as cut unless it is in one piece, or shows that no piece was lost. */
function printedBody(file: PlacedText, pieces: readonly Range[], answers: readonly Answer[]): Part[] {
  const [only] = pieces.length === 1 ? pieces : [];
  const printed = stitch(file, pieces);
  const { text } = printed;
  if (startsWithHead(text)) return bodyParts(printed, readIncluded(printed, text.length).body);
  const isWhole = () => toUtf8(text).length === statedLength(answers.at(-1)) || parseJson(text) !== undefined;
  // The bodies of failed attempts may have waited in curl's buffer, and come out in front of the last.
  if (answers.slice(0, -1).some(({ status = 0 }) => status >= 400) && !isWhole()) return [];
  if (!only) return bodyParts(printed, [0, text.length], !isWhole());
  return bodyParts(file, [only[0], only[1] - (text.endsWith('\n') ? 1 : 0)]);
}

/** Reads the text up to `end`, if it starts as a request, a head or a trace does. */
function readExchanges(file: PlacedText, end: number): Part[] | undefined {
  const start = startOfAnswer(file.text);
  if (start !== undefined) {
    const { heads, body } = readIncluded(file, end, start);
    return [headPart('headers', heads), ...bodyParts(file, body)];
  }
  if (/^(?:[\d:.]{15} )?(?:\[\S+\] )?(?:\* |== Info: |=> )/.test(file.text) && isDump(file.text))
    return readDumpParts(file);
  if (!startsVerbose(file.text)) return undefined;
  const { exchanges, printed } = readVerbose(file);
  const pieces = printed.filter(([start]) => start < end).map(([start, stop]): Range => [start, Math.min(stop, end)]);
  return [headPart('trace', exchanges), ...(exchanges.length > 0 ? printedBody(file, pieces, exchanges) : [])];
}

/** A command shown after `$`, and then its output, up to `end`. */
function readCommand(file: PlacedText, trailer: Part, end: number): Part[] {
  const commandEnd = /(?<!\\)\n|$/.exec(file.text)?.index ?? 0;
  const command = file.text.slice(2, Math.min(commandEnd, end)).trim();
  return [{ ...trailer, command }, ...bodyParts(file, [commandEnd + 1, end])];
}

/** Nothing if the text is a body and no more. `step` is what the file is named for. */
export function readOutput(source: PlacedText, step: StepName | undefined): Part[] | undefined {
  const file = withoutMeter(source);
  const { text } = file;
  const [trailer, end = text.length] = readTrailer(file, step) ?? [];
  const exchanges = readExchanges(file, end);
  if (exchanges) return trailer ? [trailer, ...exchanges] : exchanges;
  if (trailer) return text.startsWith('$ ') ? readCommand(file, trailer, end) : [trailer, ...bodyParts(file, [0, end])];
  const [first] = findStepLines(text.slice(0, GLANCE));
  if (first && /^(?:\$ .*\n)?$/.test(text.slice(0, first.start)) && text[first.end] === '\n')
    return [linePart(file, first), ...bodyParts(file, [first.end + 1, end])];
  const headers = text.includes('"content-') && readHeaderJson(parseJson(text)?.value, spanOf(file, 0, text.length));
  if (headers) return [{ kind: 'headers', headers }];
  return file === source ? undefined : bodyParts(file, [0, end]);
}

/** Reads a file that is named for headers or errors. Whatever else it holds, it is not the body, unless it is a dump. */
export function readSideFile(source: PlacedText, step: StepName | undefined, holdsHeaders: boolean): Part[] {
  const heads = holdsHeaders ? readHeads(source, false).heads : [];
  if (heads.length > 0) return [headPart('headers', heads)];
  if (isDump(source.text)) return readDumpParts(source);
  const parts = readOutput(source, step)?.filter(({ kind }) => kind !== 'body') ?? [];
  const file = withoutMeter(source);
  return parts.length > 0 || !isVerbose(file.text) ? parts : [headPart('trace', readVerbose(file).exchanges)];
}
