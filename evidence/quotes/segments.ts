// Cuts a fence at its commands and labels. What lies between them is output.

import { lazily } from '../../secrets/memo.ts';
import { before } from '../../secrets/patterns.ts';
import { findStepLines } from '../steps/line.ts';
import type { Range } from '../transcript/blocks.ts';
import type { Mention, Names } from './names.ts';

export interface Segment extends Range {
  /** The command that printed it. */
  readonly command: string | undefined;
  /** The step that is named just above it or, as `curl -w` prints a label last, just below. */
  readonly label: Mention | undefined;
}

/** A range that is not output: a command, a label, or a line that was sent. */
interface Mark extends Segment {
  /** It names a step, though perhaps one that is not known. */
  readonly isLabel: boolean;
}

const commandMark = (start: number, end: number, command?: string): Mark => ({
  start,
  end,
  command,
  label: undefined,
  isLabel: false,
});
const labelMark = (start: number, end: number, label: Mention | undefined): Mark => ({
  start,
  end,
  command: undefined,
  label,
  isLabel: true,
});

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

function labelIn(line: string, start: number, names: Names): Mark | undefined {
  const label = /^[^"{<\w]{0,12}\w/.test(line) ? names.mentionsIn(line.slice(0, 80)).next().value : undefined;
  if (!label || (label.isFile && !label.step) || !BEFORE_LABEL.test(line.slice(0, label.start))) return undefined;
  return labelMark(start, start + (JSON_START.exec(line)?.index ?? line.length), label);
}

function lineMarks(text: string, names: Names, promptsOnly: boolean): Mark[] {
  const marks: Mark[] = [];
  const hasAnswers = lazily(() => RECEIVED.test(text));
  for (let start = 0; start < text.length; ) {
    const newline = text.indexOf('\n', start);
    let end = newline < 0 ? text.length : newline;
    const line = text.slice(start, Math.min(end, start + 2000));
    const isCommand = promptsOnly ? line.startsWith('$ ') : PROMPT.test(line);
    if (isCommand || (!promptsOnly && REQUEST.test(line))) {
      end = isCommand ? commandEnd(text, start) : requestEnd(text, start);
      marks.push(commandMark(start, end, text.slice(start, end)));
    } else if (!promptsOnly) {
      const mark =
        SENT.test(line) && hasAnswers() && !RECEIVED.test(line) ? commandMark(start, end) : labelIn(line, start, names);
      if (mark) marks.push(mark);
    }
    start = end + 1;
  }
  return marks;
}

/** With no line ends, a command runs to the next, or to JSON that is not an argument of its own. */
function flattenedMarks(text: string): Mark[] {
  const starts = Array.from(text.matchAll(/(?<!\S)\$ /g), ({ index }) => index);
  return starts.map((start, at) => {
    const command = text.slice(start, starts[at + 1]);
    return commandMark(start, start + (/ (?:http|exit)=\d/.exec(command)?.index ?? command.length), command);
  });
}

interface SegmentOptions {
  readonly flattened: boolean;
  /** A cited fence is all its source's, but for commands after `$` and step lines. */
  readonly cited: boolean;
  /** Where the output of each step starts. No command reaches past such a start. */
  readonly outputs: readonly Range[];
  /** The ranges that are all the target's, whatever their lines look like. */
  readonly bodies: readonly Range[];
}

/** In order. One may reach into the next. */
function marksIn(text: string, names: Names, { flattened, cited, outputs, bodies }: SegmentOptions): Mark[] {
  const marks = flattened ? flattenedMarks(text) : lineMarks(text, names, cited);
  for (const { start, end } of findStepLines(text, names.labels)) {
    const lead = flattened ? '' : before(text, start, 80);
    const line = lead.slice(lead.lastIndexOf('\n') + 1) + text.slice(start, end);
    marks.push(labelMark(start, end, names.mentionsIn(line).next().value));
  }
  for (const { start } of outputs) marks.push(commandMark(start, start));
  let body = 0;
  return marks
    .sort((a, b) => a.start - b.start)
    .filter(({ start }) => {
      while ((bodies[body]?.end ?? Infinity) <= start) body++;
      return start <= (bodies[body]?.start ?? Infinity);
    });
}

export function segmentsOf(text: string, names: Names, options: SegmentOptions): Segment[] {
  const marks = [commandMark(0, 0), ...marksIn(text, names, options)];
  // The text after each mark, up to the next.
  const gaps = marks.map(({ end }, at) => text.slice(end, marks[at + 1]?.start));
  const hasWords = (at: number) => /\w/.test(gaps[at] ?? '');
  const first = marks.findIndex(({ isLabel }) => isLabel);
  const last = marks.findLastIndex(({ isLabel }) => isLabel);
  const labelsLast =
    first > 0 &&
    hasWords(first - 1) &&
    !/\w/.test(text.slice(Math.min(marks[last]?.end ?? 0, marks[last + 1]?.start ?? Infinity)));

  const segments: Segment[] = [];
  let command: string | undefined;
  let label: Mention | undefined;
  marks.forEach((mark, at) => {
    // A command ends a label's reach, unless it comes straight after that label.
    if (mark.isLabel) label = mark.label;
    else if (mark.command && (labelsLast || !marks[at - 1]?.isLabel || hasWords(at - 1))) label = undefined;
    command = mark.command ?? command;
    const gap = gaps[at] ?? '';
    const start = mark.end + gap.length - gap.trimStart().length;
    const end = start + gap.trim().length;
    if (end > start) segments.push({ start, end, command, label: labelsLast ? marks[at + 1]?.label : label });
  });
  return segments;
}
