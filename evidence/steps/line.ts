import type { Measures } from '../../schema/exchange.ts';
import { LIMITS } from '../../schema/limits.ts';
import { labelOf, parseLabel, type StepName } from '../../schema/step-name.ts';
import { eachMatch } from '../../secrets/patterns.ts';
import { parseTime } from '../timeline/time.ts';

export interface StepLine {
  readonly step: StepName | undefined;
  measures(): Measures;
  readonly start: number;
  readonly end: number;
}

/** The line is found by its status and then read outwards, because flattened text has no line starts to go by. */
const FIELDS =
  /(?<![a-z.?&/-])(?:http(?:_code)?=\d{3}|exit(?:_code)?=-?\d{1,3})(?![\w&"'])(?:,?[ \t]{1,40}[a-z_]{1,20}=[^\s"{[]{1,200}){0,12}/gi;
const NAME = String.raw`[-_][^\s"'=/{}[\]*:]{1,100}`;
const LABEL = new RegExp(
  String.raw`(?<![\w./=-])(?:\[|\*\*)?(step[-_ ]?\d{1,3}[a-z]?(?:${NAME})?|\d{1,3}[a-z]?${NAME}(?: [^\s\0-@[-\x60{-~]{1,30}){0,3}|(?:0|(?<=^|\n)\d)\d{1,2}[a-z]?)(?:\]|\*\*)?:?` +
    String.raw`((?:[ \t]+(?:time|size)=\S+){0,2})[ \t]+(?:(?:->|→)[ \t]+)?$`,
  'i',
);
const LOOK_BACK = 200;
/** Words like a step line inside a JSON string are the target's, not the probe's. */
const ENDS_A_STRING = /[^"\n{$]{0,200}"\s?[,}\]]/y;

/** An ISO or HTTP date as epoch milliseconds, if it names its zone. */
export function parseInstant(text: string | undefined): number | undefined {
  const time = text ? parseTime(text.slice(0, 80)) : undefined;
  return time?.offset === undefined ? undefined : time.ms;
}

function readMeasures(text: string): Measures {
  const fields = new Map<string, string>();
  for (const field of text.toLowerCase().split(/,?\s+/)) {
    const [key = '', value = ''] = field.split('=');
    if (!fields.has(key)) fields.set(key, value);
  }
  const number = (key: string, alias: string, scale = 1) => {
    // Older curl writes the decimal mark of its locale.
    const value = Number.parseFloat((fields.get(key) ?? fields.get(alias) ?? '').replace(',', '.'));
    return Number.isFinite(value) ? Number((value * scale).toFixed(3)) : undefined;
  };
  return {
    status: number('http', 'http_code'),
    exit: number('exit', 'exit_code'),
    durationMs: number('time', 'time_total', fields.get('time')?.endsWith('ms') ? 1 : 1000),
    size: /^\d*b?$/.test(fields.get('size') ?? '') ? number('size', 'size_download') : undefined,
    at: parseInstant(fields.get('at')?.toUpperCase()),
  };
}

/** Whether a text may hold more step lines than are read. */
export function hasTooManyStepLines(text: string): boolean {
  if (text.length < LIMITS.stepLines * 'exit=0'.length) return false;
  let count = 0;
  for (const _ of eachMatch(FIELDS, text)) if (++count > LIMITS.stepLines) return true;
  return false;
}

/** A run's steps by label. One with no number, such as `catalog`, cannot be told from any other word by its shape. */
export type StepLabels = ReadonlyMap<string, StepName>;

export const labelsOf = (steps: readonly StepName[]): StepLabels =>
  new Map(steps.map(({ number, name }) => [labelOf({ number, name }), { number, name }]));

/** The step that is named at the end of `before`, and the text from its label on. */
function labelAtEnd(before: string, known: StepLabels | undefined) {
  const line = before.slice(before.lastIndexOf('\n') + 1);
  const step = known?.get(line.trim());
  if (step) return { step, lead: line.trimStart(), more: '' };
  const [lead = '', label = '', more = ''] = LABEL.exec(before) ?? [];
  return { step: parseLabel(label), lead, more };
}

export function findStepLines(text: string, known?: StepLabels): StepLine[] {
  const lines: StepLine[] = [];
  let passed = 0;
  for (const { 0: fields, index } of eachMatch(FIELDS, text)) {
    if (lines.length === LIMITS.stepLines) break;
    const end = index + fields.length;
    ENDS_A_STRING.lastIndex = end;
    if (ENDS_A_STRING.test(text)) continue;
    const { step, lead, more } = labelAtEnd(text.slice(Math.max(passed, index - LOOK_BACK), index), known);
    lines.push({ step, measures: () => readMeasures(fields + more), start: index - lead.length, end });
    passed = end;
  }
  return lines;
}
