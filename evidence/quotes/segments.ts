// Cuts a fence at its commands and labels. What lies between them is output.

import { findStepLines } from '../steps/line.ts';
import type { Range } from '../transcript/blocks.ts';
import type { Mention, Names } from './names.ts';

export interface Segment extends Range {
  /** The command that printed it. */
  readonly command: string | undefined;
  /** The step that is named just above it or, as `curl -w` prints a label last, just below. */
  readonly label: Mention | undefined;
}

type Mark = Range & { readonly command?: string; readonly label?: Mention | undefined; readonly isLabel?: boolean };

const METHOD = 'GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS';
const PROMPT = /^[ \t]{0,8}(?:[\w@:~/.-]{0,60}\$|%|❯|>>>|PS[^>\n]{0,80}>) /;
/** A request with no prompt. With its status after it, the line is a program's output. */
const REQUEST = new RegExp(
  String.raw`^[ \t]{0,8}(?:[>→] |-->? )?(?:(?:${METHOD}) (?:/|https?:)(?!.*(?:[→:]|[-=]>|\s) ?[1-5]\d\d\b)|curl )`,
);
const SENT = /^(?:>(?: |$)|→ |-->? |>> )/;
const RECEIVED = /^[ \t]{0,8}(?:(?:<|←|<--?|<<) |HTTP\/\d|(?:[→#]|->|=>) ?(?:HTTP |[1-5]\d\d\b)|[1-5]\d\d\b)/m;
const JSON_START = /(?<!\S)(?:\{\s*["}]|\[\s*[{"\]])/;
const BEFORE_LABEL = /^[\s#/*=>[(\-─—•✓✗]{0,12}(?:\d\d:\d\d[\d:.Z]{0,12}\]? {1,4})?(?:step )?$/i;

/** Where a command ends: after lines that are continued or indented, an open quotation, and a here-document. */
function commandEnd(text: string, start: number): number {
  const rest = text.slice(start, start + 16_384);
  const word = /^.*<<-? ?['"]?(\w+)/.exec(rest)?.[1];
  const closer = word ? rest.indexOf(`\n${word}`) : -1;
  if (word && closer >= 0) return start + closer + 1 + word.length;
  const bare = rest.replace(/(?<=[\s=])(?:'[^']*'|"(?:[^"\\]|\\[\s\S]){0,4000}")/g, (quoted) =>
    '_'.repeat(quoted.length),
  );
  return start + (/(?<![\\|])\n(?![ \t]+[-|"'h])/.exec(bare)?.index ?? rest.length);
}

/** A request's own headers and body run to the answer, or to a blank line that none follows. */
function requestEnd(text: string, start: number): number {
  const lineEnd = commandEnd(text, start);
  const [rest = ''] = text
    .slice(lineEnd, lineEnd + 4096)
    .split(new RegExp(String.raw`\n(?=\W{0,4}(?:${METHOD}) |\$ )`), 1);
  if (/^\W{0,12}curl /.test(text.slice(start, start + 20))) return lineEnd;
  const answer = RECEIVED.exec(rest)?.index;
  if (answer !== undefined) return lineEnd + Math.max(0, answer - 1);
  return /^\W{0,12}P[OUA]/.test(text.slice(start, start + 16)) ? lineEnd + rest.length : lineEnd;
}

function labelMark(line: string, start: number, names: Names): Mark | undefined {
  const label = /^[^"{<\w]{0,12}\w/.test(line) ? names.mentionsIn(line.slice(0, 80)).next().value : undefined;
  if (!label || (label.isFile && !label.step) || !BEFORE_LABEL.test(line.slice(0, label.start))) return undefined;
  return { start, end: start + (JSON_START.exec(line)?.index ?? line.length), label, isLabel: true };
}

function* lineMarks(text: string, names: Names, promptsOnly: boolean): Generator<Mark> {
  const hasAnswers = RECEIVED.test(text);
  for (let start = 0; start < text.length; ) {
    const newline = text.indexOf('\n', start);
    let end = newline < 0 ? text.length : newline;
    const line = text.slice(start, Math.min(end, start + 2000));
    const isCommand = promptsOnly ? line.startsWith('$ ') : PROMPT.test(line);
    if (isCommand || (!promptsOnly && REQUEST.test(line))) {
      end = isCommand ? commandEnd(text, start) : requestEnd(text, start);
      yield { start, end, command: text.slice(start, end) };
    } else if (!promptsOnly) {
      const mark =
        hasAnswers && SENT.test(line) && !RECEIVED.test(line) ? { start, end } : labelMark(line, start, names);
      if (mark) yield mark;
    }
    start = end + 1;
  }
}

/** With no line ends, a command runs to the next, or to JSON that is not an argument of its own. */
function* flattenedMarks(text: string): Generator<Mark> {
  const starts = Array.from(text.matchAll(/(?<!\S)\$ /g), ({ index }) => index);
  for (const [at, start] of starts.entries()) {
    const command = text.slice(start, starts[at + 1]);
    yield { start, end: start + (/ (?:http|exit)=\d/.exec(command)?.index ?? command.length), command };
  }
}

interface Cutting {
  readonly flattened: boolean;
  /** A cited fence is all its source's, but for commands after `$` and step lines. */
  readonly cited: boolean;
  /** What is known to be a step's output, from its start, and the ranges of that which are all the target's. No command reaches into these. */
  readonly outputs: readonly Range[];
  readonly bodies: readonly Range[];
}

function marksIn(text: string, names: Names, { flattened, cited, outputs, bodies }: Cutting): Mark[] {
  const stepLines = findStepLines(text, names.labels).map(({ start, end }): Mark => {
    const [line = ''] = text
      .slice(Math.max(0, start - 80), start)
      .split('\n')
      .slice(-1);
    const label = names.mentionsIn(text.slice(start - (flattened ? 0 : line.length), end)).next().value;
    return { start, end, label, isLabel: true };
  });
  const starts = outputs.map(({ start }): Mark => ({ start, end: start }));
  const found = flattened ? flattenedMarks(text) : lineMarks(text, names, cited);
  const sorted = [...found, ...stepLines, ...starts].sort((a, b) => a.start - b.start);
  let body = 0;
  const marks = sorted.filter(({ start }) => {
    while ((bodies[body]?.end ?? Infinity) <= start) body++;
    return start <= (bodies[body]?.start ?? Infinity);
  });
  return marks.map((mark, at) => ({ ...mark, end: Math.min(mark.end, marks[at + 1]?.start ?? text.length) }));
}

export function segmentsOf(text: string, names: Names, cutting: Cutting): Segment[] {
  const marks = marksIn(text, names, cutting);
  const hasWords = (start: number, end?: number) => /\w/.test(text.slice(start, end));
  const labels = marks.filter(({ isLabel }) => isLabel);
  const first = marks.findIndex(({ isLabel }) => isLabel);
  const labelsLast = hasWords(marks[first - 1]?.end ?? 0, labels[0]?.start) && !hasWords(labels.at(-1)?.end ?? 0);

  const segments: Segment[] = [];
  let [command, label]: [string | undefined, Mention | undefined] = [undefined, undefined];
  for (let at = -1; at < marks.length; at++) {
    const [mark, next] = [marks[at], marks[at + 1]];
    if (mark?.isLabel) label = mark.label;
    else if (
      mark?.command &&
      !(marks[at - 1]?.isLabel && !labelsLast && !hasWords(marks[at - 1]?.end ?? 0, mark.start))
    )
      label = undefined;
    command = mark?.command ?? command;
    const between = text.slice(mark?.end ?? 0, next?.start);
    const start = (mark?.end ?? 0) + between.length - between.trimStart().length;
    const end = start + between.trim().length;
    if (end > start) segments.push({ start, end, command, label: labelsLast ? next?.label : label });
  }
  return segments;
}
